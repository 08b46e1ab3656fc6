package org.crossdock.engine.verify;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.crossdock.engine.state.Entries;
import org.crossdock.engine.state.Hold;
import org.crossdock.engine.track.Halt;
import org.crossdock.spi.Problem;
import org.crossdock.spi.source.Position;
import org.crossdock.spi.target.StateStore;

/** Has a task's runner, on whichever machine, keep one source's stream still until this is closed. */
final class Holding implements AutoCloseable {
    private static final Duration GLANCE = Duration.ofMillis(20);
    private static final Duration RENEWAL = Duration.ofSeconds(1);
    private static final Duration LAPSE = Duration.ofSeconds(10);

    /** A source may take any time over a snapshot, and the stream does not wait longer. */
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(20);

    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final StateStore store;
    private final String sourceId;
    private final boolean writes;
    private final Halt caller;
    private final String token = UUID.randomUUID().toString();
    private final Halt closed = new Halt();
    private final CompletableFuture<Void> renewing;
    private Optional<Position> position = Optional.empty();
    private Instant pauseEnds = Instant.MAX;

    /** @param writes whether rows will be written under the runner's lease */
    Holding(StateStore store, String sourceId, boolean writes, Halt caller) {
        this.store = store;
        this.sourceId = sourceId;
        this.writes = writes;
        this.caller = caller;
        renew();
        renewing = closed.start("hold", () -> {
            for (closed.await(RENEWAL); !closed.isRequested(); closed.await(RENEWAL)) {
                renew();
            }
        });
    }

    static boolean canBeAnswered(StateStore store) {
        return store.isLocked() && !store.hasLapsed();
    }

    /** Waits until the stream stands. Returns false if the task has no runner. */
    boolean pause() {
        boolean paused = await(Hold.Stage.PAUSED).isPresent();
        synchronized (this) {
            pauseEnds = Instant.now().plus(LONGEST_PAUSE);
        }
        return paused;
    }

    /**
     * Lets the stream go on to a position that was taken during the pause, and waits until it stands there. Returns the runner's
     * lease, or nothing if the runner is gone or past the position.
     */
    Optional<Long> reach(Position wanted) {
        synchronized (this) {
            position = Optional.of(wanted);
            renew();
        }
        return await(Hold.Stage.REACHED).map(Hold.Answer::epoch);
    }

    /** Whether the stream is still at the position. */
    boolean stands() {
        return answer().filter(answer -> answer.stage() == Hold.Stage.REACHED).isPresent();
    }

    private Optional<Hold.Answer> await(Hold.Stage wanted) {
        Map<String, String> checkpoint = Map.of();
        Instant deadline = Instant.now().plus(PATIENCE);
        while (true) {
            Optional<Hold.Answer> answer =
                    answer().filter(given -> given.stage().compareTo(wanted) >= 0);
            if (answer.isPresent() || !canBeAnswered(store)) {
                return answer.filter(given -> given.stage() == wanted);
            }
            if (Instant.now().isAfter(deadline)) {
                Map<String, String> later = store.read(new Entries(sourceId).checkpointKey());
                if (later.equals(checkpoint) || wanted == Hold.Stage.PAUSED) {
                    throw new Problem(
                                    Problem.Code.ALREADY_RUNNING,
                                    "Source " + sourceId,
                                    "Its stream does not answer: it is paused, builds indexes, or is held up by a lock or a very large transaction.",
                                    "Look at the task's status, and try again once it streams.")
                            .exception();
                }
                checkpoint = later;
                deadline = Instant.now().plus(PATIENCE);
            }
            caller.await(GLANCE);
            caller.check();
        }
    }

    private Optional<Hold.Answer> answer() {
        return Hold.Answer.read(store, sourceId).filter(answer -> answer.token().equals(token));
    }

    private synchronized void renew() {
        post(
                position.isEmpty() && Instant.now().isAfter(pauseEnds)
                        ? Hold.RELEASED
                        : store.now().plus(LAPSE));
    }

    private synchronized void post(Instant until) {
        new Hold(sourceId, token, until, position, writes).post(store);
    }

    /** Whatever was written under the runner's lease must be committed or rolled back by now. */
    @Override
    public void close() {
        closed.request();
        renewing.join();
        // If the target cannot be told, the hold lapses.
        closed.guard(() -> post(Hold.RELEASED));
    }
}
