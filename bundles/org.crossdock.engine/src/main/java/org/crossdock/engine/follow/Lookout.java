package org.crossdock.engine.follow;

import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.crossdock.engine.lane.Lane;
import org.crossdock.engine.state.Request;
import org.crossdock.engine.track.Halt;

/** Ends a stretch when a user asks for something, or the source has a table that the task should take in. */
final class Lookout {
    private static final Duration GLANCE = Duration.ofMillis(500);
    private static final Duration OBSTACLES_AGAIN = Duration.ofSeconds(10);

    /** A table may be in the log before the catalog shows it, so the catalog is also listed unprompted. */
    private static final int GLANCES_PER_LISTING = 120;

    private final Halt stopped = new Halt();
    private final CompletableFuture<Void> thread;
    private long glances;

    /**
     * Starts to watch.
     *
     * @param requests the keys of those that are known
     * @param admits whether tables could be taken in now
     * @param obstructed whether some could not be, which the user may be mending
     */
    Lookout(Lane lane, Junction junction, Set<String> requests, boolean admits, boolean obstructed) {
        Instant again = Instant.now().plus(OBSTACLES_AGAIN);
        thread = lane.halt().start("lookout", () -> {
            for (stopped.await(GLANCE); !stopped.isRequested(); stopped.await(GLANCE)) {
                if (!lane.journal().store().read(Request.PREFIX).keySet().equals(requests)
                        || junction.ceiling().isEmpty() && Holds.areAsked(lane)
                        || admits
                                && (obstructed && Instant.now().isAfter(again)
                                        || (junction.takeTablesAppeared() || ++glances % GLANCES_PER_LISTING == 0)
                                                && !Survey.unfollowed(lane).isEmpty())) {
                    junction.call();
                    return;
                }
            }
        });
    }

    void stop() {
        stopped.request();
        thread.join();
    }
}
