package org.crossdock.databases.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.crossdock.databases.rig.Direction.MARIADB_TO_POSTGRES;
import static org.crossdock.databases.rig.Direction.MYSQL_TO_POSTGRES;

import org.crossdock.databases.rig.Await;
import org.crossdock.databases.rig.Database;
import org.crossdock.databases.rig.Direction;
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
            MYSQL_TO_POSTGRES   | binlog_row_image  | SET binlog_row_image = MINIMAL; UPDATE t SET a = 1; UPDATE t SET k = 2
            MYSQL_TO_MYSQL      | binlog_row_image  | SET binlog_row_image = NOBLOB; UPDATE t SET a = 1
            MYSQL_TO_POSTGRES   | binlog_row_image  | SET binlog_row_image = MINIMAL; INSERT INTO t (k) VALUES (2)
            MYSQL_TO_POSTGRES   | compress          | SET binlog_transaction_compression = ON; INSERT INTO t (k, body) VALUES (2, repeat('é', 5000))
            MYSQL_TO_POSTGRES   | JSON              | SET binlog_row_value_options = PARTIAL_JSON; UPDATE t SET a = 1, doc = json_replace(doc, '$.a', 2)
            MYSQL_TO_POSTGRES   | XA                | XA START 'g'; INSERT INTO t (k) VALUES (7); XA END 'g'; XA PREPARE 'g'; XA ROLLBACK 'g'
            MYSQL_TO_POSTGRES   | XA                | XA START 'g'; INSERT INTO t (k) VALUES (7); XA END 'g'; XA PREPARE 'g'; XA COMMIT 'g'
            MYSQL_TO_POSTGRES   | XA                | XA START 'g'; INSERT INTO t (k) VALUES (7); XA END 'g'; XA COMMIT 'g' ONE PHASE
            MARIADB_TO_POSTGRES | XA                | XA START 'g'; INSERT INTO t (k) VALUES (7); XA END 'g'; XA PREPARE 'g'; XA ROLLBACK 'g'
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

    @Test
    void rowsRolledBackToASavepointDoNotArrive() {
        Trial trial = streaming(MARIADB_TO_POSTGRES).set("tables.exclude[0]", "*.loose");
        // A write to a table without transactions makes the server log the rows that it rolls back.
        trial.source.execute(
                "CREATE TABLE loose (k int) ENGINE = MyISAM",
                "BEGIN",
                "INSERT INTO t (k) VALUES (2)",
                "SAVEPOINT s",
                "INSERT INTO t (k) VALUES (3)",
                "INSERT INTO loose VALUES (1)",
                "ROLLBACK TO s",
                "COMMIT",
                "DROP TABLE loose");
        trial.syncOrStop("rollback");
    }

    @Test
    void anXaTransactionPreparedBeforeTheStartIsNotMissed() {
        Trial trial = trial(
                MYSQL_TO_POSTGRES,
                "CREATE TABLE t (k int PRIMARY KEY)",
                "XA START 'early'",
                "INSERT INTO t VALUES (7)",
                "XA END 'early'",
                "XA PREPARE 'early'");
        try {
            trial.run();
        } finally {
            trial.source.execute("XA COMMIT 'early'");
        }
        trial.syncOrStop("XA");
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

    @Test
    void aPurgedLogIsNeverJumpedOver() {
        Trial trial = streaming(MYSQL_TO_POSTGRES);
        trial.source.execute("INSERT INTO t (k) VALUES (2)", "DELETE FROM t WHERE k = 1");
        purge(trial.source);
        assertThat(trial.stop().code()).isEqualTo(Problem.Code.LOG_LOST);
        assertThat(trial.stop().code()).isEqualTo(Problem.Code.LOG_LOST);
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
    void compressedEventsOfMariaDbAreAppliedOrNamed() {
        Trial trial = streaming(MARIADB_TO_POSTGRES);
        closing(trial.source.setGlobal("log_bin_compress", "ON"));
        trial.source.execute(
                "INSERT INTO t (k, body) VALUES (2, repeat('a', 4000))", "SET GLOBAL log_bin_compress = OFF");
        trial.syncOrStop("compress");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            OFF | v datetime(6))                 | '2020-01-02 03:04:05.000006'
            ON  | v text COMPRESSED)             | repeat('a', 4000)
            ON  | v int) WITH SYSTEM VERSIONING  | 1
            ON  | v text UNIQUE)                 | 'a'
            ON  | v uuid)                        | '123e4567-e89b-12d3-a456-426655440000'
            ON  | v inet6)                       | '2001:db8::'
            """)
    void mariaDbsOwnStorageFormsAreAppliedOrNamed(String newTimes, String rest, String value) {
        Trial trial = trial(MARIADB_TO_POSTGRES);
        closing(trial.source.setGlobal("mysql56_temporal_format", newTimes));
        trial.source.execute(
                "CREATE TABLE odd (k int PRIMARY KEY, " + rest, "INSERT INTO odd VALUES (1, " + value + ")");
        trial.syncOrStop("odd");
        trial.source.execute("DELETE FROM odd", "INSERT INTO odd VALUES (2, " + value + ")");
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
        trial.source.execute("INSERT INTO t (k) VALUES (2)", "RESET BINARY LOGS AND GTIDS");
        assertThat(trial.stop().code()).isEqualTo(Problem.Code.LOG_LOST);
    }

    private static void purge(Database source) {
        source.execute("FLUSH BINARY LOGS");
        Await.until("the old logs to go", () -> {
            source.execute("PURGE BINARY LOGS TO '"
                    + source.value("SHOW BINARY LOG STATUS").split("\\|")[0] + "'");
            return source.rows("SHOW BINARY LOGS").size() == 1;
        });
    }
}
