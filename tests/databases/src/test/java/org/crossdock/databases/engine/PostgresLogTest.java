package org.crossdock.databases.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.crossdock.databases.rig.Direction.POSTGRES_TO_POSTGRES;

import java.sql.Connection;
import java.sql.SQLException;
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
import org.crossdock.servers.ServerKind;
import org.crossdock.servers.ThrowawayServer;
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
    @ValueSource(
            strings = {
                "ALTER TABLE t ADD c int NOT NULL DEFAULT 5, ADD z timestamptz DEFAULT now(); INSERT INTO t VALUES (2); CREATE UNIQUE INDEX ON t (a)",
                "ALTER TABLE t DROP m; ALTER TABLE t ADD m mood; ALTER TABLE t RENAME a TO x; ALTER TABLE t RENAME b TO a; ALTER TABLE t RENAME x TO b; UPDATE t SET a = 1",
                "ALTER TABLE t ALTER a TYPE bigint USING a * 100; ALTER TYPE mood RENAME VALUE 'low' TO 'calm'; DROP TABLE part1",
                "ALTER TABLE t RENAME TO old; CREATE TABLE t (LIKE old INCLUDING ALL); INSERT INTO t VALUES (5); UPDATE old SET a = 0; DROP TABLE parts",
                "CREATE TYPE size AS ENUM ('s'); ALTER TABLE t ADD s size DEFAULT 's'; ALTER TYPE mood ADD VALUE 'high'; UPDATE t SET m = 'high'",
                "CREATE TABLE part2 (k int PRIMARY KEY); INSERT INTO part2 VALUES (2); ALTER TABLE parts ATTACH PARTITION part2 FOR VALUES IN (2); TRUNCATE part1"
            })
    void aChangeOfSchemaReachesATargetThatWasStopped(String statements) {
        Trial trial = streaming();
        trial.source.execute(statements.split("; "));
        trial.sync();
    }

    @FromPostgres
    void aRunningTaskFollowsChangesOfSchema(Direction direction) {
        Trial trial = trial(direction, "CREATE TABLE t (k int PRIMARY KEY, a int)", "INSERT INTO t VALUES (1, 1)");
        Running running = trial.start().untilStreaming();
        trial.source.execute(
                "BEGIN; INSERT INTO t VALUES (2, 2); ALTER TABLE t ADD c varchar(3) NOT NULL DEFAULT 'new'; UPDATE t SET c = 'set' WHERE k = 2; COMMIT",
                "ALTER TABLE t RENAME TO u",
                "CREATE TABLE fresh (k int PRIMARY KEY); INSERT INTO fresh VALUES (1)");
        running.until("the new names", progress -> trial.target.tables().containsAll(List.of("u", "fresh")))
                .stop();
        trial.sync();
    }

    @FromPostgres
    void foreignKeysGoBeforeTheirColumnsAndComeAfterThem(Direction direction) {
        Trial trial = trial(
                direction,
                "CREATE TABLE a (k int PRIMARY KEY, u int UNIQUE, up int)",
                "CREATE TABLE b (k int PRIMARY KEY, up int REFERENCES a (u))");
        trial.sync();
        trial.source.execute(
                "ALTER TABLE a DROP u CASCADE",
                "ALTER TABLE b ADD u int UNIQUE",
                "ALTER TABLE a ADD FOREIGN KEY (up) REFERENCES b (u)");
        trial.sync();
        String keys =
                "SELECT table_name FROM information_schema.table_constraints WHERE constraint_type = 'FOREIGN KEY' AND table_schema = '"
                        + trial.target.namespace().name() + "'";
        assertThat(trial.target.rows(keys)).containsExactly("a");
        trial.source.execute(
                "ALTER TABLE b DROP CONSTRAINT b_u_key CASCADE",
                "INSERT INTO b VALUES (1, 1, 1), (2, 1, 1)",
                "UPDATE b SET u = k",
                "ALTER TABLE b ADD UNIQUE (u)",
                "ALTER TABLE a ADD FOREIGN KEY (up) REFERENCES b (u)");
        trial.sync();
        assertThat(trial.target.rows(keys)).containsExactly("a");
    }

    @FromPostgres
    void commentsReachARunningTarget(Direction direction) {
        Trial trial = trial(direction, "CREATE TABLE t (k int PRIMARY KEY, a int)", "COMMENT ON TABLE t IS 'old'");
        Running running = trial.start().untilStreaming();
        String query = trial.target.dialect(
                "SELECT table_comment FROM information_schema.tables WHERE table_schema = database()",
                "SELECT obj_description('t'::regclass)");
        trial.source.execute("CREATE INDEX ON t (a); COMMENT ON TABLE t IS 'new'");
        running.until("the comment", progress -> trial.target.value(query).equals("new"));
        trial.source.execute("COMMENT ON TABLE t IS 'newer'");
        running.until("the next comment", progress -> trial.target.value(query).equals("newer"));
    }

    @Test
    void whatTablesInheritChangesInAllOfThem() {
        Trial trial = trial(
                POSTGRES_TO_POSTGRES,
                "CREATE TABLE z (k int PRIMARY KEY, a int, b int)",
                "CREATE TABLE c (own int, PRIMARY KEY (k)) INHERITS (z)",
                "INSERT INTO c VALUES (1, 2, 3, 4)");
        trial.sync();
        trial.source.execute(
                "ALTER TABLE z ADD n text DEFAULT 'n', DROP a",
                "ALTER TABLE z RENAME b TO a",
                "INSERT INTO c (k, a) VALUES (2, 5)",
                "ALTER TABLE z RENAME TO y");
        trial.sync();
        trial.source.execute("CREATE INDEX ON c (a)", "ALTER TABLE y ADD CHECK (a > 0)");
        trial.sync();
    }

    @Test
    void aNewLabelReachesADomainOverItsType() {
        Trial trial = trial(
                POSTGRES_TO_POSTGRES,
                "CREATE TYPE mood AS ENUM ('low')",
                "CREATE DOMAIN feeling AS mood",
                "CREATE TABLE t (k int PRIMARY KEY, f feeling)");
        trial.sync();
        trial.source.execute("ALTER TYPE mood ADD VALUE 'high'", "INSERT INTO t VALUES (1, 'high')");
        trial.sync();
    }

    @Test
    void aTableThatLosesItsKeyIsLetGoUntilItHasOneAgain() {
        Trial trial = streaming();
        trial.source.execute("ALTER TABLE t DROP CONSTRAINT t_pkey");
        assertThat(trial.stop().toString()).contains("public.t", "REPLICA IDENTITY");
        trial.source.execute("UPDATE t SET a = 1", "ALTER TABLE t ADD PRIMARY KEY (a)");
        trial.sync();
    }

    private Trial withUsersSlot() {
        Trial trial = trial(
                POSTGRES_TO_POSTGRES,
                "CREATE TABLE t (k int PRIMARY KEY)",
                "CREATE PUBLICATION \"Their's\" FOR TABLE t");
        trial.source.execute("SELECT pg_create_logical_replication_slot(current_database(), 'pgoutput')");
        return trial.set("mode", "incremental")
                .set("sources[0].start.slot", trial.source.name)
                .set("sources[0].start.publication", "Their's");
    }

    @Test
    void aStreamBeginsAtAnLsnOfTheUsersSlotAndThenNeedsNeitherItNorTheirPublication() {
        Trial trial = withUsersSlot();
        String stands = "SELECT confirmed_flush_lsn FROM pg_replication_slots WHERE slot_name = current_database()";
        String before = trial.source.value(stands);
        trial.source.execute("INSERT INTO t VALUES (1)");
        trial.set("sources[0].start.lsn", trial.source.value("SELECT pg_current_wal_lsn()"));
        trial.source.execute("INSERT INTO t VALUES (2)");
        trial.catchUp();
        assertThat(trial.source.value(stands)).isEqualTo(before);
        trial.source.execute(
                "SELECT pg_drop_replication_slot(current_database())",
                "DROP PUBLICATION \"Their's\"",
                "INSERT INTO t VALUES (3)");
        trial.catchUp();
        assertThat(trial.target.rows("SELECT k FROM t")).containsExactlyInAnyOrder("2", "3");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            lsn         | 0/1        | SELECT 1                          | no longer holds
            lsn         | FFFF/0     | SELECT 1                          | has not come
            lsn         | 12'        | SELECT 1                          | not an LSN
            slot        | none       | SELECT 1                          | no logical replication slot
            publication | late       | CREATE PUBLICATION late FOR TABLE t | made or changed
            publication | Their's    | ALTER TABLE t ADD c int           | columns
            publication | Their's    | CREATE TABLE u (k int PRIMARY KEY) | does not hold
            """)
    void aStartThatTheSlotCannotServeIsRefused(String key, String value, String statement, String words) {
        Trial trial = withUsersSlot().set("sources[0].start." + key, value);
        trial.source.execute(statement);
        List<String> kept = trial.source.subscriptions();
        assertThat(trial.stop().cause()).contains(words);
        assertThat(trial.source.subscriptions()).isEqualTo(kept);
        assertThat(trial.target.tables()).isEmpty();
    }

    @Test
    void aLoadThatAnOlderTransactionOutlastsArrivesOnceThroughStops() throws SQLException {
        Trial trial = streaming();
        try (Connection older = trial.source.connect()) {
            Database.run(older, "BEGIN; INSERT INTO t VALUES (-1)");
            trial.source.execute("COPY t (k) FROM PROGRAM 'seq 2 20000'");
            Database.run(older, "INSERT INTO t VALUES (-2); COMMIT");
        }
        trial.start(run -> run.setThrottle(5000)).untilStreaming().stop();
        trial.sync();
        assertThat(trial.target.value("SELECT count(*) FROM t")).isEqualTo("20002");
    }

    @Test
    void aPausedTaskKeepsItsLogAndGoesOn() {
        Trial trial = streaming();
        Running running = trial.start().untilStreaming();
        running.run.setPaused(true);
        trial.source.execute("INSERT INTO t SELECT generate_series(2, 1000)");
        String end = trial.source.value("SELECT pg_current_wal_lsn()");
        String slot = " >= '" + end
                + "' FROM pg_replication_slots LEFT JOIN pg_stat_replication ON pid = active_pid WHERE database = current_database()";
        running.until(
                "the rows to be sent",
                progress -> trial.source.value("SELECT sent_lsn" + slot).equals("t"));
        boolean acknowledged =
                trial.source.value("SELECT confirmed_flush_lsn" + slot).equals("t");
        assertThat(acknowledged).isEqualTo(acknowledged && trial.differences().isEmpty());
        running.run.setPaused(false);
        running.until(
                "the slot to move",
                progress ->
                        trial.source.value("SELECT confirmed_flush_lsn" + slot).equals("t"));
        assertThat(trial.differences()).isEmpty();
    }

    @Test
    void aPausedTaskDoesNotKeepItsSourceFromShuttingDown() {
        ThrowawayServer server = closing(ServerKind.POSTGRES.start());
        Trial trial = closing(new Trial(new Database(Host.POSTGRES, server), new Database(Host.POSTGRES)));
        trial.source.execute("CREATE TABLE t (k int PRIMARY KEY)");
        Running running = trial.start().untilStreaming();
        running.run.setPaused(true);
        trial.source.execute("INSERT INTO t VALUES (1)");
        server.stop();
        server.start();
        running.run.setPaused(false);
        running.until("the row", progress -> trial.differences().isEmpty());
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

    @ParameterizedTest
    @ValueSource(strings = {"DROP TABLE t", "SET (publish = 'delete')"})
    void aTableThatSomeoneTookOutOfThePublicationIsNotMissed(String change) {
        Trial trial = streaming();
        trial.source.execute(
                "ALTER PUBLICATION " + trial.source.value("SELECT pubname FROM pg_publication") + " " + change,
                "INSERT INTO t VALUES (2)");
        trial.sync();
    }

    /** Before version 15 a publication can be narrowed only by its options. */
    @ParameterizedTest
    @ValueSource(
            strings = {"SET TABLE parts, t WHERE (k = 1)", "SET TABLE parts, t (k, a)", "ADD TABLE part1 WHERE (k = 0)"
            })
    void aFilterThatSomeoneAddsIsTakenOffAgain(String change) {
        Trial trial = streaming();
        boolean hasFilters = Integer.parseInt(trial.source.value("SHOW server_version_num")) >= 150000;
        trial.source.execute(
                "ALTER PUBLICATION " + trial.source.value("SELECT pubname FROM pg_publication") + " "
                        + (hasFilters ? change : "SET (publish_via_partition_root)"),
                "INSERT INTO t VALUES (2, 2, 2); DELETE FROM parts");
        trial.sync();
        trial.source.execute("INSERT INTO t VALUES (3, 3, 3); INSERT INTO parts VALUES (1)");

        trial.sync();
    }

    @Test
    void aDroppedPublicationIsALostLog() {
        Trial trial = streaming();
        trial.source.execute(
                "DROP PUBLICATION " + trial.source.value("SELECT pubname FROM pg_publication"),
                "INSERT INTO t VALUES (2)");

        assertThat(trial.stop().toString()).contains("publication", "was dropped", "Reset");
    }

    @Test
    void aPublicationThatWasNarrowedForAWhileHidesNoRow() {
        Trial trial = streaming();
        String alter = "ALTER PUBLICATION " + trial.source.value("SELECT pubname FROM pg_publication");
        trial.source.execute(
                alter + " SET (publish = 'delete')",
                "INSERT INTO t VALUES (2)",
                alter + " SET (publish = 'insert, update, delete, truncate')");
        trial.sync();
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
