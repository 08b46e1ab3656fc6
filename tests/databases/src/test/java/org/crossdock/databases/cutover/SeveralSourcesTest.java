package org.crossdock.databases.cutover;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.util.concurrent.CompletableFuture;
import org.crossdock.databases.rig.Database;
import org.crossdock.databases.rig.Direction;
import org.crossdock.databases.rig.Host;
import org.crossdock.databases.rig.Running;
import org.crossdock.databases.rig.Trial;
import org.crossdock.engine.Cutover;
import org.crossdock.engine.Outcome;
import org.crossdock.engine.Verification;
import org.crossdock.engine.Verifier;
import org.crossdock.engine.progress.CutoverProgress;
import org.crossdock.engine.progress.CutoverProgress.Action;
import org.crossdock.engine.progress.CutoverProgress.State;
import org.crossdock.engine.progress.Phase;
import org.crossdock.task.Credentials;
import org.junit.jupiter.api.Test;

/** One task whose sources, of both engines, each have a table of their own. */
class SeveralSourcesTest extends OnCutovers {
    @Test
    void eachSourceIsCheckedRepairedFencedAndDrained() {
        Database other = closing(new Database(Host.POSTGRES));
        other.execute(
                "CREATE TABLE bills (id serial PRIMARY KEY, note text)",
                "INSERT INTO bills (note) VALUES ('a'), ('b')");
        Trial trial = shop(Direction.MYSQL_TO_POSTGRES)
                .set("sources[1].id", "other")
                .set("sources[1].url", other.url())
                .set("sources[1].password", other.server.password())
                .set("tables.include[1]", "public.*")
                .set("stream.check", true);
        Running runner = trial.start().until("both streams", progress -> progress.phase() == Phase.STREAM);
        trial.source.execute(ORDER);
        other.execute("INSERT INTO bills (note) VALUES ('c')");
        runner.until(
                "the check of both",
                progress -> progress.check().orElseThrow().counts().compared() == 2);

        trial.target.execute("DELETE FROM orders WHERE id = 1", "UPDATE bills SET note = '' WHERE id = 2");
        Verification found = trial.verify();
        assertThat(found.positions()).containsOnlyKeys("main", "other");
        assertThat(found.tables())
                .map(table -> found.label(table) + " " + table.samples().get(0).key())
                .containsExactly("main: " + trial.source.name + ".orders key (id=1)", "other: public.bills key (id=2)");
        assertThat(trial.verify(Verifier.Scope.EARLIER_DIFFERENCES, Verifier.Remedy.REPAIR)
                        .summary())
                .isEqualTo("Equal: 2 of 2 tables, 7 rows. Rows repaired: 2.");
        assertThat(ends(State.REFUSED, cutover(trial, REVERSIBLE).dryRun()).allProblems())
                .asString()
                .contains("several sources");

        Connection holder = locking(other, "SET application_name = crossdock; LOCK bills IN ROW EXCLUSIVE MODE");
        Cutover aborted = cutover(trial, FENCED);
        CompletableFuture<CutoverProgress> end = start(aborted);
        awaitStep(aborted, Action.STOP_WRITES);
        assertFenced(trial.source);
        aborted.abort();
        assertThat(ends(State.UNDONE, end.join()).notes())
                .filteredOn(note -> note.endsWith("is lifted."))
                .hasSize(2);
        Database.run(holder, "ROLLBACK");
        trial.source.asApplication(ORDER);
        other.asApplication("INSERT INTO bills (note) VALUES ('d')");

        CutoverProgress done = ends(State.DONE, cutover(trial, FENCED).execute());
        assertThat(done.allProblems()).isEmpty();
        assertThat(done.positions()).containsOnlyKeys("main", "other");
        assertThat(runner.outcome()).isEqualTo(new Outcome.Finished());
        assertFenced(trial.source);
        assertThatThrownBy(() -> other.asApplication("DELETE FROM bills")).hasMessageContaining("read-only");
        assertThat(other.subscriptions()).isEmpty();
        trial.target.execute(ORDER, "INSERT INTO bills (note) VALUES ('e')");
        assertThat(trial.target.value("SELECT count(*), max(id) FROM orders")).isEqualTo("6|6");
        assertThat(trial.target.value("SELECT string_agg(id || note, '' ORDER BY id) FROM bills"))
                .isEqualTo("1a2b3c4d5e");
        assertThat(Trial.ENGINE.report(trial.task(), Credentials.STANDARD))
                .contains("other: public.bills")
                .contains(done.positions().values());
    }
}
