package org.crossdock.databases.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.crossdock.databases.rig.Direction.POSTGRES_TO_POSTGRES;

import java.util.List;
import java.util.stream.Stream;
import org.crossdock.databases.rig.Await;
import org.crossdock.databases.rig.Database;
import org.crossdock.databases.rig.Direction;
import org.crossdock.databases.rig.FromPostgres;
import org.crossdock.databases.rig.Host;
import org.crossdock.databases.rig.OnServers;
import org.crossdock.databases.rig.Running;
import org.crossdock.databases.rig.Trial;
import org.crossdock.spi.Problem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** PostgreSQL logs no DDL, and keeps its log for as long as a slot asks. */
class PostgresLogTest extends OnServers {
    private Trial streaming() {
        Trial trial = trial(
                POSTGRES_TO_POSTGRES,
                "CREATE TYPE mood AS ENUM ('low')",
                "CREATE TABLE t (k int PRIMARY KEY, a int, b int, m mood)",
                "INSERT INTO t VALUES (1, 10, 20, 'low')",
                "CREATE TABLE parts (k int PRIMARY KEY) PARTITION BY LIST (k)",
                "CREATE TABLE part1 PARTITION OF parts FOR VALUES IN (1)",
                "INSERT INTO parts VALUES (1)");
        trial.sync();
        return trial;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            .t     | ALTER TABLE t ADD c int DEFAULT 5
            .t     | ALTER TABLE t DROP b; INSERT INTO t VALUES (2, 3)
            .t     | ALTER TABLE t DROP m; ALTER TABLE t ADD m mood
            .t     | ALTER TABLE t ALTER a TYPE int USING a * 100
            .t     | ALTER TABLE t RENAME a TO x; ALTER TABLE t RENAME b TO a; ALTER TABLE t RENAME x TO b; UPDATE t SET a = 1
            .t     | DROP TABLE t; CREATE TABLE t (k int PRIMARY KEY, a int, b int, m mood); INSERT INTO t VALUES (5)
            .t     | ALTER TABLE t RENAME TO old; CREATE TABLE t (LIKE old INCLUDING ALL); DROP TABLE old
            .t     | ALTER TYPE mood RENAME VALUE 'low' TO 'calm'
            .t     | ALTER TYPE mood ADD VALUE 'high'; UPDATE t SET m = 'high'
            .fresh | CREATE TABLE fresh (k int PRIMARY KEY); INSERT INTO fresh VALUES (1)
            .parts | DROP TABLE part1
            .parts | TRUNCATE part1
            .parts | CREATE TABLE part2 (k int PRIMARY KEY); INSERT INTO part2 VALUES (2); ALTER TABLE parts ATTACH PARTITION part2 FOR VALUES IN (2)
            """)
    void aChangeOfSchemaIsAppliedOrStopsByName(String word, String statements) {
        Trial trial = streaming();
        trial.source.execute(statements.split("; "));
        trial.syncOrStop(word);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ALTER TABLE t ALTER a TYPE int USING a * 100",
                "DROP TABLE t; CREATE TABLE t (k int PRIMARY KEY, a int, b int, m mood); INSERT INTO t VALUES (5)"
            })
    void copyingAgainMendsATableThatChangedUnlogged(String change) {
        Trial trial = streaming();
        trial.source.execute(change, "DELETE FROM parts");
        trial.stop();
        trial.copyAgain("t");
        trial.sync();
        trial.source.execute("INSERT INTO t VALUES (6)");
        trial.sync();
    }

    @Test
    void aChangeOfSchemaStopsARunningTask() {
        Trial trial = streaming();
        Running running = trial.start().untilStreaming();
        trial.source.execute("ALTER TABLE t ADD c int", "INSERT INTO t (k, c) VALUES (2, 3)");
        assertThat(Trial.problem(running.outcome()).toString()).contains("public.t");
        assertThat(trial.target.rows("SELECT k FROM t")).containsExactly("1");
    }

    @Test
    void everydayTrafficDoesNotStopIt() {
        Trial trial = streaming();
        trial.source.execute(
                "VACUUM FULL t",
                "CLUSTER t USING t_pkey",
                "ANALYZE",
                "CREATE INDEX ON t (a)",
                "REINDEX TABLE t",
                "CREATE VIEW v AS SELECT k FROM t",
                "SELECT pg_logical_emit_message(true, 'other', 'x')",
                "SELECT pg_logical_emit_message(false, 'other', 'x')",
                "BEGIN; INSERT INTO t VALUES (2); SAVEPOINT s; INSERT INTO t VALUES (3); ROLLBACK TO s; COMMIT");
        trial.sync();
    }

    @FromPostgres
    void truncateIsAppliedInItsPlace(Direction direction) {
        Trial trial = trial(
                direction,
                "CREATE TABLE p (k int PRIMARY KEY)",
                "CREATE TABLE c (k int PRIMARY KEY REFERENCES p)",
                "INSERT INTO p VALUES (1)",
                "INSERT INTO c VALUES (1)");
        trial.sync();
        trial.source.execute(
                "BEGIN; INSERT INTO p VALUES (2); TRUNCATE p CASCADE; INSERT INTO p VALUES (1), (3); COMMIT");
        trial.sync();
    }

    @Test
    void anIdleTaskLetsTheSourceDiscardItsLog() {
        Trial trial = streaming();
        Running running = trial.start().untilStreaming();
        closing(new Database(Host.POSTGRES)).execute("CREATE TABLE noise AS SELECT generate_series(1, 20000)");
        String end = trial.source.value("SELECT pg_current_wal_lsn()");
        running.until(
                "the slot to move",
                progress -> trial.source
                        .value("SELECT confirmed_flush_lsn >= '" + end
                                + "' FROM pg_replication_slots WHERE database = current_database()")
                        .equals("t"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "pg_drop_replication_slot(slot_name)",
                "pg_replication_slot_advance(slot_name, pg_current_wal_lsn())"
            })
    void aSlotThatSomeoneDroppedOrMovedIsNeverJumpedOver(String call) {
        Trial trial = streaming();
        trial.source.execute("INSERT INTO t VALUES (2)");
        String slots = " FROM pg_replication_slots WHERE database = current_database()";
        Await.until(
                "the slot to be free",
                () -> trial.source.value("SELECT active" + slots).equals("f"));
        trial.source.execute("SELECT " + call + slots);
        assertThat(trial.stop().code()).isEqualTo(Problem.Code.LOG_LOST);
    }

    @Test
    void aTableThatSomeoneTookOutOfThePublicationIsNotMissed() {
        Trial trial = streaming();
        trial.source.execute(
                "ALTER PUBLICATION " + trial.source.value("SELECT pubname FROM pg_publication") + " DROP TABLE t",
                "INSERT INTO t VALUES (2)");
        trial.syncOrStop("public.t", "ublication");
    }

    @Test
    void aCommitThatIsNotYetFlushedCountsAsCaughtUpWith() {
        Trial trial = streaming();
        trial.source.execute("SET synchronous_commit = off", "INSERT INTO t VALUES (2)");
        trial.sync();
    }

    @FromPostgres
    void theDatabasesOwnSettingsDoNotChangeValues(Direction direction) {
        Trial trial = trial(
                direction,
                "CREATE TABLE t (k int PRIMARY KEY, d date, f float8, b bytea, i interval, s text, z timestamptz)");
        String insert =
                "INSERT INTO t VALUES (%s, '2020-02-03', 0.30000000000000004, '\\x005c', '-1 day 2 hours', 'a\\b', '1880-01-01')";
        trial.source.execute(insert.formatted(1));
        List<Database> sides = Stream.of(trial.source, trial.target)
                .filter(side -> side.host.isPostgres())
                .toList();
        for (String setting : List.of(
                "datestyle = 'SQL, DMY'",
                "extra_float_digits = -3",
                "bytea_output = escape",
                "intervalstyle = sql_standard",
                "standard_conforming_strings = off",
                "search_path = ''",
                "default_transaction_isolation = serializable")) {
            sides.forEach(side -> side.execute("ALTER DATABASE " + side.name + " SET " + setting));
        }
        trial.catchUp();
        trial.source.execute(insert.formatted(2));
        trial.catchUp();
        sides.forEach(side -> side.execute("ALTER DATABASE " + side.name + " RESET ALL"));
        assertThat(trial.differences()).isEmpty();
    }
}
