package org.crossdock.connector.jdbc;

import org.crossdock.spi.Tuning;
import org.crossdock.spi.data.Bytes;
import org.crossdock.spi.data.RowSink;

/** Gathers rows into batches for a sink. */
public final class Batcher {
    private final Bytes rows;
    private final RowSink sink;
    private final int batchBytes;
    private int count;

    /** The buffer is the caller's, so that one serves many chunks. */
    public Batcher(Bytes rows, Tuning tuning, RowSink sink) {
        batchBytes = tuning.batchBytes();
        this.rows = rows;
        this.sink = sink;
        rows.clear();
    }

    /** Call after each row written to the buffer. */
    public void endRow() {
        count++;
        if (rows.length() >= batchBytes) {
            flush();
        }
    }

    public void flush() {
        if (count > 0) {
            sink.accept(rows, count);
            rows.clear();
            count = 0;
        }
    }
}
