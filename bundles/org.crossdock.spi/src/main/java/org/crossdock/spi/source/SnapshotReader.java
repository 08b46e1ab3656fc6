package org.crossdock.spi.source;

import java.util.List;
import org.crossdock.spi.data.RowFormat;
import org.crossdock.spi.data.RowSink;
import org.crossdock.spi.schema.Table;

/** Reads tables as a snapshot sees them. */
public interface SnapshotReader {
    /**
     * Cuts a table into chunks that between them hold every row once. Those of a table with a key do so in any later
     * snapshot too.
     */
    List<Chunk> split(Table table, long estimatedRows, long chunkRows);

    void read(Table table, Chunk chunk, RowFormat format, RowSink sink);

    /** Reads the rows that have the given keys, as {@link RowFormat#VALUES}. */
    void lookUp(Table table, List<byte[]> keys, RowSink sink);
}
