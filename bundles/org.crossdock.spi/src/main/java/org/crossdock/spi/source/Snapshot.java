package org.crossdock.spi.source;

import java.util.List;
import org.crossdock.spi.schema.Table;

/** Readers that all see the same state of the source. */
public interface Snapshot extends AutoCloseable {
    /** Each is for one thread at a time. */
    List<SnapshotReader> readers();

    /** Whether the server let the snapshot go while the table was read, and the table may have been written since it was taken. */
    default boolean sawLaterWrites(Table table) {
        return false;
    }

    @Override
    void close();
}
