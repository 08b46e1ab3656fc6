package org.crossdock.servers.load;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** A workload's thread, which writes until it is closed. */
final class Writing implements AutoCloseable {
    private static final Duration BEFORE_RECONNECTING = Duration.ofMillis(20);

    private final CompletableFuture<Void> thread;
    private volatile boolean closed;

    interface Step {
        void take(Connection connection) throws SQLException;
    }

    /** @param work goes on for as long as what it is given holds */
    Writing(Consumer<BooleanSupplier> work) {
        thread = CompletableFuture.runAsync(
                () -> work.accept(() -> !closed), task -> new Thread(task, "workload").start());
    }

    /** Tests cut connections and restart servers, so only an {@link Error} of a step ends it. */
    static Writing on(SqlDatabase database, Duration pause, Step step) {
        return new Writing(open -> {
            while (open.getAsBoolean()) {
                try (Connection connection = database.connect()) {
                    while (open.getAsBoolean()) {
                        step.take(connection);
                        LockSupport.parkNanos(pause.toNanos());
                    }
                } catch (SQLException | IllegalStateException cut) {
                    LockSupport.parkNanos(BEFORE_RECONNECTING.toNanos());
                }
            }
        });
    }

    /** Fails as the thread did, if it has. */
    void check() {
        thread.getNow(null);
    }

    @Override
    public void close() {
        closed = true;
        thread.join();
    }
}
