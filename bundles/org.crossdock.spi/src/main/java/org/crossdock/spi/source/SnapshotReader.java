package org.crossdock.spi.source;

import java.util.List;
import org.crossdock.spi.data.RowFormat;
import org.crossdock.spi.data.RowSink;
import org.crossdock.spi.schema.Table;

/** Reads tables as a snapshot sees them. */
public interface SnapshotReader {
    /**
     * Cuts a table into chunks that between them hold every row once. If the table has a key, a row that does not
     * change is in the same chunk in any later snapshot.
     */
    List<Chunk> split(Scan scan, long estimatedRows, long chunkRows);

    void read(Scan scan, Chunk chunk, RowFormat format, RowSink sink);

    /** Reads the rows that have the given keys, as {@link RowFormat#VALUES}. */
    void lookUp(Table table, List<byte[]> keys, RowSink sink);

    long count(Scan scan);
}
