package org.crossdock.databases.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.crossdock.databases.rig.BothWays;
import org.crossdock.databases.rig.Direction;
import org.crossdock.databases.rig.OnServers;
import org.crossdock.databases.rig.Trial;
import org.crossdock.engine.OpenChange;
import org.junit.jupiter.api.Test;

/** A condition under {@code copy.tables} narrows the first copy, and must never cost a row that changed after it began. */
class CopyConditionTest extends OnServers {

    private static final String TABLE = " (k int PRIMARY KEY, n int)";

    private Trial trial(Direction direction, String where) {
        Trial trial = trial(direction, "CREATE TABLE t" + TABLE, "INSERT INTO t VALUES (1, 1), (2, 2), (200, 0)");
        logWholeRows(trial, "t");
        return trial.reading("t", "where", where).set("copy.tables[0].table", "*.*");
    }

    private static void logWholeRows(Trial trial, String table) {
        trial.source.execute(trial.source.dialect("DO 0", "ALTER TABLE " + table + " REPLICA IDENTITY FULL"));
    }

    private static List<String> keys(Trial trial, String table) {
        trial.catchUp();
        return trial.target.rows("SELECT k FROM " + table + " ORDER BY k");
    }

    @BothWays
    void aResumedCopyBringsTheRowsThatChangedMeanwhile(Direction direction) {
        Trial trial = trial(direction, "k > 100")
                .set("copy.chunk-rows", 100)
                .set("copy.workers", 1)
                .set("events[0].table", "*.t")
                .set("events[0].ignore", "insert")
                .set("events[0].new", "k = 4");
        trial.source.execute(
                "CREATE TABLE big" + TABLE, "INSERT INTO big SELECT n, n FROM " + trial.source.numbers(1000));
        logWholeRows(trial, "big");
        trial.stopInTheCopy(200);
        trial.source.execute(
                "UPDATE t SET n = 9 WHERE k = 2",
                "INSERT INTO t VALUES (3, 3), (4, 4)",
                "UPDATE big SET n = 0 WHERE k = 7");
        assertThat(keys(trial, "t")).containsExactly("2", "3", "200");
        assertThat(keys(trial, "big")).hasSize(901).startsWith("7", "101");
    }

    @BothWays
    void aChangeOfSchemaDuringTheCopyStopsATableWithACondition(Direction direction) {
        Trial trial = trial(direction, "k > 100").set("copy.chunk-rows", 100).set("copy.workers", 1);
        trial.source.execute("INSERT INTO t SELECT n + 200, n FROM " + trial.source.numbers(1000));
        trial.stopInTheCopy(200);
        trial.source.execute(
                "UPDATE t SET n = 9 WHERE k = 2", "ALTER TABLE t ADD c int", "UPDATE t SET c = 1 WHERE k = 1");
        assertThat(trial.stop().cause()).contains("under its condition");
    }

    @Test
    void aTableThatIsCreatedUnderTheStreamComesWhole() {
        Trial trial = trial(Direction.MYSQL_TO_POSTGRES, "1 = 0");
        assertThat(keys(trial, "t")).isEmpty();
        trial.source.execute("CREATE TABLE u" + TABLE, "INSERT INTO u VALUES (1, 1)");
        assertThat(keys(trial, "u")).containsExactly("1");
        trial.copyAgain("u");
        assertThat(keys(trial, "u")).containsExactly("1");

        trial.target.execute("DELETE FROM u");
        assertThat(trial.verify().counts().missing()).isOne();
    }

    @Test
    void aRenamedTableKeepsItsConditionAndIsCopiedAgainOnlyByDecision() {
        Trial trial = trial(Direction.POSTGRES_TO_POSTGRES, "k > 100").set("copy.tables[0].table", "*.t");
        trial.catchUp();
        trial.source.execute("INSERT INTO t VALUES (3, 3)", "ALTER TABLE t RENAME TO u");
        assertThat(keys(trial, "u")).containsExactly("3", "200");
        assertThat(trial.verifyEqual().counts().others()).isEqualTo(2);

        trial.source.execute("ALTER TABLE u ALTER n TYPE bigint USING n + 1");
        assertThat(trial.stop().cause()).contains("copied again", "may lose rows");
        assertThat(trial.target.rows("SELECT k FROM u")).hasSize(2);
        trial.decide(new OpenChange.Decision.Apply());
        assertThat(keys(trial, "u")).containsExactly("200");
    }

    @Test
    void aResumedCopyStopsAtARowThatItCannotBringWithoutAKey() {
        Trial trial = trial(Direction.POSTGRES_TO_POSTGRES, "k > 100")
                .set("copy.chunk-rows", 100)
                .set("copy.workers", 1)
                .set("events[0].table", "*.bag*")
                .set("events[0].only", "insert");
        trial.source.execute(
                "CREATE TABLE big" + TABLE,
                "INSERT INTO big SELECT n, n FROM " + trial.source.numbers(1000),
                "CREATE TABLE bag_in (k int)",
                "CREATE TABLE bag_out (k int)");
        List.of("big", "bag_in", "bag_out").forEach(table -> logWholeRows(trial, table));
        trial.stopInTheCopy(200);
        trial.source.execute("INSERT INTO bag_in VALUES (101)", "INSERT INTO bag_out VALUES (1)");
        assertThat(trial.stop().toString()).contains("bag_out", "It has no key");
        trial.set("tables.exclude[0]", "*.bag_out");
        assertThat(keys(trial, "bag_in")).containsExactly("101");
    }

    @Test
    void aChildIsCopiedAgainWithItsParentOnlyIfAsked() {
        Trial trial = trial(Direction.MYSQL_TO_POSTGRES, "k > 100").set("copy.tables[0].table", "*.c");
        trial.source.execute("CREATE TABLE c (k int PRIMARY KEY, FOREIGN KEY (k) REFERENCES t (k) ON DELETE CASCADE)");
        trial.catchUp();
        trial.source.execute("INSERT INTO c VALUES (1), (200)");
        assertThatThrownBy(() -> trial.copyAgain("t")).hasMessageContaining("may lose rows");
        assertThat(keys(trial, "c")).containsExactly("1", "200");
        trial.copyAgain("c");
        trial.copyAgain("t");
        assertThat(keys(trial, "c")).containsExactly("200");
    }

    @Test
    void aConditionForAnotherZoneIsRefusedIfItDependsOnThat() {
        Trial trial = trial(Direction.MYSQL_TO_POSTGRES, "k > 0").set("conditions-zone", "source");
        trial.source.execute("ALTER TABLE t ADD seen timestamp NULL, ADD made datetime");
        for (String where : List.of("`Seen` > '2024-01-01'", "made > NOW()", "unix_timestamp(made) > 5")) {
            assertThat(trial.reading("t", "where", where).refusal().cause()).contains(where, "time zone");
        }
        assertThat(trial.set("conditions-zone", "+00:00").preview().problems()).isEmpty();
        trial.set("conditions-zone", "Asia/Tokyo")
                .reading(
                        "t",
                        "where",
                        "seen IS NOT NULL OR made > '2024-01-01' OR 'now()' = '' OR unix_timestamp(seen) < unix_timestamp()");
        assertThat(trial.preview().problems()).isEmpty();
        trial.set("events[0].table", "*.t")
                .set("events[0].ignore", "insert")
                .set("events[0].new", "seen > '2024-01-01'");
        assertThat(trial.refusal().cause()).contains("Asia/Tokyo");
    }
}
