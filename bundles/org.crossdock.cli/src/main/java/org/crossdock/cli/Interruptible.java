package org.crossdock.cli;

import java.util.concurrent.CompletableFuture;
import java.util.function.IntSupplier;

/** Long work that SIGTERM or Ctrl-C ends cleanly. */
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
}
