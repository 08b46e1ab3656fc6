package org.crossdock.databases.crash;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Random;
import org.crossdock.connector.mongo.MongoConnector;
import org.crossdock.databases.rig.Await;
import org.crossdock.databases.rig.MongoTrial;
import org.crossdock.databases.rig.OnServers;
import org.crossdock.databases.rig.Running;
import org.crossdock.engine.progress.Phase;
import org.crossdock.servers.load.MongoWorkload;
import org.crossdock.spi.Endpoint;
import org.crossdock.spi.Secret;
import org.crossdock.spi.Tls;
import org.crossdock.spi.target.StateStore;
import org.crossdock.task.file.Urls;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** MongoDB takes no transaction from us, and the result is exact all the same. Set crossdock.seed to try other moments. */
class MongoCrashTest extends OnServers {
    private static final long SEED = Long.getLong("crossdock.seed", 1);

    @TempDir
    Path folder;

    @Test
    void killedInTheCopyAndInTheStreamUnderLiveWrites() throws Exception {
        Random random = new Random(SEED);
        MongoTrial trial = closing(new MongoTrial())
                .set("copy.chunk-rows", 300)
                .set("copy.batch-kb", 1)
                .set("copy.workers", 2);
        MongoWorkload.create(trial.source);
        try (MongoWorkload workload = new MongoWorkload(trial.from, trial.source, random.nextLong())) {
            for (int part = 0; part < 2; part++) {
                long rows = part * MongoWorkload.DOCUMENTS / 2 + random.nextInt(100, 400);
                try (Victim victim = new Victim(trial, folder, MongoWorkload.DOCUMENTS)) {
                    victim.await(report -> report.phase() == Phase.COPY && report.rows() > rows);
                }
                assertThat(trial.status().phase()).isEqualTo(Phase.COPY);
            }
            for (int again = 0; again < 2; again++) {
                long changes = trial.status().changes().total() + random.nextInt(20, 400);
                try (Victim victim = new Victim(trial, folder, 0)) {
                    victim.await(report -> report.phase() == Phase.STREAM && report.changes() > changes);
                }
            }
            Running running = trial.start().untilStreaming();
            trial.verifyEqual();
            running.stop();
        }
        trial.sync();
        trial.verifyEqual();
    }

    @Test
    void copiedAndStreamedBehindTheSourcesSnapshots() {
        MongoTrial trial = closing(new MongoTrial())
                .set("copy.chunk-rows", 1000)
                .set("copy.batch-kb", 4)
                .set("stream.batch-rows", 25);
        MongoWorkload.create(trial.source);
        closing(() -> trial.from.admin("{setParameter: 1, minSnapshotHistoryWindowInSeconds: 300}"));
        trial.from.admin("{setParameter: 1, minSnapshotHistoryWindowInSeconds: 0}");
        try (MongoWorkload workload = new MongoWorkload(trial.from, trial.source, SEED)) {
            trial.start(run -> run.setThrottle(MongoWorkload.DOCUMENTS / 2))
                    .until("changes", progress -> progress.changes().total() > 100)
                    .stop();
        }
        trial.from.admin("{appendOplogNote: 1, data: {}}");
        trial.sync();
    }

    @Test
    void theTargetCrashesUnderTheStreamAndUnderAnIdleHolderOfALock() {
        MongoTrial trial = closing(new MongoTrial());
        assertThat(idleTask(trial).tryLock()).isTrue();
        MongoWorkload.create(trial.source);
        try (MongoWorkload workload = new MongoWorkload(trial.from, trial.source, SEED)) {
            Running running = trial.start()
                    .until("changes", progress -> progress.changes().total() > 50);
            trial.to.crashAndRecover();
            long changes = running.run.progress().changes().total();
            running.until("more changes", progress -> progress.changes().total() > changes + 50)
                    .stop();
        }
        trial.sync();
        Await.until("the holder to count as alive", idleTask(trial)::isLocked);
    }

    private StateStore idleTask(MongoTrial trial) {
        Endpoint endpoint = new Endpoint(Urls.parse(trial.to.url()), new Secret(trial.to.password()), Tls.DEFAULT);
        return closing(new MongoConnector().openTarget(endpoint)).state("idle");
    }
}
