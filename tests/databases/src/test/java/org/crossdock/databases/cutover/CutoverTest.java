package org.crossdock.databases.cutover;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.crossdock.connector.postgres.PostgresConnector;
import org.crossdock.databases.rig.Await;
import org.crossdock.databases.rig.BothWays;
import org.crossdock.databases.rig.Database;
import org.crossdock.databases.rig.Direction;
import org.crossdock.databases.rig.FourWays;
import org.crossdock.databases.rig.Running;
import org.crossdock.databases.rig.Trial;
import org.crossdock.engine.Cutover;
import org.crossdock.engine.Outcome;
import org.crossdock.engine.Run;
import org.crossdock.engine.Verifier;
import org.crossdock.engine.progress.CutoverProgress;
import org.crossdock.engine.progress.CutoverProgress.Action;
import org.crossdock.engine.progress.CutoverProgress.State;
import org.crossdock.engine.progress.Phase;
import org.crossdock.servers.Proxy;
import org.crossdock.spi.Problem;
import org.crossdock.spi.Secret;
import org.crossdock.task.Credentials;
import org.crossdock.task.Task;
import org.crossdock.task.file.TaskFile;
import org.junit.jupiter.api.Test;

/** Cutovers that reach their end. */
class CutoverTest extends OnCutovers {
    @FourWays
    void underWritesNoRowIsLostAndTheWayBackWorks(Direction direction) throws Exception {
        Trial trial = shop(direction);
        Running runner = trial.start().untilStreaming();
        Connection application = closing(trial.source.connectAsApplication());
        CompletableFuture<Integer> committed =
                CompletableFuture.supplyAsync(() -> orderUntilRefused(application), work -> new Thread(work).start());

        Running standby = trial.standBy();

        CutoverProgress done = ends(State.DONE, cutover(trial, REVERSIBLE).execute());

        assertThat(done.allProblems()).isEmpty();
        assertThat(done.positions()).containsOnlyKeys("main");
        assertThat(done.downtime()).isPresent();
        assertThat(List.of(runner.outcome(), standby.outcome())).containsOnly(new Outcome.Finished());
        assertThat(trial.differences()).isEmpty();
        // A session that is ended may not hear of its last commit.
        assertThat(Integer.parseInt(trial.target.value("SELECT count(*) FROM orders")) - 3 - committed.join())
                .isBetween(0, 1);
        assertFenced(trial.source);
        assertThat(trial.source.subscriptions()).isEmpty();
        assertThat(trial.status().phase()).isEqualTo(Phase.CUT_OVER);
        assertThat(trial.stop().code()).isEqualTo(Problem.Code.CUT_OVER);
        assertThatThrownBy(Trial.ENGINE.verifier(
                        trial.task(), Credentials.STANDARD, Verifier.Scope.ALL, Verifier.Remedy.REPAIR)::execute)
                .hasMessageContaining("has been cut over");

        int last = Integer.parseInt(trial.target.value("SELECT max(id) FROM orders"));
        trial.target.asApplication("INSERT INTO orders (note) VALUES ('on the target')");
        trial.target.asApplication("DELETE FROM orders WHERE id = 1");
        Task reverse = done.reverse().orElseThrow();
        assertThat(TaskFile.write(reverse))
                .doesNotContain(trial.source.server.password(), trial.target.server.password());
        catchUp(reverse);
        assertThat(trial.source.rows("SELECT note FROM orders WHERE id > " + last))
                .containsExactly("on the target");
        assertThat(Trial.ENGINE.status(reverse, Credentials.STANDARD).changes().total())
                .isEqualTo(2);

        ends(
                State.DONE,
                Trial.ENGINE.cutover(reverse, Credentials.STANDARD, FENCED).execute());
        assertThat(trial.differences()).isEmpty();
        assertFenced(trial.target);
        trial.source.asApplication(ORDER);
        assertThat(trial.target.subscriptions()).isEmpty();
    }

    @Test
    void aRunnerThatIsNotAskedToHandOverStandsByAllTheSame() throws Exception {
        Trial trial = shop(Direction.POSTGRES_TO_POSTGRES).set("retry.longest-delay", 1);
        // With no fence to raise, both sides may be on one server.
        Cutover cutover = cutover(trial, UNFENCED);
        Proxy proxy = closing(trial.throughProxy("target"));
        Running runner = trial.start().untilStreaming();

        // As a cutover does that finds the lock free, and is then undone.
        closing(new PostgresConnector().openTarget(trial.target.endpoint()))
                .state(trial.task().name())
                .lease();
        trial.source.execute(ORDER);
        runner.until("the order", progress -> trial.differences().isEmpty());

        proxy.intercept(packet -> packet.link().cut());
        runner.until("the outage", progress -> progress.retrying().isPresent());
        ends(State.DONE, cutover.execute());
        proxy.intercept(packet -> {});
        assertThat(runner.outcome()).isEqualTo(new Outcome.Finished());
    }

    @BothWays
    void filteredAndMappedRowsAreCheckedAsTheTargetHasThem(Direction direction) {
        Trial trial = shop(direction)
                .set("stream.check", true)
                .set("columns[0].table", "*.orders")
                .set("columns[0].column", "id")
                .set("columns[0].partition-id.instance", 1)
                .columnRule("orders", "note", "prefix", "was ")
                .set("rows[0].table", "*.orders")
                .set("rows[0].where", "id % 2 = 1");
        assertThat(Trial.ENGINE
                        .rehearsal(trial.task(), Credentials.STANDARD, Duration.ofSeconds(2))
                        .execute())
                .isPresent();
        Running runner = trial.start().untilStreaming();
        Connection application = closing(trial.source.connectAsApplication());
        CompletableFuture<Integer> writing =
                CompletableFuture.supplyAsync(() -> orderUntilRefused(application), work -> new Thread(work).start());
        runner.until(
                "some rows to be checked",
                progress -> progress.check().orElseThrow().counts().compared() > 5);
        assertThat(runner.run.progress().mismatches()).isEmpty();

        assertThat(cutover(trial, REVERSIBLE).execute().allProblems())
                .anyMatch(problem -> problem.cause().contains("could not undo"));
        assertThat(ends(State.DONE, cutover(trial, FENCED).execute()).allProblems())
                .isEmpty();
        writing.join();
        assertThat(trial.target.rows("SELECT id - " + (1L << 59) + ", note FROM orders ORDER BY id"))
                .isEqualTo(trial.source.rows("SELECT id, 'was new' FROM orders WHERE id % 2 = 1 ORDER BY id"));
    }

    private static int orderUntilRefused(Connection application) {
        for (int committed = 0; ; committed++) {
            try {
                Database.run(application, ORDER);
            } catch (IllegalStateException refused) {
                return committed;
            }
            LockSupport.parkNanos(5_000_000);
        }
    }

    @Test
    void routesAndRenamesAreInverted() {
        Trial trial = shop(Direction.MARIADB_TO_POSTGRES)
                .columnRule("orders", "note", "rename", "remark")
                .set("routes[0].to", "public.old_*");
        trial.catchUp();
        ends(State.DONE, cutover(trial, REVERSIBLE).execute());

        trial.target.execute("INSERT INTO old_orders (remark) VALUES ('back')");
        // Asked again, it tells the same.
        Task reverse =
                ends(State.DONE, cutover(trial, UNFENCED).execute()).reverse().orElseThrow();
        Task saved = TaskFile.parse(TaskFile.write(reverse), Path.of("reverse.yaml"));
        Credentials typed = server ->
                new Secret((server.address().scheme().equals("mysql") ? trial.source : trial.target).server.password());
        assertThat(Trial.ENGINE.prepare(saved, typed, Run.Until.CAUGHT_UP).execute())
                .isEqualTo(new Outcome.Finished());
        assertThat(trial.source.rows("SELECT * FROM orders WHERE id > 3")).containsExactly("4|back");
    }

    @Test
    void withNoFenceItWaitsForTheWritesToStopAndThenMakesTriggersAndEvents() {
        Trial trial = shop(Direction.MYSQL_TO_MYSQL);
        trial.source.execute(
                "CREATE TRIGGER shout BEFORE INSERT ON orders FOR EACH ROW SET NEW.note = concat(NEW.note, '!')",
                "CREATE EVENT sweep ON SCHEDULE EVERY 1 DAY STARTS '2037-01-01' DO DELETE FROM orders",
                "CREATE EVENT retired ON SCHEDULE EVERY 1 DAY STARTS '2037-01-01' DISABLE DO DELETE FROM orders");
        trial.sync();
        Connection slow = locking(trial.source, ORDER);
        Cutover cutover = cutover(trial, UNFENCED);
        CompletableFuture<CutoverProgress> end = start(cutover);
        Await.until(
                "the open transaction to be named",
                () -> end.isDone() || cutover.progress().toString().contains("an open transaction"));
        Database.run(slow, "COMMIT");

        assertThat(ends(State.DONE, end.join()).notes()).anyMatch(note -> note.contains("trigger shout"));
        assertThat(trial.differences()).isEmpty();
        trial.target.execute(ORDER);
        assertThat(trial.target.rows("SELECT * FROM orders WHERE id > 3")).containsExactly("4|new!", "5|new!");
        String events =
                "SELECT event_name, status, sql_mode, definer FROM information_schema.events WHERE event_schema = database() ORDER BY 1";
        assertThat(trial.target.rows(events)).isEqualTo(trial.source.rows(events));
        trial.source.asApplication(ORDER);
    }

    @Test
    void aWriteAfterThePointOfNoReturnIsReported() {
        Trial trial = shop(Direction.POSTGRES_TO_POSTGRES);
        trial.source.execute(
                "CREATE RULE noisy AS ON DELETE TO orders DO NOTIFY gone",
                "ALTER TABLE orders ENABLE ALWAYS RULE noisy");
        trial.sync();
        Connection holder = locking(trial.target, "LOCK orders IN ROW SHARE MODE");
        Cutover cutover = cutover(trial, FENCED);
        CompletableFuture<CutoverProgress> end = start(cutover);
        awaitStep(cutover, Action.OPEN);
        cutover.abort();
        trial.source.execute("SET default_transaction_read_only = off", ORDER, ORDER);
        Database.run(holder, "COMMIT");

        CutoverProgress done = ends(State.DONE, end.join());
        assertThat(done.differs()).isTrue();
        assertThat(done.problems()).singleElement().asString().contains("public.orders had 2 changes");
        assertThat(Trial.ENGINE.report(trial.task(), Credentials.STANDARD)).contains("public.orders had 2 changes");
    }

    @Test
    void theReportKeepsNamesAndValuesAsText() {
        Trial trial = shop(Direction.MYSQL_TO_POSTGRES).columnRule("<b>&x", "secret", "drop", "true");
        trial.source.execute(
                "CREATE TABLE \"<b>&x\" (k int PRIMARY KEY, \"<i>\" tinytext, secret int)",
                "INSERT INTO \"<b>&x\" VALUES (1, '<script>', 0)",
                "CREATE VIEW \"<u>\" AS SELECT 1");
        Supplier<String> report = () -> Trial.ENGINE.report(trial.task(), Credentials.STANDARD);
        assertThat(report.get()).contains("has not been run", "&lt;i&gt; tinytext", "Left out", "&lt;u&gt;");
        trial.catchUp();
        trial.target.execute("UPDATE \"<b>&x\" SET \"<i>\" = '</td>'");
        Trial.ENGINE
                .verifier(trial.task(), Credentials.STANDARD, Verifier.Scope.ALL, Verifier.Remedy.NONE)
                .execute();
        assertThat(report.get())
                .contains("has not been cut over", "Differs", "&lt;b&gt;&amp;x", "&lt;script&gt;", "&lt;/td&gt;")
                .doesNotContain("<script", "<i>", "<u>", "<b>&x");

        Trial.ENGINE
                .verifier(trial.task(), Credentials.STANDARD, Verifier.Scope.ALL, Verifier.Remedy.REPAIR)
                .execute();
        CutoverProgress done = ends(State.DONE, cutover(trial, FENCED).execute());
        assertThat(report.get())
                .contains(
                        "Cut over",
                        "Equal",
                        done.positions().get("main"),
                        "&lt;i&gt; tinytext",
                        "&lt;u&gt;",
                        "super_read_only")
                .containsPattern("Write downtime<b>[\\d.]+ s")
                .doesNotContain(trial.source.server.password(), trial.target.server.password(), "src=", "href=");
    }
}
