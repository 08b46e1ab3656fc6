package org.crossdock.connector.postgres;

import static org.crossdock.connector.postgres.PgDialect.SQL;

import java.io.EOFException;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import org.crossdock.connector.jdbc.Background;
import org.crossdock.connector.jdbc.Session;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.data.Bytes;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyDual;

/**
 * The replication protocol. The driver's own stream hides keepalives, which tell how far a quiet log has come. A request
 * for one is always under way, so a read never blocks for long, and silence means a dead connection.
 */
final class WalSender implements AutoCloseable {
    private static final int DATA_HEADER_BYTES = 25;
    private static final long PING_INTERVAL = Duration.ofMillis(20).toNanos();
    private static final long BUSY_PING_INTERVAL = Duration.ofMillis(250).toNanos();
    private static final long TENDING = Duration.ofSeconds(2).toNanos();

    private final Session session;
    private final CopyDual copy;
    private final LongSupplier acknowledged;

    private volatile boolean closed;
    private long lastPing = System.nanoTime() - BUSY_PING_INTERVAL;
    private boolean answered = true;

    WalSender(PgLink link, Tapping tapping, long from) {
        acknowledged = tapping.acknowledged();
        session = Tapping.prepare(link.openReplication());
        copy = session.call(connection -> connection
                .unwrap(PGConnection.class)
                .getCopyAPI()
                .copyDual("START_REPLICATION SLOT " + SQL.quote(tapping.slot()) + " LOGICAL " + Lsn.text(from)
                        + " (proto_version '1', publication_names " + tapping.publicationNames() + ")"));
        Background.run("slot", this::tend);
    }

    /** Goes on acknowledging while a pause or a slow target holds up the reads. */
    private void tend() {
        try {
            for (LockSupport.parkNanos(TENDING); !closed; LockSupport.parkNanos(TENDING)) {
                session.call(connection -> sendStatus(false));
            }
        } catch (CrossdockException lost) {
            // The next read meets the same failure.
        }
    }

    void read(Tapping.Listener listener) {
        ByteBuffer message = ByteBuffer.wrap(session.call(connection -> receive()));
        if (message.get() == 'w') {
            listener.message(message.position(DATA_HEADER_BYTES));
        } else {
            answered = true;
            listener.sentUpTo(message.getLong(), true);
        }
    }

    /** Keepalives also come unasked, so the next request waits until all that has come is read. */
    private byte[] receive() throws SQLException, EOFException {
        byte[] next = copy.readFromCopy(false);
        if (answered && (next == null || System.nanoTime() - lastPing > BUSY_PING_INTERVAL)) {
            LockSupport.parkNanos(lastPing + PING_INTERVAL - System.nanoTime());
            sendStatus(true);
            lastPing = System.nanoTime();
            answered = false;
        }
        next = next == null ? copy.readFromCopy() : next;
        if (next == null) {
            throw new EOFException("the server ended the stream");
        }
        return next;
    }

    /** Tells the server what it may discard, and returns that. */
    private long sendStatus(boolean wantsKeepalive) throws SQLException {
        long flushed = acknowledged.getAsLong();
        byte[] status = new Bytes()
                .put('r')
                .putLong(flushed)
                .putLong(flushed)
                .putLong(flushed)
                .putLong(0)
                .put(wantsKeepalive ? 1 : 0)
                .toArray();
        copy.writeToCopy(status, 0, status.length);
        copy.flushCopy();
        return flushed;
    }

    @Override
    public void close() {
        closed = true;
        session.close();
    }
}
