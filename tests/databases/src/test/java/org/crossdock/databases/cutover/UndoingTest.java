package org.crossdock.databases.cutover;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.crossdock.databases.rig.Await;
import org.crossdock.databases.rig.Database;
import org.crossdock.databases.rig.Direction;
import org.crossdock.databases.rig.Host;
import org.crossdock.databases.rig.Running;
import org.crossdock.databases.rig.Trial;
import org.crossdock.engine.Cutover;
import org.crossdock.engine.progress.CutoverProgress;
import org.crossdock.engine.progress.CutoverProgress.Action;
import org.crossdock.engine.progress.CutoverProgress.State;
import org.crossdock.spi.Problem;
import org.crossdock.task.Credentials;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Cutovers that are aborted, run out of time, meet a late write or a difference, or are killed. */
class UndoingTest extends OnCutovers {
    @TempDir
    Path folder;

    @Test
    void theTimeLimitLiftsTheFenceAndTheRunnerGoesOn() {
        Trial trial = shop(Direction.MYSQL_TO_POSTGRES);
        Running runner = trial.start().untilStreaming();
        Cutover cutover = cutover(
                trial, new Cutover.Options(true, true, Duration.ofSeconds(2), Await.PATIENCE, Optional.empty()));
        // It holds no snapshot up, being on a table outside the task, but it keeps the server from turning read-only.
        Database neighbour = closing(new Database(Host.MYSQL));
        neighbour.execute("CREATE TABLE t (k int)", "LOCK TABLES t WRITE");

        CutoverProgress undone = ends(State.UNDONE, cutover.execute());

        neighbour.execute("UNLOCK TABLES");
        assertThat(undone.problems()).singleElement().asString().contains("time limit of 2.0 s", "table locks");
        trial.source.asApplication(ORDER);
        runner.until(
                        "the new order",
                        progress -> trial.target
                                .value("SELECT count(*) FROM orders")
                                .equals("4"))
                .stop();
        assertGoesOn(trial);
    }

    @Test
    void anotherMachineCanAbort() {
        Trial trial = shop(Direction.POSTGRES_TO_POSTGRES);
        trial.sync();
        Connection holder = holdUp(trial);
        Cutover cutover = cutover(trial, REVERSIBLE);
        CompletableFuture<CutoverProgress> end = start(cutover);
        awaitStep(cutover, Action.STOP_WRITES);
        assertFenced(trial.source);
        assertThat(trial.status().notes()).singleElement().asString().contains("has fenced the source");

        ends(State.UNDONE, cutover(trial, UNFENCED).abortOther());

        assertThat(ends(State.UNDONE, end.join()).problems())
                .singleElement()
                .asString()
                .contains("aborted");
        Database.run(holder, "COMMIT");
        assertGoesOn(trial);
        ends(State.DONE, cutover(trial, REVERSIBLE).execute());
    }

    @Test
    void aFrozenCutoverIsUndoneAndOnWakingLeavesTheFenceOfTheNext() throws Exception {
        Trial trial = shop(Direction.POSTGRES_TO_POSTGRES).set("retry.lease", 3);
        Running runner = trial.start().untilStreaming();
        Connection holder = holdUp(trial);
        try (Victim frozen = Victim.at(Action.STOP_WRITES, trial, folder)) {
            frozen.freeze();
            runner.until("the undoing", progress -> progress.notes().toString().contains("has been undone"));
            trial.source.asApplication(ORDER);
            runner.until(
                            "the new order",
                            progress -> trial.target
                                    .value("SELECT count(*) FROM orders")
                                    .equals("4"))
                    .stop();
            Cutover next = cutover(trial, FENCED);
            CompletableFuture<CutoverProgress> end = start(next);
            awaitStep(next, Action.STOP_WRITES);

            assertThat(frozen.wake()).isEqualTo(State.UNFINISHED.name());

            assertFenced(trial.source);
            Database.run(holder, "COMMIT");
            ends(State.DONE, end.join());
        }
    }

    @Test
    void aTargetThatFailsDoesNotKeepTheFenceUp() {
        Trial trial = shop(Direction.MYSQL_TO_POSTGRES);
        trial.sync();
        Connection holder = holdUp(trial);
        Cutover cutover = cutover(trial, REVERSIBLE);
        CompletableFuture<CutoverProgress> end = start(cutover);
        awaitStep(cutover, Action.STOP_WRITES);
        trial.target.server.stop();
        try {
            ends(State.UNFINISHED, end.join());
            trial.source.asApplication(ORDER);
        } finally {
            trial.target.server.start();
        }
        Database.run(holder, "ROLLBACK");
        trial.catchUp();
        assertGoesOn(trial);
    }

    @Test
    void aWriteThatGetsPastTheFenceUndoesIt() {
        for (Direction direction : List.of(Direction.MYSQL_TO_POSTGRES, Direction.POSTGRES_TO_POSTGRES)) {
            Trial trial = shop(direction);
            trial.sync();
            trial.source.execute(ORDER);
            Connection holder = holdUp(trial);
            Cutover cutover = cutover(trial, REVERSIBLE);
            CompletableFuture<CutoverProgress> end = start(cutover);
            awaitStep(cutover, Action.STOP_WRITES);
            Connection later = locking(trial.target, "ALTER SEQUENCE orders_id_seq CACHE 1");
            Database.run(holder, "ROLLBACK");
            awaitStep(cutover, Action.ADVANCE);
            trial.source.execute(
                    trial.source.dialect("DO 0", "SET default_transaction_read_only = off"),
                    "DELETE FROM orders WHERE id = 1");
            Database.run(later, "COMMIT");

            assertThat(ends(State.UNDONE, end.join()).problems())
                    .singleElement()
                    .asString()
                    .contains("orders", "got past the fence");
            assertGoesOn(trial);
        }
    }

    @Test
    void aRowThatIsSpoiltAfterTheVerificationIsFoundByTheRecheck() {
        Trial trial = shop(Direction.MYSQL_TO_POSTGRES);
        trial.source.execute("CREATE TABLE bag (v int)");
        trial.sync();
        // It keeps the cutover waiting for as long as the test needs.
        Connection slow = locking(trial.source, "DELETE FROM orders WHERE id = 1");
        CompletableFuture<CutoverProgress> end = start(cutover(trial, UNFENCED));
        Await.until(
                "the verification",
                () -> Trial.ENGINE
                        .lastVerification(trial.task(), Credentials.STANDARD)
                        .isPresent());
        trial.target.execute(
                "CREATE FUNCTION spoil() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.note = 0; RETURN NEW; END'",
                "CREATE TRIGGER spoil BEFORE INSERT ON orders FOR EACH ROW EXECUTE FUNCTION spoil()",
                "ALTER TABLE orders ENABLE ALWAYS TRIGGER spoil",
                "INSERT INTO bag VALUES (7)");
        Database.run(slow, ORDER + "; INSERT INTO bag VALUES (1); COMMIT");

        CutoverProgress undone = ends(State.UNDONE, end.join());
        assertThat(undone.differs()).isTrue();
        assertThat(undone.problems()).hasSize(2).asString().contains("id=4", ".bag");
    }

    @Test
    void aKillBeforeThePointOfNoReturnIsUndoneByAnAbortOrARun() throws Exception {
        for (Direction direction : List.of(Direction.MYSQL_TO_POSTGRES, Direction.POSTGRES_TO_POSTGRES)) {
            Trial trial = shop(direction);
            trial.sync();
            try (Connection holder = holdUp(trial)) {
                Victim.killAt(Action.STOP_WRITES, trial, folder);
            }
            assertFenced(trial.source);
            assertThat(trial.target.subscriptions()).isNotEmpty();
            if (direction.crosses()) {
                ends(State.UNFINISHED, cutover(trial, FENCED).dryRun());
                assertThat(ends(State.UNDONE, cutover(trial, UNFENCED).abortOther())
                                .notes())
                        .contains("The fence of source main is lifted.");
            } else {
                trial.catchUp();
            }
            assertGoesOn(trial);
        }
    }

    @Test
    void aRunnerThatStoodByUndoesAKilledCutoverAtOnce() throws Exception {
        Trial trial = shop(Direction.POSTGRES_TO_MYSQL);
        Running runner = trial.start().untilStreaming();
        try (Connection holder = holdUp(trial)) {
            Victim.killAt(Action.STOP_WRITES, trial, folder);
        }
        runner.until("the undoing", progress -> progress.notes().toString().contains("has been undone"));
        runner.untilStreaming().stop();
        assertGoesOn(trial);
    }

    @Test
    void aLateWriteIsFoundBehindTheShadowOfAnOnlineChange() {
        Trial trial = shop(Direction.MYSQL_TO_POSTGRES);
        trial.sync();
        ends(State.DONE, cutover(trial, FENCED).execute());
        // As after a kill just before it looked.
        trial.target.execute(
                "DELETE FROM crossdock_meta.entries WHERE name IN ('cutover/late-writes', 'cutover/done')");
        trial.source.execute(
                "SET GLOBAL read_only = OFF",
                "CREATE TABLE _orders_gho LIKE orders",
                "ALTER TABLE _orders_gho ADD more int",
                ORDER);

        assertThat(cutover(trial, FENCED).execute().allProblems())
                .singleElement()
                .asString()
                .contains("orders had 1 change that the target lacks");
    }

    @Test
    void aKillAfterThePointOfNoReturnIsCompleted() throws Exception {
        Trial trial = shop(Direction.POSTGRES_TO_POSTGRES);
        trial.source.execute("ALTER TABLE orders FORCE ROW LEVEL SECURITY");
        trial.sync();
        trial.source.execute(ORDER);
        try (Connection holder = locking(trial.target, "LOCK orders IN ROW SHARE MODE")) {
            Victim.killAt(Action.OPEN, trial, folder);
            trial.target.rows("SELECT pg_terminate_backend(pid) FROM pg_locks WHERE NOT granted");
        }
        assertThat(trial.source.subscriptions()).isNotEmpty();
        assertThat(trial.status().notes()).singleElement().asString().contains("past its point of no return");

        CutoverProgress done = ends(State.DONE, cutover(trial, UNFENCED).abortOther());

        assertFenced(trial.source);
        assertThat(trial.source.subscriptions()).isEmpty();
        assertThat(trial.target.value("SELECT relforcerowsecurity FROM pg_class WHERE relname = 'orders'"))
                .isEqualTo("t");
        assertThat(trial.stop().code()).isEqualTo(Problem.Code.CUT_OVER);
        trial.target.execute(ORDER);
        catchUp(done.reverse().orElseThrow());
        assertThat(trial.source.value("SELECT max(id) FROM orders")).isEqualTo("5");
        assertThat(trial.differences()).isEmpty();
    }
}
