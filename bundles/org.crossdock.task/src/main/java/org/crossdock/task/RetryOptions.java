package org.crossdock.task;

import java.time.Duration;

/**
 * How an outage is waited out.
 *
 * @param attempts how many may fail in a row
 * @param longestDelay the delay between attempts doubles up to this
 * @param timeout how long a server may stay silent over a statement before that counts as an outage; zero for no limit
 */
public record RetryOptions(int attempts, Duration longestDelay, Duration timeout) {
    public static final RetryOptions DEFAULT = new RetryOptions(60, Duration.ofSeconds(15), Duration.ZERO);
}
