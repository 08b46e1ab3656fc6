package org.crossdock.databases.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.crossdock.databases.rig.Direction.MYSQL_TO_POSTGRES;
import static org.crossdock.databases.rig.Direction.POSTGRES_TO_MYSQL;
import static org.crossdock.databases.rig.Direction.POSTGRES_TO_POSTGRES;

import java.util.List;
import org.crossdock.databases.rig.BothWays;
import org.crossdock.databases.rig.Direction;
import org.crossdock.databases.rig.OnServers;
import org.crossdock.databases.rig.Running;
import org.crossdock.databases.rig.Trial;
import org.crossdock.engine.Outcome;
import org.crossdock.engine.progress.Phase;
import org.crossdock.servers.ThrowawayServer;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What must not start is refused with one clear problem, and leaves nothing behind. */
class RefusalsTest extends OnServers {
    private static final String[] TABLE = {"CREATE TABLE t (k int PRIMARY KEY, v int)", "INSERT INTO t VALUES (1, 1)"};

    @BothWays
    void aWrongPassword(Direction direction) {
        for (String server : List.of("sources[0]", "target")) {
            Problem problem =
                    trial(direction, TABLE).set(server + ".password", "hunter2").refusal();
            assertThat(problem.code()).isEqualTo(Problem.Code.LOGIN);
            assertThat(problem.toString()).contains("dba@127.0.0.1").doesNotContain("hunter2");
        }
    }

    @BothWays
    void aServerThatIsNotThere(Direction direction) {
        Trial trial = trial(direction, TABLE);
        String port = ":" + ThrowawayServer.freePort();
        Problem problem = trial.set("sources[0].url", trial.source.url().replaceFirst(":\\d+", port))
                .refusal();
        assertThat(problem.code()).isEqualTo(Problem.Code.CONNECTION);
        assertThat(problem.toString()).contains(port);
    }

    @Test
    void aDatabaseOrASchemeThatIsNotThere() {
        Trial trial = trial(MYSQL_TO_POSTGRES, TABLE);
        assertThat(trial.set("target.url", trial.target.url() + "_typo")
                        .refusal()
                        .toString())
                .contains("_typo", "does not exist");
        assertThat(trial.set("target.url", "oracle://dba@127.0.0.1:" + trial.target.server.port())
                        .refusal()
                        .toString())
                .contains("oracle", "postgresql");
    }

    @Test
    void aTargetUrlThatNamesAnotherDatabaseThanTheRoutes() {
        Trial trial = trial(POSTGRES_TO_MYSQL, TABLE);
        trial.set("target.url", trial.target.url() + "/" + trial.target.name).set("routes[0].to", "elsewhere.*");
        assertThat(trial.refusal().toString())
                .contains("would go into elsewhere", "route to " + trial.target.name + ".*");
        assertThat(trial.set("routes[0].to", trial.target.name + ".*").preview().problems())
                .isEmpty();
    }

    @BothWays
    void patternsThatMatchNothing(Direction direction) {
        assertThat(trial(direction, TABLE)
                        .set("tables.include[0]", "shpo.*")
                        .refusal()
                        .toString())
                .contains("shpo.*");
    }

    @BothWays
    void oneMistypedTableAmongOthers(Direction direction) {
        Trial trial = trial(direction, TABLE);
        assertThat(trial.set("tables.include[1]", "shpo.orders").refusal().toString())
                .contains("shpo.orders");
    }

    @BothWays
    void aTargetTableWithRows(Direction direction) {
        Trial trial = trial(direction, TABLE);
        trial.source.execute("CREATE TABLE other (k int PRIMARY KEY)");
        trial.target.execute(TABLE[0], "INSERT INTO t VALUES (5, 5)");
        assertThat(trial.refusal().code()).isEqualTo(Problem.Code.TARGET_NOT_EMPTY);
        assertThat(trial.target.rows("SELECT * FROM t")).containsExactly("5|5");
        assertThat(trial.status().phase()).isEqualTo(Phase.NEW);
    }

    @BothWays
    void aTargetThatIsTheSourceUnderAnotherAddress(Direction direction) {
        Trial trial = trial(direction, TABLE[0]);
        trial.set("target.url", trial.source.url().replace("127.0.0.1", "localhost"))
                .set("target.password", direction.source.server().password())
                .set("routes[0].to", "*.*");
        assertThat(trial.refusal().code()).isEqualTo(Problem.Code.TARGET_IS_SOURCE);
    }

    @BothWays
    void aSecondRunner(Direction direction) {
        Trial trial = trial(direction, TABLE);
        Running first = trial.start().untilStreaming();
        assertThat(trial.run())
                .isInstanceOfSatisfying(
                        Outcome.Refused.class,
                        refused -> assertThat(Trial.problem(refused).code()).isEqualTo(Problem.Code.ALREADY_RUNNING));
        assertThatThrownBy(trial::reset).isInstanceOf(CrossdockException.class);
        trial.source.execute("INSERT INTO t VALUES (2, 2)");
        first.until("the row", progress -> progress.changes().inserts() == 1).stop();
        assertThat(trial.differences()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE TABLE bare (a int)",
                "CREATE TABLE bare (a int PRIMARY KEY); ALTER TABLE bare REPLICA IDENTITY NOTHING",
                "CREATE TABLE bare (a int PRIMARY KEY DEFERRABLE)",
                "CREATE TABLE bare (a int) PARTITION BY LIST (a); CREATE TABLE bare_rest PARTITION OF bare DEFAULT; ALTER TABLE bare REPLICA IDENTITY FULL"
            })
    void aTableWhosePublicationWouldBreakTheSourcesOwnUpdates(String table) {
        Trial trial = trial(POSTGRES_TO_POSTGRES, table, "INSERT INTO bare VALUES (1)");
        assertThat(trial.refusal().toString()).contains("bare", "REPLICA IDENTITY");
        trial.source.execute("UPDATE bare SET a = 2");
        trial.set("mode", "full").sync();
    }

    @Test
    void aTableThatIsNotLogged() {
        assertThat(trial(POSTGRES_TO_POSTGRES, "CREATE UNLOGGED TABLE scratch (k int PRIMARY KEY)")
                        .refusal()
                        .toString())
                .contains("scratch");
    }

    @ParameterizedTest
    @CsvSource({"binlog_format, STATEMENT", "binlog_format, MIXED"})
    void aLogThatDoesNotHoldWholeRows(String setting, String value) {
        Trial trial = trial(MYSQL_TO_POSTGRES, TABLE);
        closing(trial.source.setGlobal(setting, value));
        assertThat(trial.refusal().toString()).contains(setting);
    }

    @Test
    void aTableWithoutTransactions() {
        assertThat(trial(MYSQL_TO_POSTGRES, "CREATE TABLE loose (k int PRIMARY KEY) ENGINE = MyISAM")
                        .refusal()
                        .toString())
                .contains("loose", "InnoDB");
        Trial trial = trial(POSTGRES_TO_MYSQL, TABLE);
        trial.target.execute(TABLE[0] + " ENGINE = MyISAM");
        assertThat(trial.refusal().toString()).contains(".t", "InnoDB");
    }

    @BothWays
    void aSourceUserWhoMayReadButNotStream(Direction direction) {
        Trial trial = trial(direction, TABLE);
        String user = trial.useNewUser(trial.source);
        trial.source.execute("GRANT SELECT ON t TO " + user);
        assertThat(trial.refusal().code()).isEqualTo(Problem.Code.PRIVILEGE);
        trial.set("mode", "full").sync();
    }

    @BothWays
    void aSourceUserWhoSeesOnlySomeColumns(Direction direction) {
        Trial trial = trial(direction, TABLE).set("mode", "full");
        trial.source.execute("GRANT SELECT (k) ON t TO " + trial.useNewUser(trial.source));
        assertThat(trial.refusal().code()).isEqualTo(Problem.Code.PRIVILEGE);
    }

    @Test
    void aSourceUserFromWhomAPolicyHidesRows() {
        Trial trial = trial(POSTGRES_TO_POSTGRES, TABLE).set("mode", "full");
        trial.source.execute(
                "ALTER TABLE t ENABLE ROW LEVEL SECURITY", "GRANT SELECT ON t TO " + trial.useNewUser(trial.source));
        assertThat(trial.refusal().toString()).containsIgnoringCase("security");
    }

    @BothWays
    void aTargetUserWhoMayNotCreate(Direction direction) {
        Trial trial = trial(direction, TABLE);
        trial.useNewUser(trial.target);
        assertThat(trial.refusal().code()).isEqualTo(Problem.Code.PRIVILEGE);
    }

    @Test
    void aTargetUserWhoMayNotSilenceTriggers() {
        Trial trial = trial(MYSQL_TO_POSTGRES, TABLE);
        trial.source.execute("CREATE TABLE c (k int PRIMARY KEY, t int, FOREIGN KEY (t) REFERENCES t (k))");
        String user = trial.useNewUser(trial.target);
        trial.target.execute("ALTER DATABASE " + trial.target.name + " OWNER TO " + user);
        assertThat(trial.refusal().toString()).contains("session_replication_role");
        trial.target.execute("GRANT SET ON PARAMETER session_replication_role TO " + user);
        trial.sync();
    }

    @Test
    void aStartThatFailsLeavesNoSlot() {
        Trial trial = trial(
                POSTGRES_TO_MYSQL, "CREATE TABLE t (k int PRIMARY KEY, v float8)", "INSERT INTO t VALUES (1, 'NaN')");
        assertThat(trial.stop().code()).isEqualTo(Problem.Code.VALUE);
        assertThat(trial.source.subscriptions()).isEmpty();
    }

    @Test
    void aTaskThatOnlyComparesIsVerifiedButNeverRun() {
        Trial trial = trial(
                        Direction.POSTGRES_TO_POSTGRES,
                        "CREATE TABLE t (k int PRIMARY KEY, v int)",
                        "INSERT INTO t VALUES (1, 1)")
                .set("mode", "verify")
                .set("copy.existing", "upsert");
        trial.target.execute("CREATE TABLE t (k int PRIMARY KEY, v int)", "INSERT INTO t VALUES (1, 2)");
        assertThat(trial.refusal().cause()).contains("only compares");
        assertThat(trial.verify().counts().different()).isEqualTo(1);
        assertThat(trial.target.rows("SELECT v FROM t")).containsExactly("2");
    }

    @Test
    void aTaskThatIsOnlyToBeCheckedIsNotRun() {
        Trial trial = trial(Direction.POSTGRES_TO_POSTGRES, "CREATE TABLE t (k int PRIMARY KEY)")
                .set("check-only", true);

        assertThat(trial.preview().problems()).isEmpty();
        assertThat(trial.refusal().cause()).contains("check-only");
    }
}
