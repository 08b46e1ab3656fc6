package org.crossdock.spi.data;

/** Takes the rows of a chunk, batch by batch. */
@FunctionalInterface
public interface RowSink {

    /** The reader reuses the batch after this returns. */
    void accept(Bytes rows, int count);
}
