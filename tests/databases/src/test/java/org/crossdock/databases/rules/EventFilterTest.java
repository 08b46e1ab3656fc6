package org.crossdock.databases.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.crossdock.databases.rig.BothWays;
import org.crossdock.databases.rig.Direction;
import org.crossdock.databases.rig.OnServers;
import org.crossdock.databases.rig.Trial;
import org.crossdock.engine.OpenChange;
import org.crossdock.engine.Verifier;
import org.junit.jupiter.api.Test;

/** Changes that the stream leaves out, and what a verification makes of that. */
class EventFilterTest extends OnServers {
    private Trial trial(Direction direction) {
        Trial trial = trial(
                direction,
                "CREATE TABLE t (k int PRIMARY KEY, n int)",
                "CREATE TABLE u (k int PRIMARY KEY, n int)",
                "INSERT INTO t VALUES (1, 1), (2, 2), (3, 3)",
                "INSERT INTO u VALUES (1, 1)");
        trial.source.execute(trial.source.dialect("DO 0", "ALTER TABLE t REPLICA IDENTITY FULL"));
        return trial.set("events[0].table", "*.t");
    }

    private static List<String> after(Trial trial, String table, String... statements) {
        trial.source.execute(statements);
        trial.catchUp();
        return trial.target.rows("SELECT * FROM " + table + " ORDER BY k");
    }

    @BothWays
    void anArchiveKeepsItsRowsAndNoRepairTakesThem(Direction direction) {
        Trial trial =
                trial(direction).set("events[0].ignore[0]", "delete").set("events[0].ignore[1]", "truncate-table");
        trial.catchUp();
        assertThat(after(
                        trial,
                        "t",
                        "DELETE FROM t WHERE k = 1",
                        "TRUNCATE TABLE t",
                        "DELETE FROM u",
                        "INSERT INTO t VALUES (2, 20), (4, 40)"))
                .containsExactly("1|1", "2|20", "3|3", "4|40");
        assertThat(trial.verifyEqual().summary()).contains("rules may have left different", ": 2.");

        trial.target.execute("UPDATE t SET n = 0", "INSERT INTO u VALUES (5, 5)");
        assertThat(trial.verify(Verifier.Scope.ALL, new Verifier.Remedy.Repair())
                        .counts()
                        .repaired())
                .isEqualTo(3);
        assertThat(after(trial, "t")).containsExactly("1|0", "2|20", "3|0", "4|40");
    }

    @BothWays
    void changesAreLeftOutByTheirRowsAndTheCopyByItsOwnCondition(Direction direction) {
        Trial trial = trial(direction)
                .set("events[0].ignore", "update")
                .set("events[0].old", "n = 2")
                .set("events[0].new", "n > 10")
                .set("events[1].table", "*.t")
                .set("events[1].ignore", "insert")
                .set("events[1].new", "k % 2 = 0")
                .reading("t", "where", "abs(k) > 1");
        assertThat(after(trial, "t")).containsExactly("2|2", "3|3");
        assertThat(after(trial, "t", "UPDATE t SET n = n + 10", "INSERT INTO t VALUES (4, 4), (5, 5)"))
                .containsExactly("1|11", "2|2", "3|13", "5|5");
        assertThat(trial.verifyEqual().counts().others()).isEqualTo(2);
    }

    @BothWays
    void changesOfSchemaAreLeftOutOrHeldByKindAndByStatement(Direction direction) {
        Trial trial = trial(direction)
                .set("events[0].ignore[0]", "create-index")
                .set("events[0].ignore[1]", "drop-table")
                .set("events[0].ignore-sql", "^alter table .* add (column )?secret")
                .set("events[0].stop", "drop-column");
        trial.catchUp();
        assertThat(after(
                        trial,
                        "t",
                        "ALTER TABLE t ADD secret int DEFAULT 6",
                        "ALTER TABLE u ADD secret int DEFAULT 6",
                        "DELETE FROM t WHERE k > 1",
                        "UPDATE t SET n = 9"))
                .containsExactly("1|9");
        assertThat(after(trial, "u", "CREATE INDEX by_n ON t (n)")).containsExactly("1|1|6");
        assertThat(trial.target.indexes("t")).noneMatch(index -> index.contains("by_n"));
        assertThat(after(trial, "t", "ALTER TABLE t ADD shown int DEFAULT 7")).containsExactly("1|9|7");

        trial.source.execute("ALTER TABLE t DROP COLUMN shown");
        assertThat(trial.stop().cause()).contains("An event rule");
        trial.decide(new OpenChange.Decision.Apply());
        assertThat(after(trial, "t")).containsExactly("1|9");
        trial.verifyEqual();
        assertThat(after(trial, "t", "DROP TABLE t, u")).containsExactly("1|9");
        assertThat(trial.target.tables()).containsExactly("t");
    }

    @BothWays
    void underOnlyRowsANewTableIsFollowedIfItsTargetExists(Direction direction) {
        Trial trial = trial(direction).set("events[0].table", "*.*").set("events[0].only", "dml");
        trial.catchUp();
        assertThat(after(
                        trial,
                        "t",
                        "ALTER TABLE t RENAME COLUMN n TO m",
                        "ALTER TABLE t RENAME TO v",
                        "UPDATE v SET m = 0 WHERE k = 1"))
                .containsExactly("1|0", "2|2", "3|3");
        trial.target.execute("CREATE TABLE made (k int PRIMARY KEY)");
        assertThat(after(
                        trial,
                        "made",
                        "CREATE TABLE made (k int PRIMARY KEY)",
                        "CREATE TABLE unmade (k int PRIMARY KEY)",
                        "INSERT INTO made VALUES (1)"))
                .containsExactly("1");
        assertThat(trial.status().unfollowed()).singleElement().asString().contains("unmade", "an event rule");
    }

    @Test
    void extraRowsAreDifferencesUntilATruncateHasBeenLeftOut() {
        Trial trial = trial(Direction.POSTGRES_TO_POSTGRES).set("events[0].ignore", "truncate-table");
        trial.catchUp();
        trial.target.execute("INSERT INTO t VALUES (9, 9)");
        assertThat(trial.verify().counts().extra()).isOne();
        assertThat(after(trial, "t", "TRUNCATE t")).hasSize(4);
        assertThat(trial.verifyEqual().counts().others()).isEqualTo(4);
    }

    @BothWays
    void anArchiveOutlivesATableThatIsRenamedAndThenDropped(Direction direction) {
        Trial trial = trial(direction).set("events[0].only[0]", "insert").set("events[0].only[1]", "update");
        trial.catchUp();
        after(trial, "t", "ALTER TABLE t RENAME TO old");
        assertThat(after(trial, "t", "DELETE FROM old WHERE k = 1", "ALTER TABLE old RENAME TO older"))
                .hasSize(3);
        assertThat(after(trial, "t", "DROP TABLE older")).hasSize(3);
    }

    @Test
    void noCascadeOnTheTargetTakesRowsThatARuleKeeps() {
        Trial trial = trial(Direction.MYSQL_TO_POSTGRES).set("events[0].ignore", "delete");
        trial.source.execute(
                "DELETE FROM t WHERE k > 1", "ALTER TABLE t ADD FOREIGN KEY (n) REFERENCES u (k) ON DELETE CASCADE");
        assertThat(trial.refusal().cause()).contains("rows that an event rule is to keep");
        trial.set("events[0].table", "*.*").catchUp();
        assertThat(after(trial, "t", "DELETE FROM u")).containsExactly("1|1");
    }

    @Test
    void aRuleThatMatchesNothingOrLosesTrackOfRowsIsRefused() {
        Trial trial = trial(Direction.POSTGRES_TO_POSTGRES)
                .set("events[0].table", "*.log")
                .set("events[0].ignore", "insert");
        assertThat(trial.refusal().cause()).contains("No selected table matches this rule of events");
        assertThat(trial.set("allow-unmatched", true).preview().problems()).isEmpty();
        trial.source.execute("CREATE TABLE log (n int)", "ALTER TABLE log REPLICA IDENTITY FULL");
        assertThat(trial.refusal().cause()).contains("no key");
    }

    @Test
    void withAllDdlIgnoredANewTableGoesIntoTheTargetThatTheUserMade() {
        Trial trial = trial(Direction.POSTGRES_TO_POSTGRES, "CREATE TABLE t (k int PRIMARY KEY)")
                .set("copy.content", "data")
                .set("copy.existing", "upsert")
                .set("events[0].table", "*.*")
                .set("events[0].ignore", "ddl");
        trial.target.execute("CREATE TABLE t (k int PRIMARY KEY)", "CREATE TABLE u (k int PRIMARY KEY)");
        trial.catchUp();
        trial.source.execute(
                "CREATE TABLE u (k int PRIMARY KEY)",
                "INSERT INTO u VALUES (1)",
                "CREATE TABLE v (k int PRIMARY KEY)",
                "ALTER TABLE t ADD n int",
                "INSERT INTO t VALUES (2, 2)");
        trial.catchUp();
        trial.source.execute("INSERT INTO u VALUES (3)", "DROP TABLE t");
        trial.catchUp();
        assertThat(trial.target.tables()).containsExactlyInAnyOrder("t", "u");
        assertThat(trial.target.rows("SELECT * FROM t UNION SELECT * FROM u ORDER BY 1"))
                .containsExactly("1", "2", "3");
    }
}
