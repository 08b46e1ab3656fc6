package org.crossdock.connector.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;

/** A mark on sessions, by which another process of the same user finds and ends them once their own has frozen or been cut off. */
public record Badge(Badges sql, long id) {
    /** A session that was told to end can do nothing more, though its rollback may take longer. */
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private static final Duration GLANCE = Duration.ofMillis(10);

    /** @param changesSchema whether it is at a statement that is better waited for than begun again, such as an index build */
    record Wearer(long id, Duration idle, boolean changesSchema) {}

    public Badge(Badges sql, String name) {
        this(sql, idOf(name));
    }

    static long idOf(String name) {
        return UUID.nameUUIDFromBytes((SqlStateStore.SCHEMA + "/" + name).getBytes(UTF_8))
                        .getMostSignificantBits()
                >>> 1;
    }

    /** Ends the sessions that wear it, and pins it on this one and on all that are opened from now on. */
    public void takeOver(Sessions sessions, Session control) {
        wear(sessions, control);
        endAll(control);
    }

    /** Pins it on this session and on all that are opened from now on. */
    public void wear(Sessions sessions, Session control) {
        pin(control);
        sessions.onOpen(this::pin);
    }

    /**
     * Likewise, and no session opens once the given one has been ended. So a process that wakes after the badge was taken from
     * it has no way back to the server but a new login.
     */
    void wearAnchored(Sessions sessions, Session control) {
        long anchor = UUID.randomUUID().getLeastSignificantBits();
        control.execute("SELECT " + sql.pinning(id) + ", " + sql.holding(anchor));
        sessions.onOpen(session -> {
            // In this order, it either finds the anchor gone or is found by whoever ends the others.
            if (session.query(row -> row.getBoolean(2), "SELECT " + sql.pinning(id) + ", " + sql.isHeld(anchor))
                    .contains(false)) {
                throw sessions.problem(
                                Problem.Code.CONNECTION,
                                "The connection was lost: the run's first session has ended.",
                                "Check that the server is up, and that nothing ends idle sessions.")
                        .exception();
            }
        });
    }

    /** Wears it in that way, and ends the other sessions that do. */
    public void takeOverAnchored(Sessions sessions, Session control) {
        wearAnchored(sessions, control);
        endAll(control);
    }

    void pin(Session session) {
        session.execute("SELECT " + sql.pinning(id));
    }

    List<Wearer> wearers(Session asker) {
        return asker.query(
                row -> new Wearer(row.getLong(1), Duration.ofSeconds(row.getLong(2)), row.getBoolean(3)),
                sql.wearers(asker, id));
    }

    /** Returns whether the server took the order for any. */
    boolean end(Session asker, List<Wearer> wearers) {
        boolean any = false;
        for (Wearer wearer : wearers) {
            try {
                asker.execute(sql.ending(id, wearer.id()));
                any = true;
            } catch (CrossdockException failure) {
                // Otherwise it has ended by itself, or is another user's.
                failure.throwIfRetriable();
            }
        }
        return any;
    }

    private void endAll(Session asker) {
        long since = System.nanoTime();
        while (end(
                        asker,
                        wearers(asker).stream()
                                .filter(wearer -> !wearer.changesSchema())
                                .toList())
                && System.nanoTime() - since < PATIENCE.toNanos()) {
            LockSupport.parkNanos(GLANCE.toNanos());
        }
    }
}
