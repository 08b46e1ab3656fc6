package org.crossdock.spi.data;

/** Takes the rows of a chunk, batch by batch. */
@FunctionalInterface
public interface RowSink {
    /** A reader hands a batch over once it has this many bytes. */
    int BATCH_BYTES = 1 << 20;

    /** The reader reuses the batch after this returns. */
    void accept(Bytes rows, int count);
}
