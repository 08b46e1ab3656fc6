package org.crossdock.engine.progress;

import java.time.Duration;
import java.util.Optional;

/**
 * How fast a run has gone over the last few seconds.
 *
 * @param rowsPerSecond rows copied and changes applied
 * @param timeLeft until the copy ends
 */
public record Rates(double rowsPerSecond, double bytesPerSecond, Optional<Duration> timeLeft, Bottleneck bottleneck) {
    public static final Rates NONE = new Rates(0, 0, Optional.empty(), Bottleneck.NONE);

    /** Where the workers spend most of their time. */
    public enum Bottleneck {
        NONE,
        SOURCE,
        CROSSDOCK,
        TARGET,
        THROTTLE
    }
}
