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
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.crossdock.spi.target.Lease;
import org.crossdock.spi.target.StateStore;

/**
 * A task's state in two tables. The lock is the server's, tied to a session, so that it goes when its runner dies. The
 * epoch fences off a runner that has lost the lock without knowing.
 */
public abstract class SqlStateStore implements StateStore {
    public static final String SCHEMA = "crossdock_meta";
    protected static final String TASKS = SCHEMA + ".tasks";
    protected static final String ENTRIES = SCHEMA + ".entries";

    /** Long enough for the server to notice that a killed runner is gone. */
    protected static final int LOCK_WAIT_SECONDS = 3;

    private static final int ENTRIES_PER_STATEMENT = 200;

    protected final Session session;
    private final Dialect dialect;
    private final String task;

    protected SqlStateStore(Session session, Dialect dialect, String task) {
        this.session = session;
        this.dialect = dialect;
        this.task = task;
    }

    /** Whether both tables are there. */
    protected abstract boolean exists();

    protected abstract void create();

    /** What makes a SELECT hold its rows against updates until the transaction ends. */
    protected abstract String shareLock();

    /** A number for the task's lock. */
    protected final long lockId() {
        return UUID.nameUUIDFromBytes((SCHEMA + "/" + task).getBytes(UTF_8)).getMostSignificantBits() >>> 1;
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
        session.execute("BEGIN");
        if (!removed.isEmpty()) {
            session.execute("DELETE FROM " + ENTRIES + where() + " AND name IN ("
                    + removed.stream().map(dialect::literal).collect(joining(", ")) + ")");
        }
        commit(session, lease, entries);
    }

    /** Ends the transaction that is open on a session of the same server. */
    final void commit(Session writer, Lease lease, Map<String, String> entries) {
        if (!writer.texts("SELECT epoch FROM " + TASKS + where() + " " + shareLock())
                .contains(Long.toString(lease.epoch()))) {
            writer.execute("ROLLBACK");
            throw lease.lost();
        }
        List<String> rows = new TreeMap<>(entries)
                .entrySet().stream()
                        .map(entry -> "(" + dialect.literal(task) + ", " + dialect.literal(entry.getKey()) + ", "
                                + dialect.literal(entry.getValue()) + ")")
                        .toList();
        for (int first = 0; first < rows.size(); first += ENTRIES_PER_STATEMENT) {
            writer.execute("INSERT INTO " + ENTRIES + " (task, name, value) VALUES "
                    + String.join(", ", rows.subList(first, Math.min(rows.size(), first + ENTRIES_PER_STATEMENT)))
                    + dialect.onDuplicate(List.of("task", "name"), List.of("value")));
        }
        writer.execute("COMMIT");
    }

    @Override
    public final synchronized void clear() {
        if (exists()) {
            List.of("BEGIN", "DELETE FROM " + TASKS + where(), "DELETE FROM " + ENTRIES + where(), "COMMIT")
                    .forEach(session::execute);
        }
    }

    private String where() {
        return " WHERE task = " + dialect.literal(task);
    }
}
