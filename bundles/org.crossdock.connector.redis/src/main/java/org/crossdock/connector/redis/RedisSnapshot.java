package org.crossdock.connector.redis;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.crossdock.spi.data.RowFormat;
import org.crossdock.spi.data.RowSink;
import org.crossdock.spi.source.Chunk;
import org.crossdock.spi.source.LoggedSnapshot;
import org.crossdock.spi.source.Scan;
import org.crossdock.spi.source.Snapshot;
import org.crossdock.spi.source.SnapshotReader;

/** The snapshot that a server sends its replica. It can be read while it comes, by any number of threads. */
final class RedisSnapshot extends KeyReader implements Snapshot {
    private static final int HEADER = -1;

    private final Link link;
    private final Reel file;
    private final int readers;
    private final Runnable closing;
    private final KeyPatterns patterns;

    /** Where each database begins, as far as that is known. They come in order, and one with no keys is left out. */
    private final ConcurrentSkipListMap<Integer, Long> starts = new ConcurrentSkipListMap<>(Map.of(HEADER, 0L));

    /** The databases that a thread reads or waits to read. It will find where the next begins, so no other need look. */
    private final List<Integer> claimed = new ArrayList<>();

    private interface KeyAction {
        void take(Rdb rdb, Value skipping) throws IOException;
    }

    RedisSnapshot(Link link, Reel file, int readers, Runnable closing) {
        this.link = link;
        this.file = file;
        this.readers = readers;
        this.closing = closing;
        patterns = new KeyPatterns(link.tuning().keys());
    }

    /** One that no stream follows. */
    static LoggedSnapshot take(Link link, int readers) {
        Replica replica = Replica.full(link, false);
        return new LoggedSnapshot(
                new RedisSnapshot(link, replica.snapshot, readers, replica::close), replica.start.position());
    }

    @Override
    public List<SnapshotReader> readers() {
        return Collections.nCopies(readers, this);
    }

    @Override
    public void read(Scan scan, Chunk chunk, RowFormat format, RowSink sink) {
        read(scan, patterns::takes, format, sink);
    }

    @Override
    public void lookUp(Scan scan, List<byte[]> keys, RowSink sink) {
        Set<ByteBuffer> wanted =
                keys.stream().map(KeyRow::keyOf).map(ByteBuffer::wrap).collect(Collectors.toSet());
        read(scan, key -> wanted.contains(ByteBuffer.wrap(key)), RowFormat.VALUES, sink);
    }

    private void read(Scan scan, Predicate<byte[]> wanted, RowFormat format, RowSink sink) {
        int database = Keyspace.database(scan.table().name());
        KeyBatch batch = new KeyBatch(link.tuning(), sink);
        claim(database);
        try {
            if (has(database)) {
                walk(database, (rdb, skipping) -> {
                    if (!wanted.test(rdb.key)) {
                        skipping.walk();
                    } else if (format == RowFormat.NATIVE) {
                        batch.addCommand(rdb, skipping);
                    } else {
                        batch.addRow(rdb);
                    }
                });
            }
        } finally {
            release(database);
        }
        batch.flush();
    }

    private boolean has(int database) {
        for (int earlier = claimBefore(database); earlier < database; earlier = claimBefore(database)) {
            try {
                walk(earlier, (rdb, skipping) -> skipping.walk());
            } finally {
                release(earlier);
            }
        }
        return starts.containsKey(database);
    }

    /** The last database whose start is known, which is the caller's to pass over if it comes before the wanted one. */
    private synchronized int claimBefore(int wanted) {
        int last = starts.lastKey();
        for (; last < wanted && claimed.contains(last); last = starts.lastKey()) {
            try {
                wait();
            } catch (InterruptedException e) {
                throw new CancellationException();
            }
        }
        if (last < wanted) {
            claim(last);
        }
        return last;
    }

    private synchronized void claim(int database) {
        claimed.add(database);
    }

    private synchronized void release(int database) {
        claimed.remove(Integer.valueOf(database));
        notifyAll();
    }

    private void walk(int database, KeyAction action) {
        long start = requireNonNull(starts.get(database));
        Rdb rdb = new Rdb(new Input(file.new Head(start)));
        Value skipping = new Value(rdb, false);
        try {
            if (database == HEADER) {
                rdb.header();
            }
            while (rdb.nextKey()) {
                action.take(rdb, skipping);
            }
        } catch (IOException e) {
            throw link.lost(e);
        }
        starts.put(rdb.following, start + rdb.in.position());
    }

    @Override
    public void close() {
        closing.run();
    }
}
