package org.crossdock.soak;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.crossdock.servers.load.SqlDatabase;
import org.jspecify.annotations.Nullable;

/** Starts the product's commands, waits for what they should bring about, and keeps a run going as a service manager would. */
final class Operator implements AutoCloseable {
    /** Longer than any time-out of the product that the task cannot shorten. */
    private static final Duration HANG = Duration.ofSeconds(90);

    static final Duration GLANCE = Duration.ofMillis(25);
    static final int KILLED = 137;
    static final int REFUSED = 2;
    private static final int MOST_REFUSALS = 3;

    private final Path task;
    private final List<Command> commands = new ArrayList<>();
    private @Nullable Command runner;
    private int refusals;

    Operator(Path task) {
        this.task = task;
    }

    Command start(String name, String... options) throws IOException {
        Command command = new Command(
                task.resolveSibling("%02d-%s.log".formatted(commands.size() + 1, name)),
                Stream.concat(Stream.of(name, task), Stream.of(options)).toArray());
        commands.add(command);
        return command;
    }

    void startRunner() throws IOException {
        refusals = 0;
        runner = start("run");
    }

    Command runner() {
        return requireNonNull(runner);
    }

    /** Fails if the run ends meanwhile. Only one that a fault struck before its first write may, and is started again. */
    void awaitRunning(String what, Callable<Boolean> condition) throws IOException {
        await(what, () -> {
            if (!runner().isAlive()) {
                if (runner().exitCode() != REFUSED || ++refusals > MOST_REFUSALS) {
                    throw runner().failure("While waiting for " + what + ", the run ended with " + runner().exitCode());
                }
                runner = start("run");
            }
            return condition.call();
        });
    }

    void awaitExit(Command command, Integer... codes) throws IOException {
        await("a command to end", () -> !command.isAlive());
        if (!List.of(codes).contains(command.exitCode())) {
            throw command.failure("A command ended with " + command.exitCode());
        }
    }

    void await(String what, Callable<Boolean> condition) throws IOException {
        if (!holdsWithin(HANG, GLANCE, condition)) {
            for (Command command : commands) {
                command.dumpThreads();
            }
            throw runner().failure("HANG: waited " + HANG.toSeconds() + " s for " + what);
        }
    }

    static boolean holdsWithin(Duration most, Duration interval, Callable<Boolean> condition) {
        long deadline = System.nanoTime() + most.toNanos();
        while (!SqlDatabase.unchecked(condition)) {
            if (System.nanoTime() - deadline > 0) {
                return false;
            }
            LockSupport.parkNanos(interval.toNanos());
        }
        return true;
    }

    void requireNeverPrinted(String... texts) {
        for (Command command : commands) {
            if (Stream.of(texts).anyMatch(command.printed()::contains)) {
                throw command.failure("A command printed a password, or a fault of its own");
            }
        }
    }

    @Override
    public void close() {
        commands.forEach(Command::close);
    }
}
