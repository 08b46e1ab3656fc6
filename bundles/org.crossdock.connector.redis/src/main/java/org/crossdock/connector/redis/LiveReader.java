package org.crossdock.connector.redis;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.crossdock.spi.data.RowFormat;
import org.crossdock.spi.data.RowSink;
import org.crossdock.spi.source.Chunk;
import org.crossdock.spi.source.Scan;
import org.crossdock.spi.source.Snapshot;
import org.crossdock.spi.source.SnapshotReader;

/** Reads keys as they are now. Only to read a whole database does it have the server make a snapshot. */
final class LiveReader extends KeyReader implements Snapshot {
    private static final long MOST_BYTES = 16 << 20;

    private final Link link;
    private Optional<Snapshot> whole = Optional.empty();

    record Wanted(int database, byte[] key) {}

    /**
     * A key as it was found.
     *
     * @param payload empty if there is no such key
     */
    record Found(int database, byte[] key, long expiry, byte[] payload) {}

    /** Keys as they were at one offset of the server's stream. */
    record Moment(long offset, List<Found> keys) {}

    LiveReader(Link link) {
        this.link = link;
    }

    /** The first of the keys: at least one, and as many as fit in memory. */
    Moment readFirst(List<Wanted> keys) {
        List<Wanted> some = fitting(keys);
        List<List<?>> commands = new ArrayList<>(List.of(List.of("MULTI"), List.of("INFO", "replication")));
        for (Wanted wanted : some) {
            commands.add(List.of("SELECT", wanted.database()));
            commands.add(List.of("PEXPIRETIME", wanted.key()));
            commands.add(List.of("DUMP", wanted.key()));
        }
        commands.add(List.of("EXEC"));
        Iterator<Reply> replies = link.control.pipeline(commands).get(commands.size() - 1).items().stream()
                .map(link::checked)
                .iterator();
        long offset = Place.offsetOf(Place.end(replies.next().fields()));
        List<Found> found = new ArrayList<>();
        for (Wanted wanted : some) {
            replies.next();
            found.add(new Found(
                    wanted.database(),
                    wanted.key(),
                    Math.max(0, replies.next().number()),
                    replies.next().bytes()));
        }
        return new Moment(offset, found);
    }

    private List<Wanted> fitting(List<Wanted> keys) {
        List<Reply> sizes = link.control.pipeline(keys.stream()
                .flatMap(wanted -> Stream.<List<?>>of(
                        List.of("SELECT", wanted.database()), List.of("MEMORY", "USAGE", wanted.key())))
                .toList());
        int count = 0;
        for (long bytes = 0; count < keys.size() && bytes < MOST_BYTES; count++) {
            bytes += sizes.get(2 * count + 1).number();
        }
        return keys.subList(0, count);
    }

    @Override
    public void lookUp(Scan scan, List<byte[]> keys, RowSink sink) {
        int database = Keyspace.database(scan.table().name());
        List<Wanted> left = keys.stream()
                .map(key -> new Wanted(database, KeyRow.keyOf(key)))
                .toList();
        KeyBatch batch = new KeyBatch(link.tuning(), sink);
        while (!left.isEmpty()) {
            List<Found> some = readFirst(left).keys();
            for (Found found : some) {
                try {
                    if (found.payload().length > 0) {
                        batch.addRow(Payload.open(found.key(), found.expiry(), found.payload()));
                    }
                } catch (IOException e) {
                    throw Rdb.unreadable("The value of " + KeyRow.shown(found.key()) + " ends too soon")
                            .exception(e);
                }
            }
            left = left.subList(some.size(), left.size());
        }
        batch.flush();
    }

    @Override
    public void read(Scan scan, Chunk chunk, RowFormat format, RowSink sink) {
        whole = whole.or(() -> Optional.of(RedisSnapshot.take(link, 1).snapshot()));
        whole.orElseThrow().readers().get(0).read(scan, chunk, format, sink);
    }

    @Override
    public List<SnapshotReader> readers() {
        return List.of(this);
    }

    @Override
    public void close() {
        whole.ifPresent(Snapshot::close);
    }
}
