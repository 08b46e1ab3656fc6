package org.crossdock.databases.crash;

import static org.assertj.core.api.Assertions.assertThat;
import static org.crossdock.databases.rig.Direction.POSTGRES_TO_MYSQL;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.crossdock.databases.rig.Await;
import org.crossdock.databases.rig.BothWays;
import org.crossdock.databases.rig.Database;
import org.crossdock.databases.rig.Direction;
import org.crossdock.databases.rig.FourWays;
import org.crossdock.databases.rig.OnServers;
import org.crossdock.databases.rig.Running;
import org.crossdock.databases.rig.Trial;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Several writers share a large round, and the result is exact wherever they are cut off. */
class WritersTest extends OnServers {
    private static final int ROWS = 4000;

    @TempDir
    Path folder;

    @FourWays
    void killedBetweenTheCommitsOfItsWriters(Direction direction) throws Exception {
        Trial trial = killedWithSharesAhead(direction);
        long before = trial.status().changes().total();

        // The replay is cut into other rounds, and runs on into changes that no share holds.
        trial.source.execute("UPDATE ranged SET k = -k WHERE k % 7 = 0", "INSERT INTO bag VALUES (1)");
        trial.set("stream.batch-rows", 1).sync();

        assertThat(trial.target.value("SELECT count(*) FROM bag")).isEqualTo(String.valueOf(ROWS + 1));
        assertThat(trial.status().changes().total()).isGreaterThan(before + 3 * ROWS);
    }

    @BothWays
    void aTableThatIsCopiedAgainOwesNothingToItsOldShare(Direction direction) throws Exception {
        Trial trial = killedWithSharesAhead(direction);

        trial.copyAgain("bag");
        trial.source.execute("INSERT INTO bag VALUES (1)");
        trial.sync();
        trial.source.execute("DELETE FROM bag WHERE v % 2 = 0");
        trial.sync();
    }

    /** PostgreSQL's stream meets the new key before the rows that were shared by the old one. */
    @Test
    void aKeyThatChangesBeforeSharesAreReplayedDoesNotMisplaceThem() throws Exception {
        Trial trial = killedWithSharesAhead(Direction.POSTGRES_TO_POSTGRES);
        trial.source.execute("ALTER TABLE ranged DROP CONSTRAINT ranged_pkey");
        trial.sync();
    }

    /** One round of several transactions, of whose shares some are committed and one is not. */
    private Trial killedWithSharesAhead(Direction direction) throws Exception {
        Trial trial = trial(
                direction,
                "CREATE TABLE bag (v int)",
                "CREATE TABLE door (k int PRIMARY KEY, v int)",
                "CREATE TABLE named (k int PRIMARY KEY, u int UNIQUE)",
                "CREATE TABLE ranged (k int PRIMARY KEY, v int)",
                "INSERT INTO door VALUES (1, 0)");
        Database source = trial.source;
        source.execute(
                source.dialect(
                        "DO 0", "ALTER TABLE bag REPLICA IDENTITY FULL; ALTER TABLE ranged REPLICA IDENTITY FULL"),
                "INSERT INTO ranged SELECT n, 0 FROM " + source.numbers(ROWS));
        trial.sync();
        try (Connection door = holding(trial, "SELECT * FROM door FOR UPDATE");
                Connection firstRow = holding(trial, "SELECT * FROM ranged WHERE k = 1 FOR UPDATE");
                Victim victim = new Victim(trial, folder, 0)) {
            source.execute("UPDATE door SET v = 1");
            awaitLag(trial, victim, Duration.ofMillis(500));
            source.execute(
                    "INSERT INTO bag SELECT n FROM " + source.numbers(ROWS),
                    "INSERT INTO named SELECT n, n FROM " + source.numbers(ROWS / 4),
                    "UPDATE ranged SET v = k",
                    "UPDATE ranged SET k = k + 100000 WHERE k % 3 = 2",
                    "UPDATE named SET u = -u",
                    "UPDATE ranged SET k = k - 100000 WHERE k > 100000 AND k % 2 = 0");
            awaitLag(trial, victim, trial.status().lag().orElseThrow().plusMillis(1500));
            door.commit();
            victim.outlive(() -> !trial.target.value("SELECT count(*) FROM bag").equals("0")
                    && !trial.target
                            .value("SELECT count(*) FROM ranged WHERE v > 0")
                            .equals("0"));
        }
        assertThat(trial.target.value("SELECT v FROM ranged WHERE k = 1")).isEqualTo("0");
        return trial;
    }

    private static Connection holding(Trial trial, String lock) throws SQLException {
        Connection holder = trial.target.connect();
        holder.setAutoCommit(false);
        Database.run(holder, lock);
        return holder;
    }

    private static void awaitLag(Trial trial, Victim victim, Duration least) {
        Await.until("a lag of " + least, () -> {
            victim.await(report -> true);
            return trial.status().lag().filter(lag -> lag.compareTo(least) > 0).isPresent();
        });
    }

    @FourWays
    void uniqueValuesMoveBetweenRowsInASharedRound(Direction direction) {
        Trial trial = trial(direction, "CREATE TABLE other (k int PRIMARY KEY)").set("stream.writers", 8);
        Database source = trial.source;
        String text = source.dialect("varchar(9) COLLATE utf8mb4_general_ci", "varchar(9)");
        source.execute(
                "CREATE TABLE t (k int PRIMARY KEY, u " + text + " UNIQUE)",
                "CREATE TABLE names (k " + text + " PRIMARY KEY)",
                "INSERT INTO t SELECT n, concat('red', n) FROM " + source.numbers(ROWS),
                "INSERT INTO names SELECT u FROM t");
        trial.sync();

        source.execute(
                "BEGIN",
                "UPDATE t SET u = concat('z', k)",
                "UPDATE t SET u = concat('red', " + (ROWS + 1) + " - k)",
                "DELETE FROM t WHERE k % 2 = 0",
                "INSERT INTO t SELECT -2 * n, concat('RED', " + (ROWS + 1) + " - 2 * n) FROM "
                        + source.numbers(ROWS / 2),
                "UPDATE names SET k = upper(k)",
                "INSERT INTO other SELECT n FROM " + source.numbers(ROWS),
                "COMMIT");
        trial.sync();

        assertThat(shares(trial)).hasSizeGreaterThan(2);
    }

    @Test
    void aShareThatLosesADeadlockIsWrittenAgainWithinTheSameAttempt() throws SQLException {
        Trial trial = trial(POSTGRES_TO_MYSQL, "CREATE TABLE t (k int PRIMARY KEY, v int)")
                .set("retry.attempts", 1);
        trial.source.execute("INSERT INTO t SELECT n, 0 FROM " + trial.source.numbers(ROWS));
        trial.target.execute("CREATE TABLE ballast (n int)");
        Running running = trial.start().untilStreaming();

        // The server gives up the transaction that has written less.
        try (Connection rival = holding(trial, "INSERT INTO ballast SELECT n FROM " + trial.target.numbers(ROWS))) {
            Database.run(rival, "SELECT * FROM t WHERE k = 2 FOR UPDATE");
            trial.source.execute("UPDATE t SET v = 1");
            running.until(
                    "a wait",
                    progress -> !trial.target
                            .rows("SELECT 1 FROM performance_schema.data_lock_waits")
                            .isEmpty());
            Database.run(rival, "SELECT * FROM t WHERE k = 1 FOR UPDATE");
        }
        running.until("the round", progress -> progress.changes().total() == ROWS);

        assertThat(trial.differences()).isEmpty();
    }

    @BothWays
    void aTransactionalStreamKeepsAnInvariantAtEveryMoment(Direction direction) {
        Trial trial = trial(
                        direction,
                        "CREATE TABLE a (k int PRIMARY KEY, v int)",
                        "CREATE TABLE b (k int PRIMARY KEY, v int)")
                .set("stream.transactional", true)
                .set("stream.buffer-mb", 2);
        Database source = trial.source;
        source.execute("INSERT INTO a SELECT n, 0 FROM " + source.numbers(ROWS), "INSERT INTO b SELECT * FROM a");
        trial.sync();
        // Some of these are larger than the buffer.
        for (int rows : List.of(ROWS / 3, ROWS, 10, ROWS / 3, ROWS)) {
            source.execute("BEGIN; UPDATE a SET v = v + 1 WHERE k <= %s; UPDATE b SET v = v - 1 WHERE k <= %1$s; COMMIT"
                    .formatted(rows));
        }

        String moved = source.value("SELECT sum(v) FROM a");
        Running running = trial.start(run -> run.setThrottle(5 * ROWS));
        Set<String> seen = new HashSet<>();
        running.until("every transfer", progress -> {
            String[] sums = trial.target
                    .value("SELECT (SELECT sum(v) FROM a), (SELECT -sum(v) FROM b)")
                    .split("\\|");
            assertThat(sums[1]).isEqualTo(sums[0]);
            seen.add(sums[0]);
            return sums[0].equals(moved);
        });

        assertThat(seen).hasSizeGreaterThan(2);
        assertThat(shares(trial)).isEmpty();
    }

    private static List<String> shares(Trial trial) {
        return trial.target.rows("SELECT name FROM crossdock_meta.entries WHERE name LIKE 'ahead/%' AND task = '"
                + trial.task().name() + "'");
    }
}
