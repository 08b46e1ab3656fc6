package org.crossdock.connector.redis;

import java.io.IOException;
import java.util.List;
import org.crossdock.spi.source.ChangeFeed;
import org.crossdock.spi.source.ChangeSink;
import org.crossdock.spi.source.Position;
import org.crossdock.spi.source.Subscription;

/** Reads the commands that a replica has received. Each is a transaction, unless it is within MULTI. */
final class RedisFeed implements ChangeFeed {
    private static final int TRANSACTIONS_PER_READ = 100;

    private final Link link;
    private final Replica replica;
    private final Resends resends;
    private final Steps steps;
    private final Reel.Head head;
    private final Input in;
    private final long start;
    private int database;

    RedisFeed(Link link, Replica replica, Resends resends, Subscription subscription, Place after) {
        this.link = link;
        this.replica = replica;
        this.resends = resends;
        steps = new Steps(link, subscription);
        start = after.offset();
        database = after.database();
        head = replica.commands.new Head(start);
        in = new Input(head);
    }

    @Override
    public void read(ChangeSink sink) {
        try {
            if (!in.isBuffered() && !head.hasMore()) {
                commit(sink);
                return;
            }
            int count = 0;
            do {
                transaction(sink);
            } while (++count < TRANSACTIONS_PER_READ && in.isBuffered());
        } catch (IOException e) {
            throw link.lost(e);
        }
    }

    private void transaction(ChangeSink sink) throws IOException {
        long before = offset();
        List<byte[]> words = Resp.command(in);
        // Now that the source has gone on, nothing more can be read as of that offset.
        settle(before, sink);
        if (Resp.name(words.get(0)).equals("MULTI")) {
            for (words = Resp.command(in); !Resp.name(words.get(0)).equals("EXEC"); words = Resp.command(in)) {
                take(words, sink);
            }
        } else {
            take(words, sink);
        }
        commit(sink);
    }

    private void take(List<byte[]> words, ChangeSink sink) {
        String name = Resp.name(words.get(0));
        if (name.equals("SELECT")) {
            database = Steps.number(words.get(1));
        } else {
            steps.translate(name, words, database, sink);
        }
    }

    /** The stream has no times. The engine finds the lag by watching where it ends. */
    private void commit(ChangeSink sink) {
        settle(offset(), sink);
        sink.commit(new Place(replica.start.history(), offset(), database).position(), 0);
    }

    private void settle(long offset, ChangeSink sink) {
        for (LiveReader.Found found : resends.takeAt(offset)) {
            steps.settle(found, sink);
        }
    }

    private long offset() {
        return start + in.position();
    }

    @Override
    public void acknowledge(Position position) {
        replica.commands.release(Place.offsetOf(position));
    }

    @Override
    public void close() {
        head.close();
    }
}
