package org.crossdock.connector.redis;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.crossdock.spi.data.RowFormat;
import org.crossdock.spi.data.RowSink;
import org.crossdock.spi.source.Chunk;
import org.crossdock.spi.source.Fingerprint;
import org.crossdock.spi.source.Scan;
import org.crossdock.spi.source.SnapshotReader;

/** A database is read in one piece, since a snapshot has its keys in no order. */
abstract class KeyReader implements SnapshotReader {
    @Override
    public final List<Chunk> split(Scan scan, long estimatedRows, long chunkRows) {
        return List.of(Chunk.WHOLE);
    }

    @Override
    public final List<Chunk> splitStart(Scan scan, long estimatedRows, long chunkRows, int mostCuts) {
        return List.of(Chunk.WHOLE);
    }

    @Override
    public final void readStart(Scan scan, Chunk chunk, long mostRows, RowFormat format, RowSink sink) {
        throw new UnsupportedOperationException("Only a rehearsal samples");
    }

    @Override
    public final long count(Scan scan) {
        AtomicLong keys = new AtomicLong();
        read(scan, Chunk.WHOLE, RowFormat.NATIVE, (batch, count) -> keys.addAndGet(count));
        return keys.get();
    }

    @Override
    public final Optional<Fingerprint> fingerprint(Scan scan, Chunk chunk) {
        return Optional.empty();
    }
}
