package org.crossdock.servers.load;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import org.awaitility.Awaitility;

/** A shop's tables, and seeded random writes of every kind that is hard to replay. */
public final class Workload implements AutoCloseable {
    public static final int ACCOUNTS = 600;
    public static final int ROWS = ACCOUNTS * 6;

    private final SqlDatabase database;
    private final Random random;
    private final AtomicLong commits = new AtomicLong();
    private final Writing writing;

    public Workload(SqlDatabase database, long seed) {
        this.database = database;
        random = new Random(seed);
        // The pause leaves the other processes a share of the machine.
        writing = Writing.on(database, Duration.ofMillis(3), this::transact);
    }

    public static void create(SqlDatabase database) {
        String accounts = database.numbers(ACCOUNTS);
        database.execute(
                "CREATE TABLE accounts (id bigint PRIMARY KEY, email varchar(40) NOT NULL UNIQUE, balance int, notes text)",
                database.dialect("DO 0", "ALTER TABLE accounts ALTER notes SET STORAGE EXTERNAL"),
                """
                CREATE TABLE orders (id int PRIMARY KEY, account bigint, amount decimal(9, 2),
                  FOREIGN KEY (account) REFERENCES accounts (id) ON DELETE CASCADE ON UPDATE CASCADE)""",
                "CREATE TABLE parcels (id int PRIMARY KEY, for_order int, FOREIGN KEY (for_order) REFERENCES orders (id) ON DELETE SET NULL)",
                "CREATE TABLE tags (label varchar(20), place int, uses int, notes text, PRIMARY KEY (label, place))",
                "CREATE INDEX tags_by_uses ON tags (uses)",
                "CREATE TABLE visits (page int, weight float)",
                database.dialect(
                        "DO 0",
                        "ALTER TABLE visits REPLICA IDENTITY FULL; ALTER TABLE tags ALTER notes SET STORAGE EXTERNAL"),
                "INSERT INTO accounts SELECT n, concat('m', n), 0, repeat('x', CASE WHEN n % 5 = 0 THEN 3000 ELSE 9 END) FROM "
                        + accounts,
                "INSERT INTO orders SELECT n, n % " + ACCOUNTS + " + 1, n * 0.25 FROM "
                        + database.numbers(2 * ACCOUNTS),
                "INSERT INTO parcels SELECT n, 2 * n FROM " + accounts,
                "INSERT INTO tags SELECT concat(CASE WHEN n % 2 = 0 THEN 'a' ELSE 'B' END, n % 7), n, 0, repeat('y', CASE WHEN n % 5 = 0 THEN 3000 ELSE 9 END) FROM "
                        + accounts,
                "INSERT INTO visits SELECT n % 20, CASE WHEN n % 3 = 0 THEN NULL ELSE 0.1 END FROM " + accounts,
                database.dialect("ANALYZE TABLE accounts, orders, parcels, tags, visits", "ANALYZE"));
    }

    /** Waits for so many more commits. */
    public void awaitCommits(int more) {
        long wanted = commits.get() + more;
        Awaitility.await(more + " more commits")
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(15))
                .atMost(Duration.ofMinutes(1))
                .until(() -> {
                    writing.check();
                    return commits.get() >= wanted;
                });
    }

    @Override
    public void close() {
        writing.close();
    }

    private void transact(Connection connection) throws SQLException {
        connection.setAutoCommit(false);
        try (Statement statement = connection.createStatement()) {
            for (int left = random.nextInt(1, 4); left > 0; left--) {
                statement.execute(next());
            }
            if (random.nextInt(20) == 0) {
                connection.rollback();
            } else {
                connection.commit();
                commits.incrementAndGet();
            }
        } catch (SQLException e) {
            if (String.valueOf(e.getSQLState()).startsWith("42")) {
                throw new AssertionError("The workload's SQL is wrong", e);
            }
            if (!String.valueOf(e.getSQLState()).startsWith("23")) {
                throw e;
            }
            connection.rollback();
        }
    }

    private String next() {
        int one = random.nextInt(1, ACCOUNTS + 200);
        int other = random.nextInt(-50, ACCOUNTS + 200);
        String oneVisit = database.dialect(
                "page = %1$s %% 20 LIMIT 1", "ctid = (SELECT ctid FROM visits WHERE page = %1$s %% 20 LIMIT 1)");
        String sql = switch (random.nextInt(15)) {
            case 0, 1 -> "INSERT INTO accounts VALUES (%1$s, 'm%2$s', 1, repeat('z', 3000))";
            case 2 -> "UPDATE accounts SET balance = balance + 1 WHERE id BETWEEN %1$s AND %1$s + 5";
            case 3 -> "UPDATE accounts SET id = %2$s WHERE id = %1$s";
            case 4 -> "DELETE FROM accounts WHERE id = %1$s";
            case 5 -> """
                    UPDATE accounts SET email = 'aside' WHERE email = 'm%1$s';
                    UPDATE accounts SET email = 'm%1$s' WHERE email = 'm%2$s';
                    UPDATE accounts SET email = 'm%2$s' WHERE email = 'aside'""";
            case 6 -> "INSERT INTO orders VALUES (%1$s + %2$s, %1$s, 1.5)";
            case 7 -> "UPDATE orders SET amount = amount + 1, account = %2$s WHERE id = %1$s";
            case 8 -> "UPDATE parcels SET for_order = %2$s WHERE id = %1$s";
            case 9 -> "UPDATE tags SET uses = uses + 1 WHERE place BETWEEN %1$s AND %1$s + 5";
            case 10 -> "UPDATE tags SET label = 'c%2$s', place = %2$s WHERE place = %1$s";
            case 11 -> "DELETE FROM tags WHERE place = %1$s; INSERT INTO tags VALUES ('D', %2$s, 0, NULL)";
            case 12 -> "INSERT INTO visits VALUES (%1$s %% 20, 0.1), (%1$s %% 20, 0.1)";
            case 13 -> "DELETE FROM visits WHERE " + oneVisit;
            default -> "UPDATE visits SET weight = NULL WHERE " + oneVisit;
        };
        return sql.formatted(one, other);
    }
}
