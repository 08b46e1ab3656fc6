package org.crossdock.spi.source;

import java.util.List;
import java.util.Optional;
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

    /**
     * Cuts a table by where its rows are stored, if they lie so far from the order of the key that ranges of it would jump all over the table.
     */
    default Optional<List<Chunk>> splitIfScattered(Scan scan, long estimatedRows, long chunkRows) {
        return Optional.empty();
    }

    /**
     * Whether the rows are still in the chunks that an earlier snapshot had them in, as far as the chunks go by where rows are stored.
     *
     * @param exceptChanged whether rows that were written since may have moved, because they will be copied again
     */
    default boolean keepsPlaces(Table table, List<Chunk> chunks, boolean exceptChanged) {
        return true;
    }

    /** Like {@link #split}, but where each cut takes a pass over its rows it stops after so many, and the last chunk holds the rest. */
    List<Chunk> splitStart(Scan scan, long estimatedRows, long chunkRows, int mostCuts);

    void read(Scan scan, Chunk chunk, RowFormat format, RowSink sink);

    /** Reads no more than so many of the chunk's rows. */
    void readStart(Scan scan, Chunk chunk, long mostRows, RowFormat format, RowSink sink);

    /** Reads the rows that have the given keys, as {@link RowFormat#VALUES}. */
    void lookUp(Scan scan, List<byte[]> keys, RowSink sink);

    default void lookUp(Table table, List<byte[]> keys, RowSink sink) {
        lookUp(Scan.of(table), keys, sink);
    }

    long count(Scan scan);

    /** Worked out by the server, so that no row travels. Empty if it cannot. */
    Optional<Fingerprint> fingerprint(Scan scan, Chunk chunk);
}
