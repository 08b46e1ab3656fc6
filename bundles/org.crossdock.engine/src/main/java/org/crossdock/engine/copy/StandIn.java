package org.crossdock.engine.copy;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.crossdock.engine.plan.TablePlan;
import org.crossdock.engine.stream.Fold;
import org.crossdock.engine.track.Halt;
import org.crossdock.engine.track.Pace;
import org.crossdock.spi.data.Cursor;
import org.crossdock.spi.data.RowFormat;
import org.crossdock.spi.data.Rows;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableSummary;
import org.crossdock.spi.source.Chunk;
import org.crossdock.spi.source.SnapshotReader;
import org.crossdock.spi.target.RowWriter;
import org.crossdock.spi.target.TableDesigner;
import org.crossdock.spi.target.TableMapping;

/** A scratch table, and the rows that a rehearsal copies into it. Several workers fill it at once. */
final class StandIn {
    /** A chunk is cut off at this many times its planned rows, since estimates can be far out. */
    private static final int SLACK = 2;

    private static final int MOST_CHANGES = 10_000;
    private static final int MOST_CHANGE_BYTES = 8 << 20;

    private final TablePlan plan;
    private final Loading loading;
    private final ChunkSizes sizes;
    private final double share;
    private final AtomicLong rows = new AtomicLong();
    private final AtomicInteger unloaded = new AtomicInteger();
    private volatile List<Chunk> chunks = List.of();
    private volatile long mostRows;

    /** The share of the table's chunks that were taken; 0 if that says nothing of the share of its rows. */
    private volatile double shareOfChunks;

    StandIn(TablePlan real, Table scratch, double share, ChunkSizes sizes, TableDesigner designer) {
        TableMapping mapping = new TableMapping(
                real.mapping().source(), scratch, real.mapping().adopted());
        plan = real.with(mapping, scratch);
        loading = new Loading(plan, sizes.options(), designer);
        this.sizes = sizes;
        this.share = share;
    }

    Table table() {
        return plan.mapping().target();
    }

    TableSummary size() {
        return plan.size();
    }

    /** As many chunks as the real copy would have at work at once, spread over the table where that is cheap. */
    List<Chunk> cut(SnapshotReader reader) {
        long estimate = Math.max(1, ChunkSizes.estimatedRows(size()));
        int wanted = (int) Math.min(sizes.chunks(size()), sizes.mostWorkers());
        long chunkRows = Math.max(1, (long) Math.ceil(estimate * share / wanted));
        List<Chunk> all = share == 1 && wanted == 1
                ? List.of(Chunk.WHOLE)
                : loading.byPlace(reader, chunkRows)
                        .orElseGet(() -> reader.splitStart(plan.scan(), size().rows(), chunkRows, wanted));
        int count = Math.min(wanted, all.size());
        chunks = IntStream.range(0, count)
                .mapToObj(i -> all.get((int) ((long) i * all.size() / count)))
                .toList();
        // One chunk more than was wanted may be all the rest.
        shareOfChunks = all.size() == wanted + 1 ? 0 : (double) count / all.size();
        mostRows = share == 1
                ? SLACK * estimate + MOST_CHANGES
                : (count == all.size() ? 1 : SLACK) * chunkRows * wanted / count;
        unloaded.set(count);
        return chunks;
    }

    /** Returns whether it was the last chunk. */
    boolean load(Chunk chunk, SnapshotReader reader, RowWriter writer, Pace pace, Halt halt) {
        AtomicLong read = new AtomicLong();
        loading.write(
                writer,
                sink -> reader.readStart(
                        plan.scan(),
                        chunk,
                        mostRows,
                        loading.format(),
                        plan.values().into((batch, count) -> {
                            plan.guard().check(new Cursor(batch));
                            pace.admit(count, batch.length(), halt, read::addAndGet);
                            sink.accept(batch, count);
                        })));
        writer.commit(Map.of());
        rows.addAndGet(read.get());
        if (read.get() == mostRows) {
            shareOfChunks = 0;
        }
        return unloaded.decrementAndGet() == 0;
    }

    /** The real copy counts a table that it has cut. */
    void count(RowWriter writer) {
        if (chunks.size() > 1) {
            writer.count(plan.mapping());
            writer.commit(Map.of());
        }
    }

    long rows() {
        return rows.get();
    }

    /** The share of the table that was copied. */
    double copiedShare() {
        return shareOfChunks > 0
                ? shareOfChunks
                : Math.min(1, rows() / Math.max(1.0, ChunkSizes.estimatedRows(size())));
    }

    /** Whether the table has more rows than its statistics say, by an unknown number. */
    boolean isUnderestimated() {
        return shareOfChunks == 0 && share == 1 && rows() >= mostRows;
    }

    /** Deletes some of the loaded rows and inserts them again, as a stream would. Returns the changes each second. */
    double applyRate(SnapshotReader reader, RowWriter writer) {
        List<byte[]> some = new ArrayList<>();
        long fitting = Math.max(1, (long) MOST_CHANGE_BYTES * size().rows() / Math.max(1, size().bytes()));
        reader.readStart(
                plan.scan(),
                chunks.get(0),
                Math.min(Math.min(MOST_CHANGES, fitting), mostRows),
                RowFormat.VALUES,
                plan.values().into((batch, count) -> some.addAll(Rows.split(batch, count, plan.width()))));
        Fold fold = Fold.of(plan.mapping(), true);
        long began = System.nanoTime();
        for (Consumer<byte[]> change : List.<Consumer<byte[]>>of(fold::delete, fold::insert)) {
            some.forEach(change);
            fold.drain(write -> writer.apply(plan.mapping(), write));
            writer.commit(Map.of());
        }
        return 2e9 * some.size() / (System.nanoTime() - began);
    }
}
