package org.crossdock.databases.assess;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.crossdock.databases.rig.Direction.MYSQL_TO_POSTGRES;
import static org.crossdock.databases.rig.Direction.POSTGRES_TO_MYSQL;
import static org.crossdock.databases.rig.Direction.POSTGRES_TO_POSTGRES;

import java.util.List;
import java.util.stream.IntStream;
import org.crossdock.databases.rig.BothWays;
import org.crossdock.databases.rig.Database;
import org.crossdock.databases.rig.Direction;
import org.crossdock.databases.rig.OnServers;
import org.crossdock.databases.rig.Running;
import org.crossdock.databases.rig.Trial;
import org.crossdock.engine.Preview;
import org.crossdock.spi.Problem;
import org.crossdock.spi.Problems;
import org.junit.jupiter.api.Test;

/** What a check tells of the tables, and of what a run would do to the target. */
class PlanTest extends OnServers {
    private static List<String> subjects(Preview preview, String words) {
        return preview.warnings().stream()
                .filter(warning -> warning.cause().contains(words))
                .map(Problem::subject)
                .toList();
    }

    @Test
    void aPlainTaskGetsNoWarning() {
        Trial trial = trial(
                MYSQL_TO_POSTGRES,
                "CREATE TABLE t (k bigint unsigned PRIMARY KEY, a varchar(9) UNIQUE, b text, c datetime, d timestamp, e decimal(9, 2), f enum('x'), g json, h time)");
        assertThat(trial.preview().warnings()).isEmpty();
    }

    @Test
    void typesThatChangeOrHoldLess() {
        Trial trial = trial(
                POSTGRES_TO_MYSQL,
                "CREATE TABLE t (k int PRIMARY KEY, at timestamptz, tags int[], sum numeric, same text)",
                "CREATE TABLE had (k bigint PRIMARY KEY, v int)");
        trial.target.execute("CREATE TABLE had (k int PRIMARY KEY, v int NOT NULL UNIQUE)");
        Preview preview = trial.preview();

        assertThat(subjects(preview, "no such type"))
                .containsExactly(
                        "public.t.at (timestamp with time zone to datetime(6))",
                        "public.t.tags (integer[] to longtext)");
        assertThat(subjects(preview, "holds less"))
                .containsExactly(
                        "public.had.k (bigint to int)",
                        "public.had.v (integer to int NOT NULL)",
                        "public.t.sum (numeric to decimal(65,30))");
        assertThat(subjects(preview, "unique in the target")).containsExactly(trial.target.name + ".had (v)");
        assertThat(subjects(trial.columnRule("t", "tags", "type", "longtext").preview(), "no such type"))
                .hasSize(1);
    }

    @Test
    void likeWarningsAreToldAsOneAndDoNotRefuseARun() {
        Trial trial = trial(
                MYSQL_TO_POSTGRES,
                IntStream.range(10, 22)
                        .mapToObj(i -> "CREATE TABLE t" + i + " (v int)")
                        .toArray(String[]::new));
        List<Problem> warnings = trial.preview().warnings();
        assertThat(Problems.merged(warnings, 1))
                .singleElement()
                .extracting(Problem::subject)
                .isEqualTo(trial.source.name + ".t10 and 11 more");

        Running running = trial.start().untilStreaming();
        assertThat(running.run.warnings()).isEqualTo(warnings);
    }

    @Test
    void destructiveStepsAreCalledOutAndNotTaken() {
        String[] table = {
            "CREATE TABLE t (k int PRIMARY KEY, v int)", "CREATE INDEX by_v ON t (v)", "INSERT INTO t VALUES (1, 1)"
        };
        Trial trial = trial(POSTGRES_TO_POSTGRES, table);
        trial.target.execute(table);

        Preview preview = trial.set("copy.existing", "truncate")
                .set("copy.existing-indexes", "rebuild")
                .preview();
        assertThat(preview.destructive())
                .extracting(Preview.Destruction::kind, Preview.Destruction::subject)
                .containsExactly(
                        tuple(Preview.Destruction.Kind.EMPTY, "public.t"),
                        tuple(Preview.Destruction.Kind.REBUILD, "by_v of public.t"));
        assertThat(subjects(preview, "the task deletes")).containsExactly("public.t");
        assertThat(trial.set("copy.existing", "upsert")
                        .set("copy.existing-indexes", "keep")
                        .preview()
                        .destructiveSummary(5))
                .containsExactly("Rows with the key of a source row are overwritten: public.t.");
        assertThat(trial.set("mode", "full")
                        .set("copy.existing", "append")
                        .preview()
                        .destructive())
                .isEmpty();
        assertThat(trial.target.rows("SELECT * FROM t")).containsExactly("1|1");
        assertThat(trial.target.rows("SELECT 1 FROM pg_namespace WHERE nspname LIKE 'crossdock%'"))
                .isEmpty();
    }

    @BothWays
    void viewsAndChunksAreInThePlan(Direction direction) {
        Trial trial = closing(new Trial(new Database(direction.source), new Database(direction.source)));
        trial.source.execute(
                "CREATE TABLE t (k int PRIMARY KEY)",
                "INSERT INTO t SELECT n FROM " + trial.source.numbers(100),
                "CREATE VIEW v AS SELECT k FROM t",
                trial.source.dialect("ANALYZE TABLE t", "ANALYZE t"));
        Preview preview = trial.set("mode", "full").set("copy.chunk-rows", 25).preview();

        assertThat(preview.objects())
                .singleElement()
                .satisfies(view -> assertThat(view.statements().toString()).contains("VIEW"));
        assertThat(preview.workers()).isEqualTo(Math.min(4, Runtime.getRuntime().availableProcessors() + 1));
        assertThat(preview.chunks()).isEqualTo(4);
        trial.catchUp();
        assertThat(trial.status().tables().get(0).chunks()).hasSize(4);
    }
}
