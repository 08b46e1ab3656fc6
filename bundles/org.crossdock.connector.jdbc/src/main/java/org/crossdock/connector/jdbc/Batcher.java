package org.crossdock.connector.jdbc;

import org.crossdock.spi.data.Bytes;
import org.crossdock.spi.data.RowSink;

/** Gathers rows into batches for a sink. */
public final class Batcher {
    private final Bytes rows;
    private final RowSink sink;
    private int count;

    /** The buffer is the caller's, so that one serves many chunks. */
    public Batcher(Bytes rows, RowSink sink) {
        this.rows = rows;
        this.sink = sink;
        rows.truncate(0);
    }

    /** Call after each row written to the buffer. */
    public void endRow() {
        count++;
        if (rows.length() >= RowSink.BATCH_BYTES) {
            flush();
        }
    }

    public void flush() {
        if (count > 0) {
            sink.accept(rows, count);
            rows.truncate(0);
            count = 0;
        }
    }
}
