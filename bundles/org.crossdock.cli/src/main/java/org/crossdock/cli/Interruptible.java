package org.crossdock.cli;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.IntSupplier;
import java.util.function.Supplier;

/** Long work that is watched, and that SIGTERM or Ctrl-C ends cleanly. */
final class Interruptible {
    private Interruptible() {}

    /** Returns the command's exit code, which after a signal is also the process's. */
    static int run(Runnable stop, IntSupplier command) {
        var exit = new CompletableFuture<Integer>();
        // After a signal only a hook can set the exit code, and the JVM lives as long as the hook does.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            if (!exit.isDone()) {
                stop.run();
                Runtime.getRuntime().halt(exit.join());
            }
        }));
        try {
            exit.complete(command.getAsInt());
        } finally {
            exit.complete(Exit.FAILED);
        }
        return exit.join();
    }

    /** Does the work on another thread, and glances at it every so often until it ends. */
    static <T> T watch(Supplier<T> work, long millis, Runnable glance) {
        CompletableFuture<T> result = CompletableFuture.supplyAsync(work, job -> new Thread(job, "work").start());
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
