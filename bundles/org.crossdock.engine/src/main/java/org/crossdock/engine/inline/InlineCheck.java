package org.crossdock.engine.inline;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.crossdock.engine.connect.Servers;
import org.crossdock.engine.lane.Lane;
import org.crossdock.engine.stream.Gate;
import org.crossdock.engine.stream.Onlooker;
import org.crossdock.engine.track.Halt;
import org.crossdock.spi.target.RowWriter;
import org.crossdock.task.Task;

/** Has what one source's stream commits compared with the target, from when it is made until it is closed. */
public final class InlineCheck implements Onlooker, AutoCloseable {
    /** How long a stream that has reached its goal waits for the last comparisons. */
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    /** How long a checker that is stopped has to store its counts. */
    private static final Duration GRACE = Duration.ofSeconds(1);

    private static final Duration GLANCE = Duration.ofMillis(5);

    private final Halt halt;
    private final CheckQueue queue;
    private final Checker checker;
    private final CompletableFuture<Void> thread;

    /** @param task as its file has it */
    public InlineCheck(Task task, Lane lane, Supplier<Servers> connecting) {
        halt = lane.halt();
        queue = new CheckQueue(lane.bufferBytes());
        checker = new Checker(task, lane, connecting, queue);
        thread = new Halt().start("check", checker::run);
    }

    @Override
    public Gate around(Lane stretch, Gate gate) {
        queue.begin(stretch.plan(), stretch.target().designer());
        return gate;
    }

    @Override
    public RowWriter around(RowWriter writer) {
        return new Recorder(writer, queue.stretch(), queue);
    }

    @Override
    public void rest() {
        queue.rest();
    }

    /** A stream that was halted may have been changing a table, so what waits can no longer be judged. */
    @Override
    public void close() {
        if (!halt.isRequested()) {
            queue.finish();
            for (Instant end = Instant.now().plus(PATIENCE);
                    !thread.isDone() && !halt.isRequested() && Instant.now().isBefore(end); ) {
                halt.await(GLANCE);
            }
        }
        checker.stop();
        thread.completeOnTimeout(null, GRACE.toNanos(), TimeUnit.NANOSECONDS).join();
    }
}
