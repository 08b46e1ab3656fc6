package org.crossdock.databases.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.crossdock.databases.rig.Direction.POSTGRES_TO_POSTGRES;

import java.sql.Connection;
import org.crossdock.databases.rig.Await;
import org.crossdock.databases.rig.BothWays;
import org.crossdock.databases.rig.Database;
import org.crossdock.databases.rig.Direction;
import org.crossdock.databases.rig.FourWays;
import org.crossdock.databases.rig.OnServers;
import org.crossdock.databases.rig.Running;
import org.crossdock.databases.rig.Trial;
import org.crossdock.engine.progress.Phase;
import org.crossdock.engine.progress.TableProgress;
import org.crossdock.servers.load.Workload;
import org.junit.jupiter.api.Test;

/** Tables that are copied beside the stream. */
class LateTablesTest extends OnServers {
    private static Running untilAllReady(Running running, int tables) {
        return running.until(
                tables + " tables to be followed",
                progress -> progress.phase() == Phase.STREAM
                        && progress.tables().size() == tables
                        && progress.tables().stream().allMatch(table -> table.stage() == TableProgress.Stage.READY));
    }

    @FourWays
    void theOthersStreamWhileAnAddedTableIsCopied(Direction direction) throws Exception {
        Trial trial = trial(direction, "CREATE TABLE t (k int PRIMARY KEY)", "CREATE TABLE late (n int, body text)");
        trial.source.execute(
                trial.source.dialect("DO 0", "ALTER TABLE late REPLICA IDENTITY FULL"),
                "INSERT INTO late SELECT n % 50, 'copied' FROM " + trial.source.numbers(500));
        trial.target.execute("CREATE TABLE late (n int, body text)");
        Running running =
                trial.set("tables.include[0]", trial.source.table("t")).start().untilStreaming();
        try (Connection holder = trial.target.connect()) {
            Database.run(holder, trial.target.dialect("LOCK TABLES late READ", "BEGIN; LOCK late IN SHARE MODE"));
            trial.addTable("late");
            running.until(
                    "the copy to start",
                    progress ->
                            progress.tables().stream().anyMatch(table -> table.stage() == TableProgress.Stage.COPYING));
            trial.source.execute(
                    "INSERT INTO late SELECT n, repeat('s', 3000) FROM " + trial.source.numbers(1000),
                    "DELETE FROM late WHERE n < 5",
                    "UPDATE late SET body = NULL WHERE n = 7",
                    "INSERT INTO t VALUES (1)");
            Await.until(
                    "the other table's row",
                    () -> !trial.target.rows("SELECT k FROM t").isEmpty());
        }
        untilAllReady(running, 2).stop();
        trial.source.execute("INSERT INTO late VALUES (0, 'after')");
        trial.sync();
    }

    @FourWays
    void tablesWithCascadesAreCopiedAgainUnderLiveWrites(Direction direction) {
        Trial trial = trial(direction);
        Workload.create(trial.source);
        Running running = trial.start().untilStreaming();
        trial.target.execute("UPDATE orders SET amount = -1", "INSERT INTO visits VALUES (-1, 0)");
        try (Workload workload = new Workload(trial.source, 5)) {
            trial.copyAgain("orders");
            trial.copyAgain("visits");
            Await.until(
                    "the damage to go",
                    () -> trial.target
                            .rows("SELECT 1 FROM orders WHERE amount < 0 UNION SELECT 1 FROM visits WHERE page < 0")
                            .isEmpty());
            untilAllReady(running, 5);
            workload.awaitCommits(100);
        }
        running.stop();
        trial.sync();
        assertThatThrownBy(() -> trial.target.execute("INSERT INTO parcels VALUES (-1, -999)"))
                .hasMessageContaining("foreign key");
    }

    @Test
    void aParentThatIsCopiedAgainIsNotSaidToBeLeftOut() {
        Trial trial = trial(
                POSTGRES_TO_POSTGRES,
                "CREATE TABLE parent (k int PRIMARY KEY)",
                "CREATE TABLE child (k int PRIMARY KEY REFERENCES parent)",
                "INSERT INTO parent VALUES (1)");
        Running running = trial.start().untilStreaming();
        trial.target.execute("DELETE FROM parent");

        trial.copyAgain("parent");
        Await.until("the copy", () -> !trial.target.rows("SELECT k FROM parent").isEmpty());

        assertThat(untilAllReady(running, 2).run.progress().notes())
                .noneMatch(note -> note.startsWith("Not carried over"));
    }

    @BothWays
    void aNewTableArrivesInARunningTask(Direction direction) {
        Trial trial = trial(direction, "CREATE TABLE t (k int PRIMARY KEY)", "INSERT INTO t VALUES (1)");
        Running running = trial.start().untilStreaming();
        trial.source.execute(
                "CREATE TABLE child (k int PRIMARY KEY, up int, FOREIGN KEY (up) REFERENCES t (k) ON DELETE CASCADE)",
                "INSERT INTO child VALUES (1, 1)");
        untilAllReady(running, 2);
        trial.source.execute("DELETE FROM t");
        Await.until(
                "the cascade",
                () -> trial.target
                        .rows("SELECT 1 FROM t UNION SELECT 1 FROM child")
                        .isEmpty());
    }

    @Test
    void aNewTableThatCannotBeFollowedHoldsUpNothingAndIsNamed() {
        Trial trial = trial(POSTGRES_TO_POSTGRES, "CREATE TABLE t (k int PRIMARY KEY)");
        trial.sync();
        trial.source.execute(
                "CREATE TABLE bare AS SELECT 1 AS k",
                "CREATE TABLE fine (k int PRIMARY KEY)",
                "INSERT INTO fine VALUES (1)",
                "INSERT INTO t VALUES (1)");
        assertThat(trial.stop().toString()).contains("bare", "REPLICA IDENTITY");
        assertThat(trial.target.rows("SELECT k FROM t UNION ALL SELECT k FROM fine"))
                .hasSize(2);
        assertThat(trial.status().toString()).contains("bare");
        trial.source.execute("UPDATE bare SET k = 2", "ALTER TABLE bare ADD PRIMARY KEY (k)");
        trial.sync();
    }

    @BothWays
    void aTableIsLetGoOnlyByAnExclusion(Direction direction) {
        Trial trial = trial(
                direction,
                "CREATE TABLE t (k int PRIMARY KEY)",
                "CREATE TABLE u (k int PRIMARY KEY)",
                "INSERT INTO u VALUES (1)");
        trial.sync();
        trial.source.execute("INSERT INTO t VALUES (2)", "INSERT INTO u VALUES (2)");
        assertThat(trial.set("tables.include[0]", trial.source.table("t"))
                        .stop()
                        .toString())
                .contains("tables.exclude");
        trial.set("tables.exclude[0]", trial.source.table("u")).catchUp();
        assertThat(trial.target.rows("SELECT k FROM t UNION ALL SELECT k FROM u"))
                .containsExactlyInAnyOrder("2", "1");
        assertThatThrownBy(() -> trial.addTable("u")).hasMessageContaining("tables.exclude");
        assertThatThrownBy(() -> trial.addTable("typo")).hasMessageContaining("No source has");
    }

    @FourWays
    void theCopyNeitherHoldsUpAChangeOfSchemaNorLosesIt(Direction direction) {
        Trial trial = trial(
                        direction,
                        "CREATE TABLE t (k int PRIMARY KEY, a int, b int)",
                        "CREATE TABLE u (k int PRIMARY KEY)")
                .set("copy.chunk-rows", 100);
        trial.source.execute(
                "INSERT INTO t SELECT n, n, -n FROM " + trial.source.numbers(3000),
                "INSERT INTO u SELECT k FROM t",
                trial.source.dialect("ANALYZE TABLE t, u", "ANALYZE"));
        Running running =
                trial.start(run -> run.setThrottle(1000)).until("some rows", progress -> progress.rowsCopied() > 200);
        trial.source.execute(
                "ALTER TABLE t RENAME COLUMN a TO c",
                "ALTER TABLE t RENAME COLUMN b TO a",
                "ALTER TABLE t RENAME COLUMN c TO b");
        assertThat(running.run.progress().rowsCopied()).isLessThan(6000);
        running.run.setThrottle(0);
        running.untilStreaming().stop();
        trial.sync();
    }
}
