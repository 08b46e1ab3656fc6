package org.crossdock.databases.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.crossdock.databases.rig.Direction.MARIADB_TO_MARIADB;
import static org.crossdock.databases.rig.Direction.MARIADB_TO_POSTGRES;
import static org.crossdock.databases.rig.Direction.MYSQL_TO_POSTGRES;

import com.mysql.cj.NativeSession;
import com.mysql.cj.jdbc.JdbcConnection;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.crossdock.databases.rig.Await;
import org.crossdock.databases.rig.Database;
import org.crossdock.databases.rig.Direction;
import org.crossdock.databases.rig.FromBinlog;
import org.crossdock.databases.rig.Host;
import org.crossdock.databases.rig.OnServers;
import org.crossdock.databases.rig.Running;
import org.crossdock.databases.rig.Trial;
import org.crossdock.spi.Problem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever is in the binary log is applied, or stops the task before its position moves. */
class MySqlLogTest extends OnServers {
    private static final int COM_BINLOG_DUMP = 0x12;

    private Trial streaming(Direction direction) {
        Trial trial = trial(
                direction,
                "CREATE TABLE t (k int PRIMARY KEY, a int, b int, body text, doc json)",
                "INSERT INTO t VALUES (1, 10, 20, 'keep', json_object('a', 1, 'pad', repeat('p', 2000)))");
        trial.sync();
        return trial;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            MYSQL_TO_POSTGRES   | binlog_format     | SET binlog_format = STATEMENT; UPDATE t SET a = a + 1
            MARIADB_TO_POSTGRES | binlog_format     | SET binlog_format = STATEMENT; UPDATE t SET a = a + 1
            MYSQL_TO_POSTGRES   | binlog_format     | CREATE VIEW v AS SELECT * FROM t; SET binlog_format = STATEMENT; UPDATE v SET a = a + 1
            MYSQL_TO_POSTGRES   | .t                | INSERT INTO t (k, a, b) VALUES (2, 10, 20); ALTER TABLE t MODIFY a int AFTER b; INSERT INTO t (k, a, b) VALUES (3, 10, 20); ALTER TABLE t MODIFY b int AFTER a
            MYSQL_TO_POSTGRES   | .t                | /* note */ ALTER TABLE t DROP b; ALTER TABLE t ADD b int DEFAULT 5 AFTER a
            MYSQL_TO_POSTGRES   | .t                | CREATE TABLE n LIKE t; RENAME TABLE t TO old, n TO t; DROP TABLE old
            MYSQL_TO_POSTGRES   | .t                | DROP TABLE t; CREATE TABLE t (k int PRIMARY KEY, a int, b int, body text, doc json)
            MARIADB_TO_POSTGRES | .t                | CREATE OR REPLACE TABLE t (k int PRIMARY KEY, a int, b int, body text, doc json)
            MYSQL_TO_POSTGRES   | .t                | /*!50100 ALTER TABLE t DROP b */; /*!50100 ALTER TABLE t ADD b int AFTER a */
            MARIADB_TO_POSTGRES | .t                | INSERT INTO t (k, a) VALUES (2, 10); ALTER IGNORE TABLE t ADD UNIQUE KEY (a)
            MYSQL_TO_POSTGRES   | .fresh            | CREATE TABLE fresh (k int PRIMARY KEY); INSERT INTO fresh VALUES (1)
            """)
    void isAppliedOrStopsByName(Direction direction, String word, String statements) {
        Trial trial = streaming(direction);
        trial.source.execute(statements.split("; "));
        trial.syncOrStop(word);
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL_TO_POSTGRES", "MARIADB_TO_POSTGRES"})
    void everydayTrafficDoesNotStopIt(Direction direction) {
        Trial trial = streaming(direction).set("tables.exclude[0]", "*.tmp_*");
        Database neighbour = closing(new Database(direction.source));
        Running running = trial.start().untilStreaming();
        neighbour.execute(
                "CREATE TABLE t (k int)",
                "INSERT INTO t VALUES (1)",
                "ALTER TABLE t ADD v int",
                "TRUNCATE t",
                "DROP TABLE t");
        trial.source.execute(
                "CREATE TABLE tmp_1 LIKE t",
                "INSERT INTO tmp_1 SELECT * FROM t",
                "ALTER TABLE tmp_1 ADD t int COMMENT 't'",
                "DROP TABLE tmp_1",
                "CREATE TEMPORARY TABLE scratch (k int)",
                "DROP TEMPORARY TABLE scratch",
                "ANALYZE TABLE t",
                "OPTIMIZE TABLE t",
                "FLUSH BINARY LOGS",
                "FLUSH TABLES",
                "CREATE VIEW v AS SELECT k FROM t",
                "CREATE PROCEDURE p() DELETE FROM t",
                "CREATE USER u" + trial.source.name,
                "GRANT SELECT ON t TO u" + trial.source.name,
                "BEGIN",
                "INSERT INTO t (k) VALUES (2)",
                "SAVEPOINT s",
                "INSERT INTO t (k) VALUES (3)",
                "ROLLBACK TO s",
                "COMMIT",
                "INSERT INTO t (k) VALUES (2) ON DUPLICATE KEY UPDATE a = 5",
                "REPLACE INTO t (k) VALUES (1)",
                "INSERT INTO t (k) VALUES (4)");
        running.until(
                        "the last row",
                        progress -> !trial.target
                                .rows("SELECT k FROM t WHERE k = 4")
                                .isEmpty())
                .stop();
        trial.sync();
    }

    /** A write to a table without transactions makes MariaDB log the rows that it rolls back. */
    @ParameterizedTest
    @ValueSource(ints = {1, 200})
    void rowsThatWereRolledBackDoNotArrive(int rows) {
        Trial trial = streaming(MARIADB_TO_POSTGRES).set("tables.exclude[0]", "*.loose");
        String[] start = end(trial.source).split(":");
        String insert = "INSERT INTO t (k, body) SELECT n + %s, repeat('x', 60000) FROM ";
        String numbers = trial.source.numbers(rows);
        trial.source.execute(
                "CREATE TABLE loose (k int) ENGINE = MyISAM",
                "BEGIN; SAVEPOINT first; INSERT INTO loose VALUES (1); INSERT INTO t (k) VALUES (2); ROLLBACK TO first",
                "INSERT INTO t (k) VALUES (3); SAVEPOINT s; INSERT INTO t (k) VALUES (4); SAVEPOINT s",
                insert.formatted(1000) + numbers,
                "SAVEPOINT `in ner`; DELETE FROM t WHERE k = 1; INSERT INTO loose VALUES (2); ROLLBACK TO `IN NER`",
                "UPDATE t SET a = 0 WHERE k = 1; ROLLBACK TO s; INSERT INTO t (k) VALUES (5); COMMIT",
                "BEGIN; INSERT INTO loose VALUES (3)",
                insert.formatted(2000) + numbers,
                "CREATE TEMPORARY TABLE scratch (k int); ROLLBACK",
                "INSERT INTO t (k) VALUES (6); DROP TABLE loose");
        assertThat(trial.source.rows("SHOW BINLOG EVENTS IN '" + start[0] + "' FROM " + start[1]))
                .anyMatch(event -> event.contains("ROLLBACK TO"));
        trial.sync();
        assertThat(trial.status().changes().total()).isEqualTo(4);
    }

    @Test
    void compressedTransactionsArriveWhateverTheirSize() {
        Trial trial = trial(MYSQL_TO_POSTGRES, "CREATE TABLE t (k int PRIMARY KEY, v mediumblob)");
        closing(trial.source.setGlobal("binlog_transaction_compression", "ON"));
        closing(trial.source.setGlobal("binlog_checksum", "CRC32"));
        trial.sync();
        trial.source.execute(
                "SET binlog_transaction_compression = ON",
                "INSERT INTO t VALUES (0, repeat('é', 5000))",
                // More than one packet, even when compressed.
                "INSERT INTO t SELECT n, concat(random_bytes(1000), repeat('a', 100)) FROM "
                        + trial.source.numbers(18_000),
                "SET binlog_transaction_compression_level_zstd = 20, GLOBAL binlog_checksum = NONE",
                "BEGIN; UPDATE t SET v = repeat('b', 5000) WHERE k < 3; DELETE FROM t WHERE k > 100; COMMIT");
        trial.sync();
        assertThat(trial.status().changes().total()).isEqualTo(1 + 18_000 + 3 + 17_900);
    }

    @Test
    void aDroppedPartitionIsNotMissed() {
        Trial trial = trial(
                MYSQL_TO_POSTGRES,
                "CREATE TABLE t (k int PRIMARY KEY) PARTITION BY LIST (k) (PARTITION a VALUES IN (1), PARTITION b VALUES IN (2))",
                "INSERT INTO t VALUES (1), (2)");
        trial.sync();
        trial.source.execute("ALTER TABLE t DROP PARTITION a");
        trial.syncOrStop(".t");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "TRUNCATE t",
                "truncate table `t`",
                "/*!40000 TRUNCATE t */",
                "/* app */ TRUNCATE /* x */ TABLE \"t\" -- y",
                "USE mysql; TRUNCATE TABLE %s . t; USE %<s"
            })
    void truncateIsAppliedHoweverItIsSpelt(String truncate) {
        Trial trial = streaming(MYSQL_TO_POSTGRES);
        trial.source.execute(
                "INSERT INTO t (k) VALUES (2)", truncate.formatted(trial.source.name), "INSERT INTO t (k) VALUES (3)");
        trial.sync();
    }

    @ParameterizedTest
    @ValueSource(strings = {"OFF", "ON"})
    void aDamagedEventStopsItBeforeItsTransaction(String compression) throws IOException {
        Trial trial = streaming(MYSQL_TO_POSTGRES);
        trial.source.execute(
                "SET binlog_transaction_compression = " + compression,
                "INSERT INTO t (k) VALUES (2)",
                "INSERT INTO t (k, body) VALUES (3, hex(random_bytes(500)))");
        String[] end = end(trial.source).split(":");
        trial.source.execute("INSERT INTO t (k) VALUES (4)");
        Path file = trial.source.server.folder().resolve("data").resolve(end[0]);
        long offset = Long.parseLong(end[1]) - 200;
        flip(file, offset, 1);
        try {
            assertThat(trial.stop().toString()).contains(end[0]).containsAnyOf("checksum", "damaged");
            assertThat(trial.target.rows("SELECT k FROM t ORDER BY k")).containsExactly("1", "2");
        } finally {
            flip(file, offset, 1);
        }
        trial.sync();
    }

    @FromBinlog
    void aLogThatTheServerCannotReadIsNotTakenForLost(Direction direction) throws IOException {
        Trial trial = streaming(direction);
        String[] start = end(trial.source).split(":");
        trial.source.execute("INSERT INTO t (k) VALUES (2)");
        Path file = trial.source.server.folder().resolve("data").resolve(start[0]);
        long topOfLength = Long.parseLong(start[1]) + 12;

        for (int bit : List.of(1, 64)) {
            flip(file, topOfLength, bit);
            try {
                assertThat(trial.stop().toString()).contains(bit == 1 ? "cut short" : "longer than 1 GB", "estore");
            } finally {
                flip(file, topOfLength, bit);
            }
        }
        trial.sync();
    }

    @FromBinlog
    void aReplicaThatTakesOurServerIdCostsOnlyAnAttempt(Direction direction) throws Exception {
        Trial trial = streaming(direction);
        AtomicReference<byte[]> request = new AtomicReference<>();
        closing(trial.throughProxy("sources[0]")).intercept(packet -> {
            ByteBuffer bytes = packet.bytes().duplicate();
            if (bytes.remaining() > 4 && bytes.getShort(3) == COM_BINLOG_DUMP) {
                request.set(Arrays.copyOf(bytes.array(), bytes.limit()));
            }
        });
        Running running =
                trial.set("retry.stall", 30).set("retry.lease", 10).start().untilStreaming();
        byte[] first = request.get();

        Connection rival = trial.source.connect();
        Database.run(
                rival,
                "SET @master_binlog_checksum = 'CRC32', @source_binlog_checksum = 'CRC32', @mariadb_slave_capability = 4");
        try (Socket socket = ((NativeSession) rival.unwrap(JdbcConnection.class).getSession())
                .getProtocol()
                .getSocketConnection()
                .getMysqlSocket()) {
            socket.getOutputStream().write(first);
            running.until("another request for the log", progress -> request.get() != first);
        }
        trial.source.execute("INSERT INTO t (k) VALUES (2)");

        running.until("the row", progress -> trial.differences().isEmpty());
    }

    @Test
    void aLogFromBeforeGtidsWereTurnedOnIsReadOnceTheServerAllowsIt() throws Exception {
        Trial trial = streaming(MYSQL_TO_POSTGRES);
        // The other tests' readers must not meet that transaction.
        closing(() -> purge(trial.source));
        try (AutoCloseable permissive = trial.source.setGlobal("gtid_mode", "ON_PERMISSIVE")) {
            trial.source.execute(
                    "SET gtid_next = ANONYMOUS", "INSERT INTO t (k) VALUES (2)", "SET gtid_next = AUTOMATIC");
        }

        assertThat(trial.stop().remedy()).contains("ON_PERMISSIVE");
        closing(trial.source.setGlobal("gtid_mode", "ON_PERMISSIVE"));
        trial.sync();
    }

    private static void flip(Path file, long offset, int bits) throws IOException {
        try (RandomAccessFile log = new RandomAccessFile(file.toFile(), "rw")) {
            log.seek(offset);
            int value = log.read();
            log.seek(offset);
            log.write(value ^ bits);
        }
    }

    @Test
    void aPurgedLogIsNeverJumpedOver() {
        Trial trial = streaming(MYSQL_TO_POSTGRES);
        trial.source.execute("INSERT INTO t (k) VALUES (2)", "DELETE FROM t WHERE k = 1");
        purge(trial.source);
        assertThat(trial.stop().code()).isEqualTo(Problem.Code.LOG_LOST);
        assertThat(trial.stop().code()).isEqualTo(Problem.Code.LOG_LOST);
    }

    @Test
    void aPurgeOfWhatTheTargetHasDoesNoHarm() {
        Trial trial = streaming(MYSQL_TO_POSTGRES);
        purge(trial.source);
        trial.source.execute("INSERT INTO t (k) VALUES (2)");
        trial.sync();
    }

    @Test
    void anotherSessionsStatementMayHoldAnEmoji() {
        Trial trial = trial(Direction.MYSQL_TO_MYSQL, "CREATE TABLE t (k int PRIMARY KEY)", "INSERT INTO t VALUES (1)");
        for (Database side : List.of(trial.source, trial.target)) {
            Connection waiter = closing(side.connect());
            Database.run(closing(side.connect()), "DO GET_LOCK('held', 0)");
            new Thread(() -> Database.run(waiter, "DO '😀', GET_LOCK('held', 100)")).start();
            Await.until(
                    "the statement",
                    () -> side.rows("SHOW PROCESSLIST").toString().contains("User lock"));
        }

        trial.sync();
    }

    @Test
    void anIdleTaskKeepsItsPositionFresh() {
        Trial trial = streaming(MYSQL_TO_POSTGRES);
        Running running = trial.start().untilStreaming();
        String before = trial.status().streams().get(0).position();
        trial.source.execute("FLUSH BINARY LOGS");
        closing(new Database(Host.MYSQL));
        running.until(
                        "a later position",
                        progress -> !trial.status().streams().get(0).position().equals(before))
                .stop();
    }

    @Test
    void compressedEventsOfMariaDbArrive() {
        Trial trial = streaming(MARIADB_TO_POSTGRES);
        closing(trial.source.setGlobal("log_bin_compress", "ON"));
        closing(trial.source.setGlobal("log_bin_compress_min_len", "10"));
        trial.source.execute(
                "TRUNCATE TABLE t",
                "INSERT INTO t (k, body) VALUES (2, repeat('a', 4000)), (3, repeat('b', 4000))",
                "UPDATE t SET a = 1",
                "DELETE FROM t WHERE k = 2");
        trial.sync();
    }

    @Test
    void mariaDbsOldTimesArrive() throws Exception {
        Trial trial = trial(MARIADB_TO_MARIADB);
        try (AutoCloseable old = trial.source.setGlobal("mysql56_temporal_format", "OFF")) {
            for (int scale = 0; scale <= 6; scale++) {
                trial.source.execute(
                        "CREATE TABLE t%s (d datetime(%<s), s timestamp(%<s) NULL, t time(%<s))".formatted(scale));
            }
        }
        trial.sync();
        for (int scale = 0; scale <= 6; scale++) {
            trial.source.execute("""
                    INSERT INTO t%s VALUES (0, 0, 0), ('9999-12-31 23:59:59.999999', '2038-01-19 03:14:07.999999', '838:59:59.999999'),
                    ('1000-01-00 01:02:03.456789', '1970-01-01 00:00:01.123456', '-838:59:58.123456'), (NULL, NULL, '-00:00:01.5')""".formatted(scale));
        }
        trial.sync();
    }

    @ParameterizedTest
    @ValueSource(strings = {"v int) WITH SYSTEM VERSIONING", "v text UNIQUE)"})
    void mariaDbsHiddenColumnsArePassedOverOrNamed(String rest) {
        Trial trial = trial(
                MARIADB_TO_POSTGRES, "CREATE TABLE odd (k int PRIMARY KEY, " + rest, "INSERT INTO odd VALUES (1, 1)");
        trial.syncOrStop("odd");
        trial.source.execute("DELETE FROM odd", "INSERT INTO odd VALUES (2, 1)");
        trial.syncOrStop("odd");
    }

    @Test
    void aTruncateInAnotherCharsetIsNotMissed() {
        Trial trial = trial(MYSQL_TO_POSTGRES, "CREATE TABLE café (k int PRIMARY KEY)", "INSERT INTO café VALUES (1)");
        trial.sync();
        trial.source.execute(
                "SET @truncate = 'TRUNCATE café'",
                "SET NAMES latin1",
                "PREPARE s FROM @truncate",
                "EXECUTE s",
                "SET NAMES utf8mb4");
        trial.syncOrStop("TRUNCATE");
    }

    @Test
    void aLogThatWasStartedAfreshIsNotTakenForTheOldOne() {
        Trial trial = streaming(MYSQL_TO_POSTGRES);
        boolean old = trial.source.value("SELECT VERSION()").startsWith("8.0.");
        trial.source.execute("INSERT INTO t (k) VALUES (2)", old ? "RESET MASTER" : "RESET BINARY LOGS AND GTIDS");
        assertThat(trial.stop().code()).isEqualTo(Problem.Code.LOG_LOST);
    }

    /** As FILE:OFFSET. */
    static String end(Database source) {
        List<String> files = source.rows("SHOW BINARY LOGS");
        return files.get(files.size() - 1).replaceFirst("\\|(\\d+).*", ":$1");
    }

    static void purge(Database source) {
        source.execute("FLUSH BINARY LOGS");
        Await.until("the old logs to go", () -> {
            source.execute("PURGE BINARY LOGS TO '" + end(source).split(":")[0] + "'");
            return source.rows("SHOW BINARY LOGS").size() == 1;
        });
    }
}
