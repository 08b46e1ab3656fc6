package org.crossdock.engine.copy;

import java.util.List;
import org.crossdock.engine.plan.TablePlan;
import org.crossdock.spi.schema.TableSummary;
import org.crossdock.task.CopyOptions;
import org.crossdock.task.Task;

/** Works out how many rows go into a chunk, and how many workers they keep busy. */
public record ChunkSizes(CopyOptions options, int mostWorkers) {
    private static final long SMALLEST_BYTES = 8L << 20;
    private static final long LARGEST_BYTES = 128L << 20;
    private static final int GUESSED_ROW_BYTES = 128;

    /** A worker holds a batch as read, decoded and encoded, some of it as hex or with room to grow. */
    private static final int COPIES_OF_A_ROW = 12;

    /** Where the target shares this machine, more workers than keep its cores busy only take turns. */
    public static ChunkSizes of(Task task) {
        int wanted = task.copy().workers();
        boolean sharesCores = !task.target().isRemote();
        return new ChunkSizes(
                task.copy(),
                sharesCores && wanted == CopyOptions.DEFAULT.workers()
                        ? Math.min(wanted, Runtime.getRuntime().availableProcessors() + 1)
                        : wanted);
    }

    /** For so many machines. */
    ChunkSizes times(int machines) {
        return new ChunkSizes(options, mostWorkers * machines);
    }

    public long rows(TableSummary size) {
        CopyOptions.Chunking wanted = options.chunking();
        long rowBytes = rowBytes(size);
        if (wanted.count().isPresent()) {
            long rows = estimatedRows(size);
            return Math.max(
                    1, (rows + wanted.count().getAsLong() - 1) / wanted.count().getAsLong());
        }
        long bytes = wanted.megabytes().isPresent()
                ? wanted.megabytes().getAsLong() << 20
                : Math.max(SMALLEST_BYTES, Math.min(LARGEST_BYTES, size.bytes() / (mostWorkers * 2L)));
        return wanted.rows().orElse(Math.max(1, bytes / rowBytes));
    }

    /** About how many chunks a table that can be cut will have. */
    public long chunks(TableSummary size) {
        return Math.max(1, (estimatedRows(size) + rows(size) - 1) / rows(size));
    }

    /** A table that was never analysed has a size, but no count. */
    static long estimatedRows(TableSummary size) {
        return size.rows() == 0 ? size.bytes() / GUESSED_ROW_BYTES : size.rows();
    }

    private static long rowBytes(TableSummary size) {
        return size.rows() == 0 ? GUESSED_ROW_BYTES : Math.max(32, size.bytes() / size.rows());
    }

    /** No more than the work can keep busy, since each costs connections, and no more than the heap has room for. */
    public int workers(List<TablePlan> tables) {
        long chunks = tables.stream()
                .mapToLong(table -> 1 + table.size().bytes() / SMALLEST_BYTES)
                .sum();

        long fitting = Math.max(
                1,
                Runtime.getRuntime().maxMemory()
                        / (COPIES_OF_A_ROW * (widestRow(tables) + (options.batchKilobytes() << 10))));
        return (int) Math.min(
                Math.min(mostWorkers, fitting),
                options.chunking().equals(CopyOptions.DEFAULT.chunking()) ? chunks : Long.MAX_VALUE);
    }

    /** The bytes of an average row, in the table where that is largest. */
    public static long widestRow(List<TablePlan> tables) {
        return tables.stream()
                .map(TablePlan::size)
                .filter(size -> size.rows() > 0)
                .mapToLong(size -> size.bytes() / size.rows())
                .max()
                .orElse(0);
    }
}
