package org.crossdock.engine.progress;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** Shows long work while it goes on. */
public final class Glances {
    private Glances() {}

    /** Does the work on another thread, and glances at it every so often until it ends. It fails as the work does. */
    public static <T> T during(Supplier<T> work, long millis, Runnable glance) {
        CompletableFuture<T> result =
                CompletableFuture.supplyAsync(work, job -> new Thread(job, "crossdock-work").start());
        while (true) {
            try {
                return result.get(millis, TimeUnit.MILLISECONDS);
            } catch (TimeoutException stillRunning) {
                glance.run();
            } catch (InterruptedException | ExecutionException e) {
                throw e.getCause() instanceof RuntimeException failure ? failure : new CompletionException(e);
            }
        }
    }
}
