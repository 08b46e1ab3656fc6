package org.crossdock.engine;

import java.time.Duration;
import java.util.Optional;

/** Copies a sample of a task's rows into scratch tables of the target, to time the real run. One thread executes it, and any may watch and stop it. */
public interface Rehearsal {
    Duration USUAL_LIMIT = Duration.ofSeconds(30);
    int MOST_SECONDS = 3600;

    /** Empty if it was stopped. However it ends, it removes its tables. Call it once. */
    Optional<Forecast> execute();

    /** What it is doing, as a phrase. */
    String activity();

    /** Returns at once. */
    void stop();
}
