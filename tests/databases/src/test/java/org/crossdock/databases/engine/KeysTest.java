package org.crossdock.databases.engine;

import static org.assertj.core.api.Assertions.assertThat;

import org.crossdock.databases.rig.Database;
import org.crossdock.databases.rig.Direction;
import org.crossdock.databases.rig.FourWays;
import org.crossdock.databases.rig.FromMySql;
import org.crossdock.databases.rig.FromPostgres;
import org.crossdock.databases.rig.OnServers;
import org.crossdock.databases.rig.Running;
import org.crossdock.databases.rig.Trial;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Rows are found again whatever their key, or without one. */
class KeysTest extends OnServers {
    @FourWays
    void equalRowsWithoutAKeyAreCountedNotMerged(Direction direction) {
        Trial trial = trial(
                direction,
                "CREATE TABLE t (a int, f float, s varchar(9))",
                "INSERT INTO t VALUES (NULL, 0.1, 'a'), (NULL, 0.1, 'a'), (NULL, 0.1, 'a'), (NULL, 0.1, 'A'), (NULL, 0.1, 'a ')");
        Database source = trial.source;
        source.execute(source.dialect("DO 0", "ALTER TABLE t REPLICA IDENTITY FULL"));
        trial.sync();
        source.execute(
                source.dialect("DELETE FROM t LIMIT 1", "DELETE FROM t WHERE ctid = '(0,1)'"),
                "DELETE FROM t WHERE ascii(s) = 65 OR length(s) = 2");
        trial.sync();
        assertThat(trial.target.rows("SELECT s FROM t")).containsExactly("a", "a");
    }

    @FromMySql
    void documentsThatCompareEqualAreToldApartWithoutAKey(Direction direction) {
        Trial trial = trial(direction, "CREATE TABLE t (doc json)", "INSERT INTO t VALUES ('[1]'), ('[1.0]')");
        trial.sync();
        trial.source.execute("DELETE FROM t WHERE json_type(doc->'$[0]') = 'DOUBLE'");
        trial.sync();
    }

    @FourWays
    void aLargeBacklogOfEveryKindOfChangeArrives(Direction direction) {
        Trial trial = trial(direction, "CREATE TABLE t (a varchar(9), b int, v int, PRIMARY KEY (a, b))");
        String insert = "INSERT INTO t SELECT concat('k', n %% 9), n + %s, 0 FROM %s";
        trial.source.execute(insert.formatted(0, trial.source.numbers(18_000)));
        trial.sync();
        trial.source.execute(
                "DELETE FROM t WHERE b % 3 = 0",
                "UPDATE t SET v = b WHERE b % 3 = 1",
                "UPDATE t SET b = -b WHERE b % 3 = 2",
                insert.formatted(50_000, trial.source.numbers(6000)));
        trial.sync();
    }

    @FourWays
    void uniqueValuesAndKeysMaySwap(Direction direction) {
        Trial trial = trial(
                direction,
                "CREATE TABLE t (k int PRIMARY KEY, u varchar(9) UNIQUE)",
                "INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'c'), (4, 'd')");
        trial.sync();
        trial.source.execute(
                "BEGIN; UPDATE t SET u = 'z' WHERE k = 1; UPDATE t SET u = 'a' WHERE k = 2; UPDATE t SET u = 'b' WHERE k = 1; COMMIT",
                "UPDATE t SET k = 9 WHERE k = 3; UPDATE t SET k = 3 WHERE k = 4; UPDATE t SET k = 4 WHERE k = 9");
        trial.sync();
    }

    @FromMySql
    void valuesThatDifferOnlyInCaseKeepTheirOrder(Direction direction) {
        Trial trial = trial(
                direction,
                "CREATE TABLE t (k int PRIMARY KEY, u varchar(9) COLLATE utf8mb4_general_ci UNIQUE)",
                "CREATE TABLE names (k varchar(9) COLLATE utf8mb4_general_ci PRIMARY KEY, v int)",
                "INSERT INTO names VALUES ('red', 1), ('blue', 1)");
        trial.sync();
        Running running = trial.start().untilStreaming();
        for (int i = 0; i < 30; i++) {
            trial.source.execute(
                    "DELETE FROM t; INSERT INTO t VALUES (1, 'red'); DELETE FROM t; INSERT INTO t VALUES (2, 'RED')");
        }
        running.stop();
        trial.source.execute(
                "UPDATE names SET k = 'RED' WHERE k = 'red'",
                "DELETE FROM names WHERE k = 'blue'",
                "INSERT INTO names VALUES ('Blue ', 2)");
        trial.sync();
    }

    @FourWays
    void aKeyMayMoveFromAnUncopiedChunkIntoACopiedOne(Direction direction) {
        Trial trial = trial(direction, "CREATE TABLE t (k int PRIMARY KEY, v int)")
                .set("copy.chunk-rows", 100)
                .set("copy.workers", 1);
        trial.source.execute(
                "INSERT INTO t SELECT n, n FROM " + trial.source.numbers(1000),
                trial.source.dialect("ANALYZE TABLE t", "ANALYZE t"));
        Running running =
                trial.start(run -> run.setThrottle(500)).until("some chunks", progress -> progress.rowsCopied() > 200);
        running.run.setPaused(true);
        trial.source.execute("UPDATE t SET k = -7 WHERE k = 900", "UPDATE t SET k = 2000 WHERE k = 2");
        running.stop();
        assertThat(trial.status().rowsCopied()).isBetween(1L, 899L);
        trial.source.execute("UPDATE t SET k = -8 WHERE k = 901", "DELETE FROM t WHERE k = 3");
        trial.sync();
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL_TO_POSTGRES", "MYSQL_TO_MYSQL", "MYSQL_TO_MYSQL_WITHOUT_INFILE"})
    void anAutoIncrementKeyOfZeroStaysZero(Direction direction) {
        Trial trial = trial(
                direction,
                "SET sql_mode = 'NO_AUTO_VALUE_ON_ZERO'",
                "CREATE TABLE copied (k int AUTO_INCREMENT PRIMARY KEY)",
                "CREATE TABLE streamed LIKE copied",
                "INSERT INTO copied VALUES (0), (1)");
        trial.sync();
        trial.source.execute("INSERT INTO streamed VALUES (0), (1)");
        trial.sync();
    }

    @FourWays
    void aKeyMayBeEveryColumnOrAUniqueIndexOrOutOfOrder(Direction direction) {
        Trial trial = trial(
                        direction,
                        "CREATE TABLE pairs (a int, b int, PRIMARY KEY (b, a))",
                        "CREATE TABLE coded (v int, code varchar(9) NOT NULL)",
                        "CREATE UNIQUE INDEX by_code ON coded (code)",
                        "INSERT INTO pairs VALUES (1, 2), (2, 1), (3, 1), (1, 3), (2, 2)",
                        "INSERT INTO coded VALUES (1, 'a'), (2, 'b')")
                .set("copy.chunk-rows", 2);
        trial.source.execute(trial.source.dialect("DO 0", "ALTER TABLE coded REPLICA IDENTITY USING INDEX by_code"));
        trial.sync();
        trial.source.execute(
                "DELETE FROM pairs WHERE a = 1",
                "INSERT INTO pairs VALUES (1, 2)",
                "UPDATE pairs SET b = 7 WHERE a = 3",
                "UPDATE coded SET code = 'c' WHERE v = 1",
                "UPDATE coded SET v = 5");
        trial.sync();
    }

    @FromMySql
    void aKeyMayBeAPrefixOrDescend(Direction direction) {
        Trial trial = trial(
                        direction,
                        "CREATE TABLE prefixed (k text, v int, PRIMARY KEY (k(3)))",
                        "CREATE TABLE falling (a int, b int, v int, PRIMARY KEY (a DESC, b))",
                        "INSERT INTO prefixed VALUES ('aaa1', 1), ('bbb2', 2), ('ccc3', 3)",
                        "INSERT INTO falling VALUES (1, 1, 0), (1, 2, 0), (2, 1, 0), (2, 2, 0), (3, 0, 0)")
                .set("copy.chunk-rows", 2);
        trial.sync();
        trial.source.execute(
                "UPDATE prefixed SET k = 'aaa2' WHERE v = 1",
                "DELETE FROM prefixed WHERE v = 2",
                "UPDATE falling SET v = 1");
        trial.sync();
    }

    @FromPostgres
    void aDeferredKeyMayCollideWithinAStatement(Direction direction) {
        Trial trial = trial(
                direction,
                "CREATE TABLE t (k int PRIMARY KEY DEFERRABLE, v int)",
                "ALTER TABLE t REPLICA IDENTITY FULL",
                "INSERT INTO t VALUES (1, 1), (2, 2), (3, 3)");
        trial.sync();
        trial.source.execute("UPDATE t SET k = k + 1");
        trial.sync();
    }

    @FromPostgres
    void aReplicaIdentityOtherThanThePrimaryKeyIsFollowedOrRefused(Direction direction) {
        Trial trial = trial(
                direction,
                "CREATE TABLE t (k int PRIMARY KEY, u int NOT NULL CONSTRAINT by_u UNIQUE)",
                "ALTER TABLE t REPLICA IDENTITY USING INDEX by_u",
                "INSERT INTO t VALUES (1, 1), (2, 2)");
        trial.syncOrStop("REPLICA IDENTITY");
        trial.source.execute("UPDATE t SET k = 7 WHERE k = 1", "DELETE FROM t WHERE k = 2");
        trial.syncOrStop("REPLICA IDENTITY");
    }

    @FromPostgres
    void aLargeValueThatAnUpdateLeavesAloneIsKept(Direction direction) {
        Trial trial = trial(
                direction,
                "CREATE TABLE t (k int PRIMARY KEY, n int, b text)",
                "CREATE TABLE bag (n int, b text)",
                "ALTER TABLE bag REPLICA IDENTITY FULL",
                "ALTER TABLE t ALTER b SET STORAGE EXTERNAL",
                "ALTER TABLE bag ALTER b SET STORAGE EXTERNAL",
                "INSERT INTO t SELECT n, 0, repeat(n::text, 50000) FROM generate_series(1, 3) n",
                "INSERT INTO bag SELECT n, b FROM t");
        trial.sync();
        trial.source.execute(
                "UPDATE t SET n = 1",
                "UPDATE t SET k = 12 WHERE k = 2",
                "INSERT INTO t VALUES (2, 0, repeat('r', 50000))",
                "UPDATE t SET n = 2",
                "UPDATE t SET k = 22 WHERE k = 2",
                "UPDATE t SET b = NULL WHERE k = 3",
                "UPDATE bag SET n = 1");
        trial.sync();
    }
}
