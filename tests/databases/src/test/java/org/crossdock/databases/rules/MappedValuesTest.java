package org.crossdock.databases.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.crossdock.databases.rig.BothWays;
import org.crossdock.databases.rig.Database;
import org.crossdock.databases.rig.Direction;
import org.crossdock.databases.rig.FourWays;
import org.crossdock.databases.rig.OnServers;
import org.crossdock.databases.rig.Trial;
import org.crossdock.engine.Verifier;
import org.junit.jupiter.api.Test;

/** Columns whose values are mapped or filled, and sources with rules of their own. */
class MappedValuesTest extends OnServers {
    /** Instance 1 and table 3. */
    private static final long HIGH = 583216151744479355L - 123;

    private static Trial partitioned(Trial trial, int rule, String table, String column) {
        String at = "columns[" + rule + "].";
        return trial.set(at + "table", "*." + table)
                .set(at + "column", column)
                .set(at + "partition-id.instance", 1)
                .set(at + "partition-id.table", table.substring(0, 1))
                .set(at + "partition-id.separator", "_");
    }

    private static void requireMapped(Trial trial, String table) {
        trial.catchUp();
        assertThat(trial.target.rows("SELECT id, code, shard FROM " + table))
                .containsExactlyInAnyOrderElementsOf(trial.source.rows("SELECT id + " + HIGH + ", "
                        + trial.source.dialect("concat('é-', code, '!')", "'é-' || code || '!'") + ", '3' FROM "
                        + table));
        trial.verifyEqual();
    }

    @FourWays
    void aMappedKeyHoldsThroughResumedAndLateCopiesChangesOfSchemaAndRepair(Direction direction) {
        Trial trial = trial(direction);
        trial.source.execute(
                "CREATE TABLE t_3 (id " + trial.source.dialect("int unsigned AUTO_INCREMENT", "serial")
                        + " PRIMARY KEY, code varchar(6) UNIQUE, n int)",
                "INSERT INTO t_3 (code, n) SELECT CASE WHEN n % 9 > 0 THEN concat('c', n) END, n FROM "
                        + trial.source.numbers(1500));
        partitioned(trial, 0, "t_3", "id")
                .columnRule("t_3", "code", "prefix", "é-")
                .set("columns[1].suffix", "!")
                .columnRule("t_3", "shard", "fill", "table")
                .set("columns[2].extract", "_(\\d+)")
                .set("columns[2].key", true)
                .set("copy.chunk-rows", 100);
        String[] changes = {
            "UPDATE t_3 SET id = id + 5000 WHERE id % 7 = 0",
            "UPDATE t_3 SET code = concat('d', n) WHERE id % 5 = 0",
            "DELETE FROM t_3 WHERE id % 11 = 0",
            "INSERT INTO t_3 (n) VALUES (0)"
        };
        trial.stopInTheCopy(300);
        trial.source.execute(changes);
        requireMapped(trial, "t_3");
        trial.source.execute(changes);
        assertThat(trial.verify().counts().differences())
                .as("pending rows are no differences")
                .isZero();
        requireMapped(trial, "t_3");

        trial.target.execute(
                "UPDATE t_3 SET n = -1 WHERE id = " + (HIGH + 1),
                "DELETE FROM t_3 WHERE id = " + (HIGH + 2),
                "INSERT INTO t_3 (id, shard) VALUES (3, '3')",
                "INSERT INTO t_3 (shard) VALUES ('x')");
        assertThat(Long.parseLong(trial.target.value("SELECT id FROM t_3 WHERE shard = 'x'")))
                .as("the counter")
                .isGreaterThan(HIGH + 1500);
        assertThat(trial.verify(Verifier.Scope.ALL, new Verifier.Remedy.Repair())
                        .counts()
                        .repaired())
                .isEqualTo(4);
        trial.copyAgain("t_3");
        requireMapped(trial, "t_3");

        trial.source.execute(
                "ALTER TABLE t_3 ADD more int DEFAULT 4",
                "ALTER TABLE t_3 RENAME TO old",
                "UPDATE old SET n = 5",
                "INSERT INTO old (code) VALUES ('last')");
        requireMapped(trial, "old");
    }

    @BothWays
    void bothSidesOfAForeignKeyMustBeMappedAlike(Direction direction) {
        Trial trial = trial(
                direction,
                "CREATE TABLE p_3 (id int PRIMARY KEY)",
                "CREATE TABLE c_3 (k int PRIMARY KEY, parent int, FOREIGN KEY (parent) REFERENCES p_3 (id) ON DELETE CASCADE)",
                "INSERT INTO p_3 VALUES (1), (2)",
                "INSERT INTO c_3 VALUES (1, 1), (2, 2), (3, NULL)");
        assertThat(partitioned(trial, 0, "p_3", "id").refusal().cause()).contains("otherwise than id");
        partitioned(trial, 1, "c_3", "parent")
                .set("columns[2].table", "*.*")
                .set("columns[2].column", "site")
                .set("columns[2].fill", "source")
                .set("columns[2].key", true)
                .catchUp();
        trial.source.execute("DELETE FROM p_3 WHERE id = 1");
        trial.catchUp();
        assertThat(trial.target.rows("SELECT * FROM c_3 ORDER BY k"))
                .containsExactly("2|" + (HIGH + 2) + "|main", "3|null|main");
        assertThatThrownBy(() -> trial.target.execute("INSERT INTO c_3 VALUES (4, " + (HIGH + 2) + ", 'other')"))
                .hasMessageContaining("foreign key");
    }

    @Test
    void aColumnThatIsRenamedIntoAMappingStaysUnmapped() {
        Trial trial = trial(
                Direction.POSTGRES_TO_POSTGRES,
                "CREATE TABLE t (k int PRIMARY KEY, code text)",
                "CREATE TABLE u (k int PRIMARY KEY, tag text)",
                "INSERT INTO u VALUES (1, 'a')");
        trial.columnRule("t", "code", "prefix", "eu-")
                .set("columns[0].table", "*.*")
                .catchUp();
        trial.source.execute("ALTER TABLE u RENAME tag TO code", "INSERT INTO u VALUES (2, 'b')");
        trial.catchUp();
        assertThat(trial.target.rows("SELECT code FROM u ORDER BY k")).containsExactly("a", "b");
        trial.verifyEqual();
    }

    @Test
    void aRuleThatNarrowlyMissesItsColumnIsRefusedThoughRulesMayMatchNothing() {
        Trial trial = trial(
                Direction.POSTGRES_TO_POSTGRES,
                "CREATE TABLE t_3 (id int PRIMARY KEY, ssn text)",
                "CREATE TABLE u (id int PRIMARY KEY, \"SSN\" text)");
        trial.set("allow-unmatched", true)
                .columnRule("u", "ssn", "drop", "true")
                .set("columns[0].table", "*.*");
        assertThat(trial.refusal().toString()).contains("u, column SSN", "another case");
        partitioned(trial.columnRule("u", "SSN", "drop", "true"), 2, "t_3", "key");
        assertThat(trial.refusal().cause()).contains("No selected table has the column");
        assertThat(partitioned(trial, 2, "gone", "key").preview().problems()).isEmpty();
    }

    @Test
    void anIdOrANameThatDoesNotFitIsNamed() {
        Trial trial = trial(
                Direction.POSTGRES_TO_POSTGRES,
                "CREATE TABLE t_256 (id bigint PRIMARY KEY)",
                "INSERT INTO t_256 VALUES (17592186044415)");
        assertThat(partitioned(trial, 0, "t*", "id").refusal().cause()).contains("t_256", "0 to 255");
        trial.source.execute("ALTER TABLE t_256 RENAME TO t_3");
        trial.catchUp();
        trial.source.execute("INSERT INTO t_3 VALUES (17592186044416)");
        assertThat(trial.stop().subject()).contains("id=17592186044416", "column id");
        assertThat(trial.target.rows("SELECT id - " + HIGH + " FROM t_3")).containsExactly("17592186044415");
    }

    @BothWays
    void aTableThatExistsTellsWhetherAFilledColumnIsInItsKey(Direction direction) {
        Trial trial = trial(
                direction, "CREATE TABLE t_3 (id int PRIMARY KEY, n int)", "INSERT INTO t_3 VALUES (1, 1), (2, 2)");
        trial.target.execute(
                "CREATE TABLE t_3 (shard int, id int, n int, PRIMARY KEY (shard, id))",
                "INSERT INTO t_3 VALUES (4, 1, 0), (4, 2, 0)");
        trial.columnRule("t_3", "shard", "fill", "table")
                .set("columns[0].extract", "(\\d+)")
                .set("copy.existing", "upsert")
                .catchUp();
        trial.source.execute("DELETE FROM t_3 WHERE id = 1", "UPDATE t_3 SET n = 9");
        trial.catchUp();
        assertThat(trial.target.rows("SELECT * FROM t_3 ORDER BY 1, 2")).containsExactly("3|2|9", "4|1|0", "4|2|0");
    }

    @Test
    void twoSourcesGiveTheirConstraintsDifferentNames() {
        Trial trial = trial(Direction.POSTGRES_TO_MYSQL);
        Database other = closing(new Database(trial.source.host));
        List.of(trial.source, other)
                .forEach(source ->
                        source.execute("CREATE TABLE t (k int PRIMARY KEY, up int CHECK (up > 0) REFERENCES t)"));
        withSecondSource(trial, other).set("sources[1].routes[0].first", true).catchUp();
        assertThat(trial.verifyEqual().tables()).hasSize(2);
    }

    private static Trial withSecondSource(Trial trial, Database other) {
        return trial.set("sources[1].id", "second")
                .set("sources[1].url", other.url())
                .set("sources[1].password", other.server.password())
                .set("sources[1].routes[0].from", "public.*")
                .set("sources[1].routes[0].to", trial.target.namespace().name() + ".second_*");
    }

    @Test
    void eachSourceHasItsOwnRules() {
        Trial trial = trial(Direction.MYSQL_TO_POSTGRES);
        Database other = closing(new Database(Direction.POSTGRES_TO_POSTGRES.source));
        for (Database source : List.of(trial.source, other)) {
            source.execute(
                    "CREATE TABLE t (k int PRIMARY KEY, v varchar(9))",
                    "CREATE TABLE late (k int PRIMARY KEY)",
                    "INSERT INTO t VALUES (1, 'a'), (2, 'b')",
                    "INSERT INTO late VALUES (1), (2)");
        }
        withSecondSource(trial, other)
                .set("ignore-case", true)
                .set("tables.include", trial.source.name + "./T|U/")
                .set("sources[1].tables.include", "PUBLIC.t");
        assertThat(trial.refusal().cause()).contains("neither goes first");
        trial.set("sources[1].routes[0].first", true)
                .set("sources[1].rows[0].table", "*.*")
                .set("sources[1].rows[0].where", "k > 1")
                .set("sources[1].copy.workers", 1)
                .columnRule("t", "v", "prefix", "my-")
                .catchUp();
        trial.addTable("late");
        List.of(trial.source, other).forEach(source -> source.execute("INSERT INTO t VALUES (0, 'c'), (3, 'd')"));
        trial.catchUp();
        assertThat(trial.target.rows("SELECT v FROM t ORDER BY k")).containsExactly("my-c", "my-a", "my-b", "my-d");
        assertThat(trial.target.rows("SELECT v FROM second_t ORDER BY k")).containsExactly("b", "d");
        assertThat(trial.verifyEqual().tables()).hasSize(3);
    }
}
