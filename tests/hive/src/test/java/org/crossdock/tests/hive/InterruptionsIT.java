package org.crossdock.tests.hive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.crossdock.tests.hive.Estate.TARGET;

import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.hadoop.fs.SafeModeAction;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.crossdock.engine.Order;
import org.crossdock.engine.Outcome;
import org.crossdock.engine.Run;
import org.crossdock.engine.Watcher;
import org.crossdock.engine.progress.Progress;
import org.crossdock.engine.progress.Unit;
import org.crossdock.servers.Proxy;
import org.crossdock.task.Credentials;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What happens while a table is being copied. */
class InterruptionsIT extends Replicating {
    @Test
    void aReaderSeesTheOldDataUntilTheNewIsWholeThoughTheSourceChanges() {
        estate.daily("orders", "a", "b", "c", "d");
        run("");
        Run run = prepare(task(""));
        CompletableFuture<Outcome> outcome = pausedInMidCopy(run);
        Stream.of("a", "b", "c", "d")
                .forEach(day -> Estate.records(
                        estate.from + "/orders/dt=" + day + "/part-0.avro", day.toUpperCase(Locale.ROOT)));
        Estate.records(estate.from + "/orders/dt=a/part-1.avro", "more");

        assertThat(estate.notes("orders")).containsExactly("a", "b", "c", "d");
        assertThat(ENGINE.status(task(""), Credentials.STANDARD).running()).isTrue();
        assertThat(refusal("")).contains("already running");
        release(run);
        assertThat(outcome.join()).isEqualTo(new Outcome.Finished());
        assertThat(estate.notes("orders")).containsExactly("A", "more", "B", "C", "D");
        assertThat(run.progress().notes()).anyMatch(note -> note.contains("changed while it was copied"));
    }

    @Test
    void aSnapshotOfHdfsHidesWhatChangesAndIsDeleted() {
        estate = Estate.onHdfs();
        estate.daily("orders", "a", "b", "c", "d");
        Estate.on(estate.from, (system, path) -> {
            ((DistributedFileSystem) system).allowSnapshot(path);
            return true;
        });
        Run run = prepare(task(""));
        CompletableFuture<Outcome> outcome = pausedInMidCopy(run);
        assertThat(Estate.names(estate.from + "/.snapshot")).hasSize(1);
        Estate.delete(estate.from + "/orders");

        release(run);
        assertThat(outcome.join()).isEqualTo(new Outcome.Finished());
        assertThat(estate.notes("orders")).containsExactly("a", "b", "c", "d");
        assertThat(Estate.names(estate.from + "/.snapshot")).isEmpty();
    }

    @Test
    void aCopyThatIsGivenUpIsLeftToHousekeeping() {
        estate.daily("orders", "a", "b", "c", "d");
        Run run = prepare(task(""));
        CompletableFuture<Outcome> outcome = pausedInMidCopy(run);
        run.stop();
        assertThat(outcome.join()).isEqualTo(new Outcome.Stopped());
        assertThat(estate.replicas()).isEmpty();

        ENGINE.reset(task(""), Credentials.STANDARD);
        run("keep-replaced: PT0S");
        assertThat(Estate.names(estate.to + "/" + estate.db + "/orders")).hasSize(1);
    }

    @Test
    void aRunIsWatchedAndStoppedThroughItsTarget() {
        estate.daily("orders", "a", "b", "c", "d");
        Run run = prepare(task(""));
        CompletableFuture<Outcome> outcome = pausedInMidCopy(run);
        try (Watcher watcher = ENGINE.watch(task(""), Credentials.STANDARD)) {
            Progress seen = await().atMost(Duration.ofMinutes(1))
                    .until(watcher::look, progress -> progress.paused() && progress.rowsCopied() > 0);
            assertThat(seen.unit()).isEqualTo(Unit.FILE);
            assertThat(seen.tables().get(0).estimatedRows()).isEqualTo(4);
            watcher.order(new Order.Stop(seen.custody().run()));
        }
        assertThat(outcome).succeedsWithin(Duration.ofMinutes(1)).isEqualTo(new Outcome.Stopped());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLostOrStalledConnectionIsWaitedOut(boolean stalls) throws Exception {
        estate.plain("customers", "Ada");
        estate.daily("orders", "a", "b", "c", "d");
        try (Proxy proxy = new Proxy(TARGET.port())) {
            Run run = prepare(parse(proxy.url(estate.task("")).replace("retry: {", "retry: {stall: 1, ")));
            CompletableFuture<Outcome> outcome = pausedInMidCopy(run);
            proxy.links().forEach(stalls ? Proxy.Link::stall : Proxy.Link::cut);
            release(run);
            assertThat(outcome).succeedsWithin(Duration.ofMinutes(2)).isEqualTo(new Outcome.Finished());
        }
        assertThat(estate.notes("orders")).containsExactly("a", "b", "c", "d");
        assertThat(Estate.names(estate.to + "/" + estate.db + "/customers")).hasSize(1);
    }

    @Test
    void aNameNodeInSafeModeIsWaitedFor() {
        estate = Estate.onHdfs();
        estate.daily("orders", "a", "b");
        Run run = prepare(parse(estate.task("").replace("attempts: 4", "attempts: 20")));
        setSafeMode(SafeModeAction.ENTER);
        CompletableFuture<Outcome> outcome =
                CompletableFuture.supplyAsync(run::execute, work -> new Thread(work).start());
        try {
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> outcome.isDone() || run.progress().retrying().isPresent());
        } finally {
            setSafeMode(SafeModeAction.LEAVE);
        }

        assertThat(outcome.join()).isEqualTo(new Outcome.Finished());
        assertThat(estate.notes("orders")).containsExactly("a", "b");
    }

    private void setSafeMode(SafeModeAction action) {
        Estate.on(estate.from, (system, path) -> ((DistributedFileSystem) system).setSafeMode(action));
    }
}
