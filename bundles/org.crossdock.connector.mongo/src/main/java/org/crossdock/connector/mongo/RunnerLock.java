package org.crossdock.connector.mongo;

import static org.crossdock.connector.mongo.Json.doc;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;
import org.bson.BsonDocument;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.target.Lease;
import org.crossdock.spi.target.StateStore;
import org.jspecify.annotations.Nullable;

/**
 * Admits one runner. MongoDB ties no lock to a session, so this is a document that its holder renews. It lapses with the lease, and at
 * once where the server shows that the holder has no connection left.
 */
final class RunnerLock {
    private static final String LOCKS = "locks";

    /** For so long after a renewal was sent, not even the shortest lease can have lapsed. */
    private static final Duration SURE = StateStore.RENEWAL.multipliedBy(2);

    private static final Duration PATIENCE = Duration.ofSeconds(3);
    private static final Duration GLANCE = Duration.ofMillis(50);

    private final Link link;
    private final String task;
    private final Runnable onTakeOver;
    private @Nullable ScheduledExecutorService renewing;
    private volatile long renewedAt;

    /** @param onTakeOver is done when the lock has been taken from a holder that did not give it up */
    RunnerLock(Link link, String task, Runnable onTakeOver) {
        this.link = link;
        this.task = task;
        this.onTakeOver = onTakeOver;
    }

    /** Gives up only on a holder that it has seen to be alive. */
    boolean take() {
        Instant deadline = Instant.now().plus(PATIENCE);
        Optional<BsonDocument> first = find();
        for (Optional<BsonDocument> seen = first; ; seen = find()) {
            long began = System.currentTimeMillis();
            if (seen.filter(lock -> isAnothers(lock) && isAlive(lock)).isEmpty() && claim(seen)) {
                renewedAt = began;
                keep();
                seen.filter(this::isAnothers).ifPresent(left -> onTakeOver.run());
                return true;
            }
            if (Instant.now().isAfter(deadline) && !seen.equals(first)) {
                return false;
            }
            LockSupport.parkNanos(GLANCE.toNanos());
        }
    }

    private boolean isAnothers(BsonDocument lock) {
        return !Json.string(lock, "holder").equals(link.name);
    }

    boolean isHeld() {
        return find().filter(this::isAlive).isPresent();
    }

    private Optional<BsonDocument> find() {
        return link.list(MongoState.DATABASE, doc("find", LOCKS, "filter", doc(Layout.ID, task))).stream()
                .findAny();
    }

    /**
     * A holder keeps to one address. If it logged in to another process, that is another mongos, a primary no more, or this server before a
     * restart, which a holder that was idle just then does not notice.
     */
    private boolean isAlive(BsonDocument lock) {
        boolean mayBeElsewhere = !Json.string(lock, "process").equals(link.process())
                && (link.isRouter() || !Json.flag(link.greeting, "ismaster"));
        return Instant.ofEpochMilli(lock.getDateTime("renewed").getValue())
                        .plus(link.lease())
                        .isAfter(link.now())
                && (mayBeElsewhere || isConnected(lock));
    }

    private boolean isConnected(BsonDocument lock) {
        return link.mayBeConnected(
                Json.string(lock, "holder"), Json.string(lock, "user").equals(link.user()));
    }

    /** If the lock is not as it was seen, the upsert meets a duplicate key. */
    private boolean claim(Optional<BsonDocument> seen) {
        BsonDocument answer =
                link.attempt(MongoState.DATABASE, Json.both(stamp(seen.orElse(mine()), true), Link.DURABLY));
        Json.documents(answer, "writeErrors").stream()
                .filter(error -> Json.number(error, "code") != Errors.DUPLICATE_KEY)
                .forEach(error -> {
                    throw link.failure(error);
                });
        return Json.number(answer, "n") > 0;
    }

    private BsonDocument stamp(BsonDocument query, boolean upsert) {
        BsonDocument change = doc(
                "$set",
                doc("holder", link.name, "user", link.user(), "process", link.process()),
                "$currentDate",
                doc("renewed", true));
        return doc("update", LOCKS, "updates", List.of(doc("q", query, "u", change, "upsert", upsert)));
    }

    private BsonDocument mine() {
        return doc(Layout.ID, task, "holder", link.name);
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private synchronized void keep() {
        if (renewing == null) {
            renewing = Executors.newSingleThreadScheduledExecutor(work -> {
                Thread thread = new Thread(work, "crossdock-lock");
                thread.setDaemon(true);
                return thread;
            });
            renewing.scheduleWithFixedDelay(
                    () -> tryTo(() -> renew(link::runBriefly)),
                    StateStore.RENEWAL.toMillis(),
                    StateStore.RENEWAL.toMillis(),
                    TimeUnit.MILLISECONDS);
            link.guardWrites(this::requireHeld);
        }
    }

    /** It asks the server only after a silence, such as that of a frozen process. Only the wall clock counts a machine's sleep. */
    private void requireHeld() {
        if (Math.abs(System.currentTimeMillis() - renewedAt) > SURE.toMillis()) {
            renew(link::run);
        }
    }

    private void renew(BiFunction<String, BsonDocument, BsonDocument> running) {
        long began = System.currentTimeMillis();
        if (Json.number(
                        running.apply(
                                MongoState.DATABASE, Json.both(stamp(mine(), false), doc("writeConcern", doc("w", 1)))),
                        "n")
                == 0) {
            throw Lease.lapsed(task);
        }
        renewedAt = began;
    }

    synchronized void release() {
        if (renewing != null) {
            renewing.shutdown();
            renewing = null;
            tryTo(() -> link.runBriefly(
                    MongoState.DATABASE, doc("delete", LOCKS, "deletes", List.of(doc("q", mine(), "limit", 1)))));
        }
    }

    private static void tryTo(Runnable command) {
        try {
            command.run();
        } catch (CrossdockException unreachable) {
            // The lock lapses, and the next lease keeps this runner out.
        }
    }
}
