package org.crossdock.connector.redis;

import java.util.List;
import org.crossdock.spi.target.Lease;

/** A writer's transactions, which the server runs only while the lease holds. One may be on its way while the next is made. */
final class Transactions implements AutoCloseable {
    final Wire wire;
    private final Link link;
    private final Meta meta;
    private final String stamp;

    Transactions(Link link, Wire wire, Lease lease) {
        this.link = link;
        this.wire = wire;
        meta = new Meta(lease.task());
        stamp = Meta.stamp(lease);
        watch();
    }

    /** Any later change of the lease touches the alarm, so the answer need not be fresh when it is read. */
    private void watch() {
        wire.queue("SELECT", 0);
        wire.queue("WATCH", meta.alarm());
        wire.queue("HGET", Meta.HASH, meta.leaseField());
        wire.flush();
    }

    /** In database 0, once the outcome of the last is known. */
    void begin() {
        link.checked(wire.next());
        link.checked(wire.next());
        if (!link.checked(wire.next()).text().equals(stamp)) {
            throw Lease.lost(meta.task());
        }
        wire.queue("MULTI");
    }

    void send() {
        wire.queue("EXEC");
        watch();
    }

    /** The answers to the commands of the one that was sent. Redis takes nothing back, so some may be errors. */
    List<Reply> outcome() {
        while (true) {
            // A command that is refused as it is queued dooms them all.
            Reply reply = link.checked(wire.next());
            if (reply.kind() == Reply.Kind.NIL) {
                throw Lease.lost(meta.task());
            } else if (reply.kind() == Reply.Kind.LIST) {
                return reply.items();
            }
        }
    }

    @Override
    public void close() {
        wire.close();
    }
}
