package org.crossdock.connector.postgres;

import static org.crossdock.connector.postgres.PgDialect.SQL;

import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.crossdock.connector.jdbc.Background;
import org.crossdock.connector.jdbc.Session;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Futures;
import org.crossdock.spi.Problem;
import org.crossdock.spi.data.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * A backlog, read by SQL in windows of the log. That costs the source a quarter of what its WAL sender does, which makes two system
 * calls for each change. Reading moves a slot, so each window is read from a temporary copy of the one before it. The server decodes
 * the next window while this one is handed over.
 */
final class WalWindows implements AutoCloseable {
    private static final long SMALLEST = 16L << 20;
    private static final long USUAL = 128L << 20;

    /** The server puts a window into a temporary file. This bounds that, also for a transaction that began long before. */
    private static final long FURTHEST_FROM_RESTART = 1L << 30;

    /** Before its fixes, advancing a slot could let vacuum remove catalog rows that it still needed. One slot is left for snapshots. */
    private static final String POSSIBLE = """
            NOT %s
            AND (SELECT count(*) + 3 <= current_setting('max_replication_slots')::int FROM pg_replication_slots)
            AND pg_current_wal_flush_lsn() - %s >= %d""";

    private static final int ROW_HEADER_BYTES = Short.BYTES + Integer.BYTES;

    private final PgLink link;
    private final Tapping tapping;
    private final Set<Session> sessions = ConcurrentHashMap.newKeySet();
    private final Bytes row = new Bytes();

    private CompletableFuture<Optional<Window>> next;
    private @Nullable Window current;

    /** Kept until the next has copied its slot. */
    private @Nullable Window previous;

    private volatile boolean closed;

    /** One that the server has decoded, with its first row. */
    private record Window(Session session, String slot, CopyRows rows, byte[] first) {}

    private WalWindows(PgLink link, Tapping tapping) {
        this.link = link;
        this.tapping = tapping;
        next = decodeAfter(tapping.slot());
    }

    /** Empty unless the log has gone far past the acknowledged position. */
    static Optional<WalWindows> open(PgLink link, Tapping tapping) {
        boolean possible = link.control.test("SELECT "
                + POSSIBLE.formatted(
                        PgChangeLog.LACKS_DECODING_FIXES,
                        literal(tapping.acknowledged().getAsLong()),
                        SMALLEST));
        return possible ? Optional.of(new WalWindows(link, tapping)) : Optional.empty();
    }

    /** Returns false once the backlog is read, or the server will not give more of it in this way. */
    boolean read(Tapping.Listener listener) {
        Window window = current;
        if (window == null) {
            Optional<Window> begun = Futures.outcome(next);
            begun.ifPresent(first -> begin(first, listener));
            return begun.isPresent();
        }
        row.clear();
        if (window.session().call(connection -> window.rows().appendNext(row))) {
            pass(row.array(), 0, row.length(), listener);
        } else {
            end(window, listener);
        }
        return true;
    }

    private void begin(Window window, Tapping.Listener listener) {
        Optional.ofNullable(previous).ifPresent(this::drop);
        current = window;
        next = decodeAfter(window.slot());
        pass(window.first(), PgBinary.COPY_HEADER.length, window.first().length, listener);
    }

    private static void pass(byte[] row, int from, int to, Tapping.Listener listener) {
        if (to - from > PgBinary.COPY_TRAILER.length) {
            listener.message(ByteBuffer.wrap(row, from + ROW_HEADER_BYTES, to - from - ROW_HEADER_BYTES));
        }
    }

    private void end(Window window, Tapping.Listener listener) {
        current = null;
        previous = window;
        listener.sentUpTo(
                Lsn.parse(window.session().text("SELECT confirmed_flush_lsn " + PgChangeLog.slot(window.slot()))),
                false);
    }

    /** The server drops a closed session's slot only a moment later. */
    private void drop(Window window) {
        window.session().execute("SELECT pg_drop_replication_slot(" + SQL.literal(window.slot()) + ")");
        sessions.remove(window.session());
        window.session().close();
    }

    private CompletableFuture<Optional<Window>> decodeAfter(String slot) {
        return Background.start("window", () -> {
            Session session = link.open();
            sessions.add(session);
            if (closed) {
                session.close();
            }
            try {
                return decodeAfter(slot, Tapping.prepare(session));
            } catch (CrossdockException failure) {
                if (failure.is(Problem.Code.CONNECTION)) {
                    throw failure;
                }
                // Such as no room for the temporary file. The WAL sender needs none, and tells of any fault in the log.
                return Optional.empty();
            }
        });
    }

    private Optional<Window> decodeAfter(String earlier, Session session) {
        String slot = "crossdock_" + UUID.randomUUID().toString().replace("-", "");
        // A slot's restart point moves only when the log is read again up to where it stands.
        advance(session, tapping.slot(), literal(tapping.acknowledged().getAsLong()));
        advance(session, tapping.slot(), "confirmed_flush_lsn");
        session.execute("SELECT pg_copy_logical_replication_slot(" + SQL.literal(earlier) + ", " + SQL.literal(slot)
                + ", true)");
        advance(session, slot, "confirmed_flush_lsn");
        return session.query(
                        found -> end(
                                Lsn.parse(found.getString(1)),
                                Lsn.parse(found.getString(2)),
                                Lsn.parse(found.getString(3))),
                        "SELECT restart_lsn, confirmed_flush_lsn, pg_current_wal_flush_lsn() " + PgChangeLog.slot(slot))
                .get(0)
                .map(end -> session.call(connection -> {
                    CopyRows rows = new CopyRows(
                            connection,
                            "COPY (SELECT data FROM pg_logical_slot_get_binary_changes(" + SQL.literal(slot) + ", "
                                    + literal(end) + ", NULL, 'proto_version', '1', 'publication_names', "
                                    + tapping.publicationNames() + ")) TO STDOUT (FORMAT binary)");
                    Bytes first = new Bytes();
                    rows.appendNext(first);
                    return new Window(session, slot, rows, first.toArray());
                }));
    }

    /** A rest too small for a window goes with the one before it. */
    private static Optional<Long> end(long restart, long start, long flushed) {
        long end =
                Math.min(flushed - start < USUAL + SMALLEST ? flushed : start + USUAL, restart + FURTHEST_FROM_RESTART);
        return end - start < SMALLEST ? Optional.empty() : Optional.of(end);
    }

    private static void advance(Session session, String slot, String position) {
        session.execute("SELECT pg_replication_slot_advance(slot_name, greatest(confirmed_flush_lsn, " + position
                + ")) " + PgChangeLog.slot(slot));
    }

    private static String literal(long lsn) {
        return "'" + Lsn.text(lsn) + "'::pg_lsn";
    }

    @Override
    public void close() {
        closed = true;
        sessions.forEach(Session::close);
    }
}
