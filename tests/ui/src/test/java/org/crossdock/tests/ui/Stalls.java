package org.crossdock.tests.ui;

import static org.crossdock.tests.ui.Bot.ui;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/** Measures how long the UI thread keeps a request waiting, by sending it one every few milliseconds. */
final class Stalls {
    private static final Duration INTERVAL = Duration.ofMillis(5);

    private Stalls() {}

    /** The longest wait during the work, in milliseconds. */
    static long longestDuring(Runnable work) {
        AtomicBoolean over = new AtomicBoolean();
        CompletableFuture<Long> longest = CompletableFuture.supplyAsync(
                () -> {
                    long most = 0;
                    while (!over.get()) {
                        long start = System.nanoTime();
                        ui(() -> null);
                        most = Math.max(most, System.nanoTime() - start);
                        LockSupport.parkNanos(INTERVAL.toNanos());
                    }
                    return TimeUnit.NANOSECONDS.toMillis(most);
                },
                probe -> new Thread(probe, "probe").start());
        try {
            work.run();
        } finally {
            over.set(true);
        }
        return longest.join();
    }
}
