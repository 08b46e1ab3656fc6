package org.crossdock.databases.rules;

import static org.assertj.core.api.Assertions.assertThat;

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
}
