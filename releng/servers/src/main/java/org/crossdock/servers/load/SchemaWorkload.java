package org.crossdock.servers.load;

import static java.util.stream.Collectors.joining;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/** Seeded random changes of schema, with writes between them, on tables that come and go. */
public final class SchemaWorkload implements AutoCloseable {
    private static final List<String> TYPES =
            List.of("int", "bigint", "varchar(12)", "varchar(40)", "decimal(12, 2)", "text");

    private final SqlDatabase database;
    private final Random random;
    private final AtomicLong changes = new AtomicLong();
    private final Writing writing;

    public SchemaWorkload(SqlDatabase database, long seed) {
        this.database = database;
        random = new Random(seed);
        // The pause leaves the runner the time to keep up.
        writing = Writing.on(database, Duration.ofMillis(15), connection -> {
            try (Statement statement = connection.createStatement()) {
                step(statement);
            }
        });
    }

    public static void create(SqlDatabase database) {
        for (int table = 0; table < 3; table++) {
            database.execute(
                    "CREATE TABLE r" + table + " (id int PRIMARY KEY, c0 int, c1 varchar(12))",
                    "INSERT INTO r" + table + " SELECT n, n, concat('', n) FROM " + database.numbers(150));
        }
    }

    /** Holds once so many more changes of schema have been made. */
    public BooleanSupplier after(int more) {
        long wanted = changes.get() + more;
        return () -> {
            writing.check();
            return changes.get() >= wanted;
        };
    }

    @Override
    public void close() {
        writing.close();
    }

    private void step(Statement statement) throws SQLException {
        boolean changesSchema = random.nextInt(8) == 0;
        String table = table();
        String sql = changesSchema ? change(table) : rows(table, statement);
        try {
            statement.execute(sql);
            changes.addAndGet(changesSchema ? 1 : 0);
        } catch (SQLException refused) {
            // Names are picked blindly, so many a statement is refused. Only a mistake in the SQL here is fatal.
            if (refused.getErrorCode() == 1064 || "42601".equals(refused.getSQLState())) {
                throw new AssertionError(sql, refused);
            }
            statement.execute("ROLLBACK");
        }
    }

    private String rows(String table, Statement statement) throws SQLException {
        List<String> columns = new ArrayList<>();
        try (ResultSet found = statement.executeQuery(
                "SELECT column_name FROM information_schema.columns WHERE column_name LIKE 'c_' AND table_name = '"
                        + table + "' AND table_schema = '"
                        + database.namespace().name() + "' ORDER BY 1")) {
            while (found.next()) {
                columns.add(found.getString(1));
            }
        }
        int id = random.nextInt(1, 200);
        String column = columns.isEmpty() ? "id" : columns.get(random.nextInt(columns.size()));
        return switch (random.nextInt(7)) {
            case 0, 1, 2 ->
                "INSERT INTO %s (id%s) VALUES (%s%s)"
                        .formatted(
                                table,
                                columns.stream().map(", "::concat).collect(joining()),
                                id,
                                columns.stream().map(any -> ", " + value()).collect(joining()));
            case 3 -> "UPDATE %s SET %s = %s WHERE id = %s".formatted(table, column, value(), id);
            case 4 -> "UPDATE %s SET %s = %s WHERE id BETWEEN %s AND %<s + 9".formatted(table, column, value(), id);
            case 5 -> "UPDATE %s SET id = %s WHERE id = %s".formatted(table, random.nextInt(1, 200), id);
            default -> "DELETE FROM %s WHERE id = %s".formatted(table, id);
        };
    }

    private String change(String table) {
        String alter = "ALTER TABLE " + table + " ";
        String column = column();
        String index = table + "_i" + random.nextInt(2);
        return switch (random.nextInt(20)) {
            case 0, 1 ->
                "CREATE TABLE %1$s (id int PRIMARY KEY, %2$s %3$s); INSERT INTO %1$s SELECT n, n FROM %4$s"
                        .formatted(table, column, type(), database.numbers(100));
            case 2 ->
                "CREATE TABLE %s (id int PRIMARY KEY, c0 int, FOREIGN KEY (c0) REFERENCES %s (id) ON DELETE CASCADE ON UPDATE CASCADE)"
                        .formatted(table, table());
            case 3 -> "DROP TABLE " + table;
            case 4 -> alter + "RENAME TO " + table();
            case 5 ->
                database.dialect(
                                "RENAME TABLE %1$s TO aside, %2$s TO %1$s, aside TO %2$s",
                                "ALTER TABLE %1$s RENAME TO aside; ALTER TABLE %2$s RENAME TO %1$s; ALTER TABLE aside RENAME TO %2$s")
                        .formatted(table, table());
            case 6 -> "TRUNCATE " + table;
            case 7, 8 ->
                alter + "ADD " + column + " " + type() + database.dialect(random.nextBoolean() ? " FIRST" : "", "");
            case 9, 10 -> alter + "ADD " + column + " " + TYPES.get(random.nextInt(5)) + " NOT NULL DEFAULT " + value();
            case 11 ->
                alter + "ADD made "
                        + database.dialect(
                                "timestamp(6) NULL DEFAULT CURRENT_TIMESTAMP(6)", "timestamptz DEFAULT now()");
            case 12 -> alter + "DROP COLUMN " + column;
            case 13 -> alter + "DROP COLUMN " + column + ", ADD " + column + " " + type();
            case 14, 15 -> alter + "RENAME COLUMN " + column + " TO " + column();
            case 16, 17 ->
                alter
                        + database.dialect("MODIFY %1$s %2$s", "ALTER %1$s TYPE %2$s USING %1$s::%2$s")
                                .formatted(column, type());
            case 18 ->
                "CREATE " + (random.nextBoolean() ? "UNIQUE " : "") + "INDEX " + index + " ON " + table + " (" + column
                        + ")";
            default -> "DROP INDEX " + index + database.dialect(" ON " + table, "");
        };
    }

    private String table() {
        return "r" + random.nextInt(5);
    }

    private String column() {
        return "c" + random.nextInt(4);
    }

    private String type() {
        return TYPES.get(random.nextInt(TYPES.size()));
    }

    /** Fits every type. */
    private String value() {
        return "'" + random.nextInt(1, 200) + "'";
    }
}
