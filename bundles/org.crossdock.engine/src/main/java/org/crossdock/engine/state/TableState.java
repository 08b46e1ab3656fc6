package org.crossdock.engine.state;

import java.util.List;
import java.util.Map;
import org.crossdock.engine.progress.ChangeCounts;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.Index;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.schema.TableSummary;
import org.crossdock.spi.source.Chunk;

/**
 * What is stored about one table.
 *
 * @param shape the source's columns and key when the task began
 * @param setAside the indexes of an adopted table that are dropped for the load
 * @param stale whether the target's rows must go before the table is copied
 * @param chunks none until the table has been split
 * @param copied by the number of the chunk
 */
public record TableState(
        TableSummary source,
        TableName target,
        boolean adopted,
        Owner owner,
        String shape,
        List<Index> setAside,
        boolean stale,
        List<Chunk> chunks,
        Map<Integer, Amount> copied,
        ChangeCounts changes) {
    public record Amount(long rows, long bytes) {}

    /** Whose rows the target table holds. */
    public enum Owner {
        OURS,
        /** Also some from before the task, which must never be lost to emptying it. */
        SHARED
    }

    public boolean isCopied() {
        return !chunks.isEmpty() && copied.size() == chunks.size();
    }

    /** Fails unless the table may be emptied. */
    public void requireOurs() {
        if (owner == Owner.SHARED) {
            throw new Problem(
                            Problem.Code.STATE_MISMATCH,
                            target.toString(),
                            "It would have to be emptied to follow the source, but it also holds rows from before the task.",
                            "Take the task's rows out of it by hand, reset the task and run it again.")
                    .exception();
        }
    }
}
