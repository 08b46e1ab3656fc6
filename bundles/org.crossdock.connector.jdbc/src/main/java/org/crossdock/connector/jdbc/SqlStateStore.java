package org.crossdock.connector.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.target.Lease;
import org.crossdock.spi.target.StateStore;
import org.jspecify.annotations.Nullable;

/**
 * A task's state in two tables. The lock is the server's, tied to a session, so that it goes when its runner dies. The
 * epoch fences off a runner that has lost the lock without knowing. A runner that is frozen keeps its sessions, so its lease
 * lapses by their idle time, and they are ended.
 */
public abstract class SqlStateStore implements StateStore {
    public static final String SCHEMA = "crossdock_meta";
    protected static final String TASKS = SCHEMA + ".tasks";
    protected static final String ENTRIES = SCHEMA + ".entries";

    /** Long enough for the server to notice that a killed runner is gone. */
    protected static final int LOCK_WAIT_SECONDS = 3;

    protected final Session session;
    private final Dialect dialect;
    private final String task;
    private final Sessions sessions;
    private final Supplier<Session> login;

    /** On every session that may hold locks for the task, of whichever process. */
    private final Badge crew;

    /** On a runner's session that holds the lock, or asks for it. */
    private final Badge tenant;

    /** On the session that renews its lease. */
    private final Badge renewer;

    private volatile boolean occupied;
    private boolean enlisted;
    private @Nullable Session renewing;

    protected SqlStateStore(
            Sessions sessions, Session session, Supplier<Session> login, Dialect dialect, Badges badges, String task) {
        this.sessions = sessions;
        this.login = login;
        crew = new Badge(badges, task + "\ncrew");
        tenant = new Badge(badges, task + "\ntenant");
        renewer = new Badge(badges, task + "\nrenewer");
        this.session = session;
        this.dialect = dialect;
        this.task = task;
    }

    /** Whether both tables are there. */
    protected abstract boolean exists();

    protected abstract void create();

    /** What makes a SELECT hold its rows against updates until the transaction ends. */
    protected abstract String shareLock();

    /** A query of the id of the session that holds the task's lock, with no row if none does. */
    protected abstract String lockHolder();

    /** A number for the task's lock. */
    protected final long lockId() {
        return Badge.idOf(task);
    }

    @Override
    public final synchronized boolean isLocked() {
        return !session.texts(lockHolder()).isEmpty();
    }

    @Override
    public final synchronized void promiseRenewals() {
        tenant.pin(session);
    }

    @Override
    public final synchronized void occupy() {
        crew.takeOverAnchored(sessions, session);
        occupied = true;
    }

    /** On a session of its own, since the lock's may wait long for a table. */
    @Override
    public final void renew() {
        if (renewing == null) {
            renewing = openRenewing();
        }
        renewing.execute("SELECT 1");
    }

    private Session openRenewing() {
        try {
            Session opened = login.get();
            renewer.pin(opened);
            return opened;
        } catch (CrossdockException failure) {
            // A server with no connection to spare may still serve the task.
            if (failure.is(Problem.Code.CONNECTION)) {
                throw failure;
            }
            return session;
        }
    }

    @Override
    public final synchronized boolean hasLapsed() {
        return !lapsedHolder().isEmpty();
    }

    private List<Badge.Wearer> lapsedHolder() {
        List<Badge.Wearer> silent =
                tenant.wearers(session).stream().filter(this::isSilent).toList();
        if (silent.isEmpty() || !renewer.wearers(session).stream().allMatch(this::isSilent)) {
            return List.of();
        }
        List<Long> holder = session.query(row -> row.getLong(1), lockHolder());
        return silent.stream().filter(wearer -> holder.contains(wearer.id())).toList();
    }

    private boolean isSilent(Badge.Wearer wearer) {
        return wearer.idle().compareTo(session.tuning().lease()) >= 0;
    }

    @Override
    public final synchronized boolean breakLock() {
        // Listed first, or they might be those of a standby that was quicker.
        List<Badge.Wearer> stale = crew.wearers(session);
        List<Badge.Wearer> holder = lapsedHolder();
        // It may have fallen silent before it joined its crew.
        return !holder.isEmpty() && Boolean.logicalOr(crew.end(session, stale), tenant.end(session, holder));
    }

    /** Lets a later runner end a session that commits under a lease, also in a process that never had the lock. */
    final void enlist(Session writer) {
        if (!occupied) {
            crew.pin(writer);
        }
    }

    @Override
    public final synchronized Map<String, String> read() {
        if (!exists()) {
            return Map.of();
        }
        for (String version : session.texts("SELECT version FROM " + TASKS + where())) {
            StateStore.requireReadable(task, Integer.parseInt(version));
        }
        return read("");
    }

    @Override
    public final synchronized void post(String name, String value) {
        session.execute("INSERT INTO " + ENTRIES + " (task, name, value) VALUES ("
                + Stream.of(task, name, value).map(dialect::literal).collect(joining(", ")) + ")"
                + dialect.onDuplicate(List.of("task", "name"), List.of("value")));
    }

    @Override
    public final synchronized Map<String, String> read(String prefix) {
        return session
                .query(
                        row -> Map.entry(row.getString(1), row.getString(2)),
                        "SELECT name, value FROM " + ENTRIES + where() + " AND name LIKE "
                                + dialect.literal(prefix + "%"))
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    @Override
    public final synchronized Instant now() {
        // Every session is in UTC.
        return LocalDateTime.parse(session.text("SELECT CAST(LOCALTIMESTAMP(3) AS CHAR(30))")
                        .strip()
                        .replace(' ', 'T'))
                .toInstant(ZoneOffset.UTC);
    }

    @Override
    public final synchronized Lease lease() {
        if (!exists()) {
            create();
        }
        // Not a count, which would come round again after a reset.
        long epoch = UUID.randomUUID().getLeastSignificantBits();
        session.execute("INSERT INTO " + TASKS + " (task, version, epoch) VALUES (" + dialect.literal(task) + ", "
                + VERSION + ", " + epoch + ")" + dialect.onDuplicate(List.of("task"), List.of("epoch")));
        return new Lease(task, epoch);
    }

    @Override
    public final synchronized void write(Lease lease, Map<String, String> entries, Collection<String> removed) {
        if (!occupied && !enlisted) {
            // The epoch does not cover DDL, so a worker that wakes must find its sessions ended, and open no others.
            crew.wearAnchored(sessions, session);
            enlisted = true;
        }
        session.transaction(() -> {
            if (!removed.isEmpty()) {
                session.execute("DELETE FROM " + ENTRIES + where() + " AND name IN ("
                        + removed.stream().map(dialect::literal).collect(joining(", ")) + ")");
            }
            enter(session, lease, entries);
        });
    }

    /** Ends the transaction that is open on a session of the same server. */
    final void commit(Session writer, Lease lease, Map<String, String> entries) {
        writer.settle(() -> enter(writer, lease, entries));
    }

    private void enter(Session writer, Lease lease, Map<String, String> entries) {
        if (!writer.texts("SELECT epoch FROM " + TASKS + where() + " " + shareLock())
                .contains(Long.toString(lease.epoch()))) {
            throw lease.lost();
        }
        List<byte[]> rows = new TreeMap<>(entries)
                .entrySet().stream()
                        .map(entry -> Stream.of(task, entry.getKey(), entry.getValue())
                                .map(dialect::literal)
                                .collect(joining(", ", "(", ")"))
                                .getBytes(UTF_8))
                        .toList();
        SqlRowWriter.slices(
                rows,
                some -> writer.execute("INSERT INTO " + ENTRIES + " (task, name, value) VALUES "
                        + some.stream().map(row -> new String(row, UTF_8)).collect(joining(", "))
                        + dialect.onDuplicate(List.of("task", "name"), List.of("value"))));
    }

    @Override
    public final synchronized void clear() {
        if (exists()) {
            session.transaction(
                    () -> List.of(TASKS, ENTRIES).forEach(table -> session.execute("DELETE FROM " + table + where())));
        }
    }

    private String where() {
        return " WHERE task = " + dialect.literal(task);
    }
}
