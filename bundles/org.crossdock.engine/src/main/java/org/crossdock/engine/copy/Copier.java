package org.crossdock.engine.copy;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.crossdock.engine.lane.Lane;
import org.crossdock.engine.plan.TablePlan;
import org.crossdock.engine.progress.Phase;
import org.crossdock.engine.progress.Rates.Bottleneck;
import org.crossdock.engine.progress.TableProgress.ChunkState;
import org.crossdock.engine.progress.TableProgress.Stage;
import org.crossdock.engine.state.Entries;
import org.crossdock.engine.state.SourceState;
import org.crossdock.engine.state.TableState;
import org.crossdock.engine.track.TableTracker;
import org.crossdock.spi.data.Bytes;
import org.crossdock.spi.data.Cursor;
import org.crossdock.spi.data.RowFormat;
import org.crossdock.spi.data.RowSink;
import org.crossdock.spi.schema.Index;
import org.crossdock.spi.schema.TableSummary;
import org.crossdock.spi.source.Chunk;
import org.crossdock.spi.source.Snapshot;
import org.crossdock.spi.target.Write;
import org.crossdock.task.CopyOptions;

/** Copies the chunks still missing, largest table first, and builds each table's indexes once it is whole. */
final class Copier {
    private static final int SPLIT = 0;
    private static final int CHUNK = 1;
    private static final int INDEX = 2;
    private static final long SMALLEST_CHUNK_BYTES = 8L << 20;
    private static final long LARGEST_CHUNK_BYTES = 128L << 20;

    private final Lane lane;
    private final WorkQueue<Worker> queue = new WorkQueue<>();
    private final AtomicInteger uncopied = new AtomicInteger();
    private Runnable whenCopied = () -> {};

    Copier(Lane lane) {
        this.lane = lane;
    }

    /** No more than the work can keep busy, since each costs connections. */
    static int workers(Lane lane) {
        CopyOptions options = lane.task().copy();
        long chunks = lane.plan().tables().stream()
                .mapToLong(table -> 1 + table.size().bytes() / SMALLEST_CHUNK_BYTES)
                .sum();
        return options.chunkRows().isPresent() ? options.workers() : (int) Math.min(options.workers(), chunks);
    }

    /**
     * Copies and indexes.
     *
     * @param afterLastChunk run as soon as the snapshot is no longer needed here
     */
    void copy(Snapshot snapshot, SourceState state, Runnable afterLastChunk) {
        whenCopied = afterLastChunk;
        uncopied.set(state.tables().size());
        for (int i = 0; i < state.tables().size(); i++) {
            int table = i;
            TableState stored = state.tables().get(table);
            if (stored.isCopied()) {
                copied(table);
            } else {
                queue.add(SPLIT, stored.source().bytes(), worker -> split(worker, snapshot, table, stored));
            }
        }
        work();
    }

    void index() {
        IntStream.range(0, lane.plan().tables().size()).forEach(this::queueIndexes);
        work();
    }

    private void work() {
        IntStream.range(0, workers(lane))
                .mapToObj(number -> lane.halt().start("copy-" + number, () -> {
                    try (Worker worker = new Worker(lane, number)) {
                        queue.serve(worker, lane.halt());
                    }
                }))
                .toList()
                .forEach(CompletableFuture::join);
        lane.halt().check();
    }

    private void split(Worker worker, Snapshot snapshot, int table, TableState stored) {
        TablePlan plan = lane.plan().tables().get(table);
        if (stored.stale()) {
            worker.rows().apply(plan.mapping(), new Write.DeleteAll());
            worker.rows().commit(lane.entries().stale(table, false));
        }
        boolean resumed = !stored.copied().isEmpty();
        List<Chunk> chunks = resumed
                ? stored.chunks()
                : worker.reader(snapshot)
                        .split(plan.mapping().source(), plan.size().rows(), chunkRows(plan.size()));
        if (!resumed) {
            tracker(table).planned(chunks.size());
            if (chunks.size() > 1) {
                lane.journal().write(lane.entries().plan(table, chunks));
            }
        }
        for (int i = 0; i < chunks.size(); i++) {
            int chunk = i;
            if (!stored.copied().containsKey(chunk)) {
                queue.add(CHUNK, plan.size().bytes(), next -> copyChunk(next, snapshot, table, chunks, chunk));
            }
        }
    }

    private long chunkRows(TableSummary size) {
        CopyOptions options = lane.task().copy();
        long bytes =
                Math.max(SMALLEST_CHUNK_BYTES, Math.min(LARGEST_CHUNK_BYTES, size.bytes() / (options.workers() * 2L)));
        long rowBytes = Math.max(32, size.bytes() / Math.max(size.rows(), 1));
        return options.chunkRows().orElse(size.rows() == 0 ? bytes / 128 : Math.max(1, bytes / rowBytes));
    }

    private void copyChunk(Worker worker, Snapshot snapshot, int table, List<Chunk> chunks, int chunk) {
        TablePlan plan = lane.plan().tables().get(table);
        RowFormat format = plan.guard().isNeeded()
                ? RowFormat.VALUES
                : lane.target().designer().copyFormat(plan.mapping());
        tracker(table).chunk(chunk, ChunkState.RUNNING);
        Meter meter = new Meter(plan, tracker(table));
        worker.rows()
                .load(
                        plan.mapping(),
                        format,
                        sink -> worker.reader(snapshot)
                                .read(
                                        plan.mapping().source(),
                                        chunks.get(chunk),
                                        format,
                                        (rows, count) -> meter.pass(rows, count, sink)));
        Map<String, String> done = lane.entries().chunk(table, chunk, new TableState.Amount(meter.rows, meter.bytes));
        // A lone chunk brings its plan along, which saves each small table a commit.
        worker.rows()
                .commit(chunks.size() == 1 ? Entries.both(done, lane.entries().plan(table, chunks)) : done);
        lane.tracker().charge(Bottleneck.TARGET, meter.clock);
        if (tracker(table).chunk(chunk, ChunkState.DONE)) {
            copied(table);
        }
    }

    private void copied(int table) {
        queueIndexes(table);
        if (uncopied.decrementAndGet() == 0) {
            lane.progress().reach(Phase.INDEXES);
            whenCopied.run();
        }
    }

    private void queueIndexes(int table) {
        TablePlan plan = lane.plan().tables().get(table);
        queue.add(INDEX, plan.size().bytes(), worker -> {
            List<List<Index>> groups = plan.mapping().adopted()
                    ? List.of()
                    : worker.schema().indexGroups(plan.mapping().target());
            AtomicInteger left = new AtomicInteger(groups.size());
            tracker(table).reach(groups.isEmpty() ? Stage.READY : Stage.INDEXING);
            groups.forEach(group -> queue.add(INDEX, plan.size().bytes(), builder -> {
                lane.pace().admit(0, lane.halt(), rows -> {});
                builder.schema().buildIndexes(plan.mapping().target(), group);
                if (left.decrementAndGet() == 0) {
                    tracker(table).reach(Stage.READY);
                }
            }));
        });
    }

    private TableTracker tracker(int table) {
        return lane.progress().tables().get(table);
    }

    /** Checks, paces and counts the batches of one chunk. */
    private final class Meter {
        private final TablePlan plan;
        private final TableTracker table;
        private long clock = System.nanoTime();
        private long rows;
        private long bytes;

        Meter(TablePlan plan, TableTracker table) {
            this.plan = plan;
            this.table = table;
        }

        void pass(Bytes batch, int count, RowSink sink) {
            clock = lane.tracker().charge(Bottleneck.SOURCE, clock);
            plan.guard().check(new Cursor(batch));
            lane.pace().admit(count, lane.halt(), admitted -> {
                table.copied(admitted, batch.length() * admitted / Math.max(count, 1));
                clock = lane.tracker().charge(Bottleneck.THROTTLE, clock);
            });
            rows += count;
            bytes += batch.length();
            sink.accept(batch, count);
            clock = lane.tracker().charge(Bottleneck.TARGET, clock);
        }
    }
}
