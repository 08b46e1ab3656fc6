package org.crossdock.engine.station;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.crossdock.engine.connect.Servers;
import org.crossdock.engine.copy.ChunkCopy;
import org.crossdock.engine.lane.Lane;
import org.crossdock.engine.plan.Peers;
import org.crossdock.engine.plan.SourcePlan;
import org.crossdock.engine.state.TableState;
import org.crossdock.engine.work.Headway;
import org.crossdock.engine.work.Message;
import org.crossdock.engine.work.Piece;
import org.crossdock.engine.work.WorkItem;
import org.crossdock.spi.source.Snapshot;
import org.crossdock.spi.source.Source;
import org.crossdock.spi.target.RowWriter;
import org.crossdock.spi.target.Target;
import org.crossdock.task.ServerSpec;
import org.crossdock.task.SourceSpec;
import org.crossdock.task.Task;

/** Copies chunks of one source as they come, each on a thread of its own. */
final class Copying {
    private static final long REPORTING = Duration.ofMillis(250).toNanos();

    private final Duty duty;
    private final WorkItem.Reading reading;
    private final Source source;
    private final Lane lane;
    private final Queue<RowWriter> idle = new ConcurrentLinkedQueue<>();

    Copying(Duty duty, WorkItem.Copy first) {
        this.duty = duty;
        reading = first.reading();
        Task task = duty.means.task();
        Target target = duty.openTarget();
        SourceSpec spec = Servers.spec(task, duty.terms.sourceId());
        Source primary = duty.servers.source(task, spec.server());
        ServerSpec read = reading.replica() ? spec.replica().orElseThrow() : spec.server();
        source = reading.replica() ? duty.servers.source(task, read) : primary;
        Duty.requireSame(source, reading.instance(), read);
        lane = duty.lane(
                SourcePlan.ofRows(
                        new Peers(task, server -> duty.servers.source(task, server)),
                        spec.id(),
                        primary,
                        Optional.of(source).filter(any -> reading.replica()),
                        target),
                target);
    }

    /** Goes on until the duty is halted. */
    void run() {
        while (true) {
            Message.Post post = duty.next();
            duty.halt.start("copy", () -> {
                copy(((WorkItem.Copy) post.item()).piece(), new Reporter(post.ticket()));
                duty.answer(post.ticket(), List.of());
            });
        }
    }

    private void copy(Piece piece, Reporter reporter) {
        Optional<TableState.Amount> earlier =
                lane.entries().readChunk(lane.journal().store(), piece.table(), piece.number());
        if (earlier.isPresent()) {
            reporter.copied(earlier.get().rows(), earlier.get().bytes());
        } else {
            reporter.flush();
            RowWriter writer = Optional.ofNullable(idle.poll()).orElseGet(lane::openRowWriter);
            try (Snapshot snapshot = snapshot(piece)) {
                new ChunkCopy(lane, piece, reporter).run(snapshot.readers().get(0), writer);
            }
            idle.add(writer);
        }
        reporter.flush();
    }

    private Snapshot snapshot(Piece piece) {
        String shared = reading.snapshot();
        return shared == null
                ? source.snapshot(
                        List.of(lane.plan().tables().get(piece.table()).whole()), 1)
                : source.sharing().orElseThrow().join(shared);
    }

    private final class Reporter implements ChunkCopy.Tally {
        private final Message.Ticket ticket;
        private long rows;
        private long bytes;
        private long toldAt = System.nanoTime();

        Reporter(Message.Ticket ticket) {
            this.ticket = ticket;
        }

        @Override
        public void copied(long moreRows, long moreBytes) {
            rows += moreRows;
            bytes += moreBytes;
            if (System.nanoTime() - toldAt >= REPORTING) {
                flush();
            }
        }

        void flush() {
            duty.report(ticket, new Headway.Moved(rows, bytes, duty.tracker.takeCharges()));
            rows = 0;
            bytes = 0;
            toldAt = System.nanoTime();
        }
    }
}
