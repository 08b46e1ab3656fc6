package org.crossdock.spi.source;

import java.util.List;

/** Readers that all see the same state of the source. */
public interface Snapshot extends AutoCloseable {
    /** Each is for one thread at a time. */
    List<SnapshotReader> readers();

    @Override
    void close();
}
