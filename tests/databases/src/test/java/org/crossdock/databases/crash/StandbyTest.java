package org.crossdock.databases.crash;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.crossdock.databases.rig.Await;
import org.crossdock.databases.rig.Database;
import org.crossdock.databases.rig.Direction;
import org.crossdock.databases.rig.MongoTrial;
import org.crossdock.databases.rig.OnServers;
import org.crossdock.databases.rig.Running;
import org.crossdock.databases.rig.Trial;
import org.crossdock.engine.Outcome;
import org.crossdock.engine.Verifier;
import org.crossdock.engine.progress.Phase;
import org.crossdock.servers.load.MongoWorkload;
import org.crossdock.servers.load.Workload;
import org.crossdock.task.Credentials;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A frozen runner keeps its sessions and their locks. The users here have only the privileges that the check asks for. */
public class StandbyTest extends OnServers {
    private static final int LEASE_SECONDS = 3;

    @TempDir
    Path folder;

    /** Freezes the runner, has the standby stream, and wakes the runner, which must end and leave the standby undisturbed. */
    public static void takeOver(Victim runner, Running standby, Runnable onceFrozen) throws IOException {
        runner.freeze();
        onceFrozen.run();
        awaitChanges(standby.untilStreaming());
        assertThat(runner.wake()).contains("Failed", "Another runner has taken the task over");
        awaitChanges(standby).stop();
    }

    private static Running awaitChanges(Running running) {
        long changes = running.run.progress().changes().total();
        return running.until("more changes", progress -> {
            assertThat(progress.retrying()).isEmpty();
            return progress.changes().total() > changes + 30;
        });
    }

    @Test
    void aRunnerFrozenAsItCommitsHoldsRowsTheEpochAndTheSlot() throws Exception {
        Trial trial = ofOrdinaryUsers(Direction.POSTGRES_TO_MYSQL);
        try (Workload workload = new Workload(trial.source, 1);
                Victim runner = new Victim(trial, folder, 0);
                Connection holder = trial.target.connect()) {
            runner.await(report -> report.changes() > 0);
            Running standby = trial.standBy();
            Database.run(
                    holder,
                    "BEGIN; SELECT * FROM crossdock_meta.entries WHERE task = '"
                            + trial.task().name() + "' AND name = 'checkpoint/main' FOR UPDATE");
            runner.outlive(() -> !trial.target
                    .rows("SELECT 1 FROM performance_schema.data_lock_waits")
                    .isEmpty());
            takeOver(runner, standby, () -> Database.run(holder, "COMMIT"));
        }
        trial.sync();
    }

    @Test
    void aRunnerFrozenInTheCopyHoldsChunksAndSnapshots() throws Exception {
        Trial trial = ofOrdinaryUsers(Direction.MYSQL_TO_POSTGRES)
                .set("copy.chunk-rows", 300)
                .set("copy.batch-kb", 1);
        try (Workload workload = new Workload(trial.source, 2);
                Victim runner = new Victim(trial, folder, Workload.ROWS / 4)) {
            runner.await(report -> report.rows() > Workload.ROWS / 4);
            Running standby = trial.standBy();
            List<String> snapshots = new ArrayList<>();
            takeOver(runner, standby, () -> {
                snapshots.addAll(trial.source.rows(
                        "SELECT trx_mysql_thread_id FROM information_schema.innodb_trx WHERE trx_is_read_only"));
                standby.untilStreaming();
                assertThat(trial.source.rows("SELECT id FROM information_schema.processlist"))
                        .doesNotContainAnyElementsOf(snapshots);
            });
        }
        trial.sync();
    }

    @Test
    void onMongoDbAFrozenRunnerIsWaitedOutAndAKilledOneIsNot() throws Exception {
        MongoTrial trial = closing(new MongoTrial()).set("retry.lease", LEASE_SECONDS);
        trial.to.admin("{createUser: 'standby', pwd: 'plain', roles: ['readWriteAnyDatabase', 'dbAdminAnyDatabase']}");
        trial.set("target.url", trial.to.url().replace("dba@", "standby@")).set("target.password", "plain");
        MongoWorkload.create(trial.source);
        try (MongoWorkload workload = new MongoWorkload(trial.from, trial.source, 3);
                Victim runner = new Victim(trial, folder, 0)) {
            runner.await(report -> report.changes() > 0);
            takeOver(runner, trial.standBy(), () -> {});
        }

        trial.set("retry.lease", 3600);
        try (Victim killed = new Victim(trial, folder, 0)) {
            killed.await(report -> report.phase() == Phase.STREAM);
        }
        trial.sync();
    }

    @Test
    void aRunnerThatIsPausedAndWaitsForALockKeepsItsLeaseUntilItStops() throws Exception {
        Trial trial = trial(Direction.POSTGRES_TO_POSTGRES, "CREATE TABLE t (k int PRIMARY KEY)")
                .set("retry.lease", LEASE_SECONDS);
        Running runner = trial.start().untilStreaming();
        runner.run.setPaused(true);
        try (Connection holder = trial.target.connect()) {
            Database.run(holder, "BEGIN; SELECT FROM crossdock_meta.tasks FOR UPDATE");
            Running standby = trial.standBy();
            standby.until(
                    "the time of a takeover to pass",
                    progress -> progress.elapsed().toSeconds() > LEASE_SECONDS + 2);
            assertThat(standby.run.standsBy()).isTrue();
            runner.stop();
            Database.run(holder, "COMMIT");
            standby.untilStreaming().stop();
        }
    }

    @Test
    void aRepairThatIsCutOffLosesTheTaskToTheNext() throws Exception {
        Trial trial = trial(
                        Direction.POSTGRES_TO_POSTGRES,
                        "CREATE TABLE t (k int PRIMARY KEY)",
                        "INSERT INTO t VALUES (1)")
                .set("retry.lease", LEASE_SECONDS);
        trial.sync();
        trial.target.execute("DELETE FROM t");
        String direct = trial.text();
        AtomicBoolean cutOff = new AtomicBoolean();
        closing(trial.throughProxy("target")).intercept(packet -> {
            if (cutOff.get() || packet.contains("INSERT INTO crossdock_meta.tasks")) {
                cutOff.set(true);
                packet.link().stall();
            }
        });
        Verifier first =
                Trial.ENGINE.verifier(trial.task(), Credentials.STANDARD, Verifier.Scope.ALL, Verifier.Remedy.REPAIR);
        closing(first::stop);
        CompletableFuture.runAsync(first::execute, work -> new Thread(work).start());
        Await.until("the repair to take its lease", cutOff::get);

        trial.restore(direct);
        trial.verify(Verifier.Scope.ALL, Verifier.Remedy.REPAIR);

        assertThat(trial.differences()).isEmpty();
    }

    @Test
    void aStandbyThatStartsInAnOutageWaitsForItsEnd() {
        Trial trial = trial(Direction.POSTGRES_TO_POSTGRES, "CREATE TABLE t (k int PRIMARY KEY)");
        Running standby;
        trial.target.server.stop();
        try {
            assertThat(trial.run()).isInstanceOf(Outcome.Refused.class);
            String patient = trial.text();
            assertThat(trial.set("retry.attempts", 1).startStandby().outcome()).isInstanceOf(Outcome.Failed.class);
            trial.restore(patient);
            standby = trial.startStandby()
                    .until("a retry", progress -> progress.retrying().isPresent());
        } finally {
            trial.target.server.start();
        }
        standby.untilStreaming().stop();
    }

    private Trial ofOrdinaryUsers(Direction direction) {
        Trial trial = trial(direction).set("retry.lease", LEASE_SECONDS);
        Workload.create(trial.source);
        String reader = trial.useNewUser(trial.source);
        String writer = trial.useNewUser(trial.target);
        String source = trial.source.name;
        String target = trial.target.name;
        trial.source.execute(trial.source
                .dialect(
                        "GRANT SELECT, LOCK TABLES ON " + source
                                + ".* TO %1$s; GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO %1$s",
                        "ALTER USER %1$s REPLICATION; GRANT CREATE ON DATABASE " + source + " TO %1$s;"
                                + trial.source.tables().stream()
                                        .map(table -> "ALTER TABLE " + table + " OWNER TO %1$s")
                                        .collect(joining(";")))
                .formatted(reader));
        String writing = "GRANT CREATE, ALTER, DROP, INDEX, REFERENCES, SELECT, INSERT, UPDATE, DELETE ON ";
        trial.target.execute(trial.target
                .dialect(
                        writing + target + ".* TO %1$s;" + writing + "crossdock_meta.* TO %1$s",
                        "ALTER DATABASE " + target
                                + " OWNER TO %1$s; GRANT SET ON PARAMETER session_replication_role TO %1$s")
                .formatted(writer));
        return trial;
    }
}
