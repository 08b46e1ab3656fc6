package org.crossdock.databases.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.crossdock.databases.rig.BothWays;
import org.crossdock.databases.rig.Database;
import org.crossdock.databases.rig.Direction;
import org.crossdock.databases.rig.FourWays;
import org.crossdock.databases.rig.FromMySql;
import org.crossdock.databases.rig.OnServers;
import org.crossdock.databases.rig.Trial;
import org.crossdock.spi.CrossdockException;

/** Rows and indexes that the target had before the task, through stops and changes on the source. */
class ExistingTablesTest extends OnServers {
    private static final String TABLE = "CREATE TABLE t (k int PRIMARY KEY, v int)";
    private static final String OWN_ROWS = "SELECT k, v FROM t WHERE v < 0 ORDER BY k";

    private Trial thousandRows(Direction direction, String existing) {
        Trial trial = trial(direction, TABLE)
                .set("copy.existing", existing)
                .set("copy.chunk-rows", 100)
                .set("copy.workers", 1);
        trial.source.execute(
                "INSERT INTO t SELECT 2 * n, n FROM " + trial.source.numbers(1000),
                trial.source.dialect("ANALYZE TABLE t", "ANALYZE"));
        trial.target.execute(TABLE, "INSERT INTO t VALUES (1, -1), (1001, -1), (9999, -1)");
        return trial;
    }

    private static void assertEqualButForOwnRows(Trial trial) {
        assertThat(trial.target.rows(OWN_ROWS)).containsExactly("1|-1", "1001|-1", "9999|-1");
        assertThat(trial.target.rows("SELECT * FROM t WHERE v >= 0 ORDER BY k"))
                .isEqualTo(trial.source.rows("SELECT * FROM t ORDER BY k"));
    }

    @BothWays
    void truncateEmptiesOnceAndOnlyThatTable(Direction direction) {
        Trial trial = thousandRows(direction, "truncate");
        trial.target.execute(
                "CREATE TABLE own (k int PRIMARY KEY, FOREIGN KEY (k) REFERENCES t (k) ON DELETE CASCADE)",
                "INSERT INTO own VALUES (1)");
        trial.stopInTheCopy(200);
        trial.source.execute("DELETE FROM t WHERE k = 2");
        trial.sync();
        assertThat(trial.target.rows("SELECT k FROM own")).containsExactly("1");
    }

    @BothWays
    void truncateWaitsUntilNothingRefusesTheTask(Direction direction) {
        Trial trial = thousandRows(direction, "truncate").columnRule("t", "typo", "drop", "true");
        trial.refusal();
        assertThat(trial.target.rows(OWN_ROWS)).hasSize(3);
    }

    @BothWays
    void appendKeepsEarlierRows(Direction direction) {
        Trial trial = thousandRows(direction, "append").set("mode", "full");
        trial.stopInTheCopy(200);
        trial.catchUp();
        assertEqualButForOwnRows(trial);
        assertThatThrownBy(() -> trial.copyAgain("t")).isInstanceOf(CrossdockException.class);
    }

    @FromMySql
    void appendStopsAtAKeyThatIsTaken(Direction direction) {
        Trial trial = thousandRows(direction, "append").set("mode", "full");
        trial.source.execute("INSERT INTO t VALUES (1001, 5)");
        assertThat(trial.stop().toString()).contains(".t", "1001");
        assertThat(trial.target.rows(OWN_ROWS)).hasSize(3);
    }

    @FourWays
    void upsertOverwritesByKeyAndKeepsTheRest(Direction direction) {
        Trial trial = thousandRows(direction, "upsert");
        trial.target.execute("INSERT INTO t VALUES (2, -2), (1500, -2), (3001, -2)");
        trial.stopInTheCopy(200);
        trial.source.execute("DELETE FROM t WHERE k = 4");
        trial.catchUp();
        trial.source.execute("INSERT INTO t VALUES (3001, 5)");
        trial.catchUp();
        assertEqualButForOwnRows(trial);
        trial.source.execute("TRUNCATE t");
        assertThat(trial.stop().toString()).contains(".t");
        assertThat(trial.target.rows(OWN_ROWS)).hasSize(3);
    }

    @BothWays
    void upsertNeverTakesAnotherRowByAUniqueValue(Direction direction) {
        String table = "CREATE TABLE t (k int PRIMARY KEY, u int UNIQUE)";
        Trial trial = trial(direction, table, "INSERT INTO t VALUES (1, 7)").set("copy.existing", "upsert");
        trial.target.execute(table, "INSERT INTO t VALUES (2, 7)");
        assertThat(trial.stop().toString()).contains(".t");
        assertThat(trial.target.rows("SELECT * FROM t")).containsExactly("2|7");
    }

    @BothWays
    void upsertTakesATableWithNoKeyOnlyIfItIsEmpty(Direction direction) {
        String table = "CREATE TABLE t (k int)";
        Trial trial = trial(direction, table, "INSERT INTO t VALUES (1), (1)")
                .set("mode", "full")
                .set("copy.existing", "upsert");
        trial.target.execute(table, "INSERT INTO t VALUES (2)");
        assertThat(trial.refusal().toString()).contains("has no key");
        trial.target.execute("DELETE FROM t");
        trial.catchUp();
        assertThat(trial.target.rows("SELECT * FROM t")).containsExactly("1", "1");
    }

    @BothWays
    void aKeylessAppendThatWasStoppedDoublesNothing(Direction direction) {
        Trial trial = trial(direction, "CREATE TABLE t (k int, v int)")
                .set("mode", "full")
                .set("copy.existing", "append")
                .set("copy.chunk-rows", 200)
                .set("copy.batch-kb", 1)
                .set("copy.workers", 1);
        trial.source.execute(
                "INSERT INTO t SELECT n, n FROM " + trial.source.numbers(2000),
                trial.source.dialect("ANALYZE TABLE t", "ANALYZE"));
        trial.target.execute("CREATE TABLE t (k int, v int)", "INSERT INTO t VALUES (1, -1), (1001, -1), (9999, -1)");
        trial.start(run -> run.setThrottle(1500))
                .until("some rows", progress -> progress.rowsCopied() > 700)
                .stop();
        trial.catchUp();
        assertEqualButForOwnRows(trial);
    }

    @BothWays
    void aResetBuildsTheIndexesThatWereSetAside(Direction direction) {
        Trial trial = thousandRows(direction, "truncate").set("copy.existing-indexes", "rebuild");
        trial.target.execute("CREATE INDEX by_v ON t (v DESC, k)", "CREATE INDEX by_sum ON t ((k + v))");
        List<String> before = trial.target.indexes("t");
        trial.stopInTheCopy(200);
        assertThat(trial.target.indexes("t")).isNotEqualTo(before);
        trial.reset();
        assertThat(trial.target.indexes("t")).isEqualTo(before);
    }

    @BothWays
    void indexesComeBackAfterAStop(Direction direction) {
        Trial trial = thousandRows(direction, "truncate").set("copy.existing-indexes", "refuse");
        Database target = trial.target;
        target.execute("CREATE INDEX by_v ON t (v DESC, k)", "CREATE INDEX by_sum ON t ((k + v))");
        List<String> before = target.indexes("t");
        assertThat(trial.refusal().toString()).contains("by_v");
        trial.set("copy.existing-indexes", "rebuild").stopInTheCopy(200);
        assertThat(target.indexes("t").toString()).doesNotContain("by_v");
        trial.set("copy.existing-indexes", "keep").sync();
        assertThat(target.indexes("t")).isEqualTo(before);
    }
}
