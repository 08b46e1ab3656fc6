package org.crossdock.engine.state;

import java.util.List;
import java.util.Map;
import org.crossdock.engine.progress.ChangeCounts;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.schema.TableSummary;
import org.crossdock.spi.source.Chunk;

/**
 * What is stored about one table.
 *
 * @param shape the source's columns and key when the task began
 * @param stale whether the target's rows must go before the table is copied again
 * @param chunks none until the table has been split
 * @param copied by the number of the chunk
 */
public record TableState(
        TableSummary source,
        TableName target,
        boolean adopted,
        String shape,
        boolean stale,
        List<Chunk> chunks,
        Map<Integer, Amount> copied,
        ChangeCounts changes) {
    public record Amount(long rows, long bytes) {}

    public static TableState fresh(TableSummary source, TableName target, boolean adopted, String shape) {
        return new TableState(source, target, adopted, shape, false, List.of(), Map.of(), ChangeCounts.NONE);
    }

    public boolean isCopied() {
        return !chunks.isEmpty() && copied.size() == chunks.size();
    }
}
