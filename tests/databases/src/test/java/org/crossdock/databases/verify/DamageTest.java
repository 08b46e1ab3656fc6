package org.crossdock.databases.verify;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.util.List;
import java.util.stream.Stream;
import org.crossdock.databases.rig.BothWays;
import org.crossdock.databases.rig.Database;
import org.crossdock.databases.rig.Direction;
import org.crossdock.databases.rig.FourWays;
import org.crossdock.databases.rig.Gateway;
import org.crossdock.databases.rig.OnServers;
import org.crossdock.databases.rig.Trial;
import org.crossdock.engine.Verification;
import org.crossdock.engine.Verification.RowDifference;
import org.crossdock.engine.Verification.TableResult;
import org.crossdock.engine.Verification.Value;
import org.crossdock.engine.Verification.Verdict;
import org.crossdock.engine.Verifier.Remedy;
import org.crossdock.engine.Verifier.Scope;
import org.crossdock.engine.progress.Phase;
import org.crossdock.task.Credentials;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A target that is damaged in many ways, with no writes going on. */
class DamageTest extends OnServers {
    private static final String[] DAMAGE = {
        "UPDATE things SET n = n + 1 WHERE id = 2",
        "UPDATE things SET label = NULL WHERE id = 3",
        "UPDATE things SET a = 'y', b = 'x' WHERE id = 4",
        "UPDATE things SET a = 'x,', b = 'y' WHERE id = 5",
        "UPDATE things SET a = 'x ' WHERE id = 6",
        "UPDATE things SET a = 'X' WHERE id = 7",
        "UPDATE things SET weight = 0.30000000000000004 WHERE id = 8",
        // Changes that cancel in a sum of CRCs.
        "UPDATE things SET b = 'z' WHERE id IN (9, 10)",
        "UPDATE things SET code = -code WHERE id IN (11, 12)",
        "UPDATE things SET code = 23 + code WHERE id IN (11, 12)",
        "DELETE FROM things WHERE id = 1999",
        "INSERT INTO things (id, code) VALUES (5000, 1999)",
        "UPDATE words SET word = 'Ant' WHERE word = 'ant'",
        "DELETE FROM bag WHERE n = 1",
        "INSERT INTO bag VALUES (1, 'a'), (1, 'a'), (2, 'B'), (2, 'B')"
    };

    private static final List<String> FOUND = List.of(
            "things DIFFERENT key (id=2) n 2>3",
            "things DIFFERENT key (id=3) label ''>NULL",
            "things DIFFERENT key (id=4) a 'x'>'y' b 'y'>'x'",
            "things DIFFERENT key (id=5) a 'x'>'x,' b ',y'>'y'",
            "things DIFFERENT key (id=6) a 'x'>'x '",
            "things DIFFERENT key (id=7) a 'x'>'X'",
            "things DIFFERENT key (id=8) weight 0.3>0.30000000000000004",
            "things DIFFERENT key (id=9) b 'y'>'z'",
            "things DIFFERENT key (id=10) b 'y'>'z'",
            "things DIFFERENT key (id=11) code 11>12",
            "things DIFFERENT key (id=12) code 12>11",
            "things MISSING key (id=1999)",
            "things EXTRA key (id=5000)",
            "words MISSING key (word=ant)",
            "words EXTRA key (word=Ant)",
            "bag MISSING row (n=1, v=a)",
            "bag EXTRA row (n=2, v=B) x2");

    private Trial damaged(Direction direction, String mode) {
        Trial trial = trial(direction).set("mode", mode).set("copy.chunk-rows", 700);
        Database source = trial.source;
        source.execute(
                "CREATE TABLE things (id int PRIMARY KEY, n bigint, label varchar(9), a varchar(9), b varchar(9), weight double precision, code int UNIQUE)",
                "INSERT INTO things SELECT n, n, '', 'x', CASE WHEN n = 5 THEN ',y' ELSE 'y' END, 0.3, n FROM "
                        + source.numbers(2000),
                "CREATE TABLE parts (id int PRIMARY KEY, thing int, FOREIGN KEY (thing) REFERENCES things (id) ON DELETE CASCADE)",
                "INSERT INTO parts VALUES (1, 2), (2, 11)",
                "CREATE TABLE words (word varchar(9) PRIMARY KEY)",
                "INSERT INTO words VALUES ('ant'), ('bee')",
                "CREATE TABLE bag (n int, v varchar(9))",
                source.dialect("DO 0", "ALTER TABLE bag REPLICA IDENTITY FULL"),
                "INSERT INTO bag VALUES (1, 'a'), (1, 'a'), (1, 'a'), (2, 'b'), (NULL, NULL)");
        trial.catchUp();
        assertThat(trial.verify())
                .returns(Verdict.EQUAL, Verification::verdict)
                .returns(2009L, result -> result.counts().rows());
        trial.target.execute(DAMAGE);
        return trial;
    }

    static List<String> found(Verification result) {
        return result.tables().stream()
                .flatMap(table -> Stream.concat(
                                table.schema().stream(),
                                table.samples().stream().map(DamageTest::told))
                        .map(what -> table.source().name() + " " + what))
                .toList();
    }

    private static String told(RowDifference row) {
        return row.kind() + " " + row.key() + (row.copies() > 1 ? " x" + row.copies() : "")
                + row.values().stream()
                        .filter(Value::differs)
                        .map(value -> " " + value.column() + " " + value.source() + ">" + value.target())
                        .collect(joining());
    }

    @FourWays
    void eachDamageIsFoundAndRepaired(Direction direction) {
        Trial trial = damaged(direction, "all");
        Verification result = trial.verify();
        assertThat(found(result)).containsExactlyInAnyOrderElementsOf(FOUND);
        assertThat(result.counts()).isEqualTo(new Verification.Counts(2009, 3, 4, 11, 0, 0, 0));
        assertThat(result.positions()).containsKey("main");
        assertThat(Trial.ENGINE.lastVerification(trial.task(), Credentials.STANDARD))
                .contains(result);

        Verification repaired = trial.verify(Scope.ALL, Remedy.REPAIR);
        assertThat(repaired.verdict()).as("%s", repaired).isEqualTo(Verdict.EQUAL);
        assertThat(repaired.counts().repaired()).isEqualTo(18);
        assertThat(trial.differences()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL_TO_MYSQL", "POSTGRES_TO_POSTGRES"})
    void remoteServersHashTheirOwnRows(Direction direction, @TempDir Path folder) throws Exception {
        Trial trial = damaged(direction, "full");
        closing(new Gateway(trial, folder)).trust();
        Verification result = trial.verify();
        assertThat(found(result)).containsExactlyInAnyOrderElementsOf(FOUND);
        assertThat(result.counts().rows()).isEqualTo(2009);
        assertThat(trial.verify(Scope.ALL, Remedy.REPAIR).verdict()).isEqualTo(Verdict.EQUAL);
    }

    @FourWays
    void theScriptRepairsWhatARecheckThenFindsEqual(Direction direction, @TempDir Path folder) throws IOException {
        Trial trial = damaged(direction, "full");
        Path script = folder.resolve("repair.sql");
        Verification first = trial.verify(Scope.ALL, new Remedy.Script(script));
        assertThat(found(trial.verify(Scope.EARLIER_DIFFERENCES, Remedy.NONE)))
                .containsExactlyInAnyOrderElementsOf(FOUND);

        trial.target.server.runScript(trial.target.name, script);
        assertThat(trial.differences()).isEmpty();
        trial.target.execute("UPDATE things SET n = 0 WHERE id = 100", "DELETE FROM parts");
        Verification again = trial.verify(Scope.EARLIER_DIFFERENCES, Remedy.NONE);
        assertThat(again.verdict())
                .as("later damage is not looked at: %s", again)
                .isEqualTo(Verdict.EQUAL);
        assertThat(again.at()).isEqualTo(first.at());
        assertThat(again.recheckedAt()).isPresent();

        trial.verify(Scope.EARLIER_DIFFERENCES, new Remedy.Script(script));
        assertThat(script).as("the repair that is out of date").doesNotExist();
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL_TO_POSTGRES", "POSTGRES_TO_MYSQL", "MARIADB_TO_MARIADB"})
    void theServersOwnClientTakesNoValueOrNameForACommand(Direction direction, @TempDir Path folder) throws Exception {
        Trial trial = trial(direction).set("mode", "full");
        Database source = trial.source;
        String name = "\"a :b\\g'\"";
        source.execute("CREATE TABLE " + name + " (k int PRIMARY KEY, v text, b " + source.dialect("blob", "bytea")
                + ", j json)");
        trial.catchUp();
        List<String> values = List.of(
                "it's; :USER :'USER' `x`",
                "\\",
                "a\r\nb\r",
                "\n\n\\q\n\\.\n-- c\n# d\n/* e",
                "x\ndelimiter ;;\nquit\n",
                "\032\t \u00e9\ud83d\ude00 ",
                "");
        try (Connection connection = source.connect();
                PreparedStatement insert = connection.prepareStatement(
                        "INSERT INTO " + name + " VALUES (?, ?, ?, '{\"a\": [1, \"it''s\"]}')")) {
            for (String value : values) {
                insert.setInt(1, values.indexOf(value));
                insert.setString(2, value);
                insert.setBytes(3, ("\0\u00ff" + value).getBytes(StandardCharsets.ISO_8859_1));
                insert.execute();
            }
        }
        Path script = folder.resolve("repair.sql");
        assertThat(trial.verify(Scope.ALL, new Remedy.Script(script)).counts().missing())
                .isEqualTo(values.size());

        trial.target.server.runScript(trial.target.name, script);
        assertThat(trial.differences()).isEmpty();
    }

    @BothWays
    void aTableWhoseEveryRowDiffersIsRepairedAndItsResultStaysSmall(Direction direction) {
        Trial trial = trial(direction).set("mode", "full");
        trial.source.execute(
                "CREATE TABLE t (k int PRIMARY KEY, u int UNIQUE, v text)",
                "INSERT INTO t SELECT n, n, repeat('x', 3000) FROM " + trial.source.numbers(7000));
        trial.catchUp();
        trial.target.execute("UPDATE t SET u = -u, v = concat(v, 'y')", "UPDATE t SET u = 7001 + u");
        Verification result = trial.verify();
        assertThat(result.counts().different()).isEqualTo(7000);
        assertThat(result.tables().get(0).samples().get(0).values().get(2).target())
                .startsWith("...x")
                .endsWith("xy'");
        assertThat(Integer.parseInt(trial.target.value(
                        "SELECT length(value) FROM crossdock_meta.entries WHERE name = 'verified' AND task = 'Into "
                                + trial.target.name + "'")))
                .isLessThan(410_000);
        assertThat(trial.verify(Scope.EARLIER_DIFFERENCES, Remedy.REPAIR)
                        .counts()
                        .repaired())
                .isEqualTo(7000);
        assertThat(trial.differences()).isEmpty();
    }

    @BothWays
    void rulesAndFiltersAreFollowed(Direction direction) {
        Trial trial = trial(
                        direction,
                        "CREATE TABLE t (k int PRIMARY KEY, secret text, price decimal(6, 2), born date, amount int)",
                        "INSERT INTO t VALUES (1, 's', 1.50, '2020-01-02', 100), (2, 's', 0, NULL, 0), (3, 's', 10, NULL, 3)")
                .set("mode", "full")
                .reading("t", "where", "k < 3")
                .columnRule("t", "secret", "drop", "true")
                .columnRule("t", "k", "rename", "id")
                .columnRule("t", "price", "type", "decimal(12, 5)")
                .columnRule("t", "amount", "type", "decimal(12, 2)")
                .columnRule("t", "born", "type", "varchar(20)");
        trial.catchUp();
        assertThat(trial.verify().verdict()).isEqualTo(Verdict.EQUAL);
        trial.target.execute("UPDATE t SET price = 1.50001, amount = 10 WHERE id = 1", "INSERT INTO t (id) VALUES (3)");
        assertThat(found(trial.verify()))
                .containsExactlyInAnyOrder(
                        "t DIFFERENT key (k=1) price 1.50>1.50001 amount 100>10.00", "t EXTRA key (k=3)");
        assertThat(trial.verify(Scope.EARLIER_DIFFERENCES, Remedy.REPAIR).verdict())
                .isEqualTo(Verdict.EQUAL);
        assertThat(trial.target.rows("SELECT id, price FROM t ORDER BY id")).containsExactly("1|1.50000", "2|0.00000");
    }

    @BothWays
    void aSchemaThatDepartsIsNamed(Direction direction) {
        Trial trial = trial(
                        direction,
                        "CREATE TABLE t (k int PRIMARY KEY, v int NOT NULL, w int)",
                        "CREATE INDEX by_v ON t (v)",
                        "INSERT INTO t VALUES (1, 1, 1)",
                        "CREATE TABLE gone (k int PRIMARY KEY)",
                        "CREATE TABLE narrow (k int PRIMARY KEY, v int)")
                .set("mode", "full");
        trial.catchUp();
        trial.target.execute(
                "DROP TABLE gone",
                "ALTER TABLE narrow DROP v",
                trial.target.dialect(
                        "ALTER TABLE t DROP PRIMARY KEY, DROP INDEX by_v, MODIFY v int, MODIFY w bigint, ADD x int",
                        "DROP INDEX by_v; ALTER TABLE t DROP CONSTRAINT t_pkey, ALTER v DROP NOT NULL, ALTER w TYPE bigint, ADD x int"),
                "INSERT INTO t VALUES (1, 1, 1, NULL), (1, 2, 1, NULL)");
        assertThat(found(trial.verify()))
                .containsExactlyInAnyOrder(
                        "gone The table is missing.",
                        "narrow Column v is missing.",
                        "t Column v allows NULL.",
                        "t Column w is bigint, not " + trial.target.dialect("int.", "integer."),
                        "t Column x is only in the target.",
                        "t The primary key (k) is missing.",
                        "t Index by_v (v) is missing.",
                        "t EXTRA key (k=1)",
                        "t EXTRA key (k=1)");
        assertThat(trial.verify(Scope.ALL, Remedy.REPAIR).verdict()).isEqualTo(Verdict.DIFFERS);
        assertThat(trial.target.rows("SELECT k, v FROM t")).containsExactly("1|1");
    }

    @BothWays
    void rowsThatTheTaskDidNotBringAreNeverDeleted(Direction direction) {
        String table = "CREATE TABLE t (k int PRIMARY KEY, v int)";
        for (boolean upserts : List.of(true, false)) {
            Trial trial = trial(direction, table, "INSERT INTO t VALUES (1, 1), (2, 2)");
            trial.target.execute(table, "INSERT INTO t VALUES (9, 9)");
            (upserts ? trial.set("copy.existing", "upsert") : trial.set("mode", "incremental")).catchUp();
            trial.target.execute("DELETE FROM t WHERE k = 1");
            TableResult result = trial.verify(Scope.ALL, Remedy.REPAIR).tables().get(0);
            assertThat(trial.target.rows("SELECT k FROM t ORDER BY k")).containsExactly("1", "2", "9");
            assertThat(result.verdict()).isEqualTo(upserts ? Verdict.EQUAL : Verdict.DIFFERS);
            assertThat(upserts ? result.counts().others() : result.counts().extra())
                    .isOne();
            assertThat(result.problems()).hasSize(upserts ? 0 : 1);
        }
    }

    @BothWays
    void aRepairFiresNoTrigger(Direction direction) {
        Trial trial = trial(direction, "CREATE TABLE t (k int PRIMARY KEY)", "INSERT INTO t VALUES (1)")
                .set("mode", "full");
        trial.catchUp();
        trial.target.execute(
                "DELETE FROM t",
                "CREATE TABLE fired (k int)",
                trial.target.dialect(
                        "CREATE TRIGGER audit AFTER INSERT ON t FOR EACH ROW INSERT INTO fired VALUES (1)",
                        "CREATE FUNCTION audit() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO public.fired VALUES (1); RETURN NULL; END';"
                                + " CREATE TRIGGER audit AFTER INSERT ON t FOR EACH ROW EXECUTE FUNCTION audit()"));
        TableResult result = trial.verify(Scope.ALL, Remedy.REPAIR).tables().get(0);
        assertThat(trial.target.rows("SELECT k FROM fired")).isEmpty();
        assertThat(result.verdict()).isEqualTo(direction.target.isPostgres() ? Verdict.EQUAL : Verdict.DIFFERS);
        assertThat(result.problems().toString()).contains(trial.target.dialect("trigger audit", "[]"));
    }

    @BothWays
    void tablesThatSomethingElseFilledAreComparedButNotRepaired(Direction direction) {
        String[] table = {"CREATE TABLE t (k int PRIMARY KEY)", "INSERT INTO t VALUES (1)"};
        Trial trial = trial(direction, table);
        assertThatThrownBy(trial::verify).hasMessageContaining("has not been run");
        trial.target.execute(table);
        assertThat(trial.verify().verdict()).isEqualTo(Verdict.EQUAL);
        assertThatThrownBy(() -> trial.verify(Scope.ALL, Remedy.REPAIR)).hasMessageContaining("has not been run");
        assertThat(trial.status().phase()).isEqualTo(Phase.NEW);

        trial.set("mode", "full").set("copy.existing", "upsert").target.execute("UPDATE t SET k = 9");
        assertThat(trial.verify(Scope.ALL, Remedy.REPAIR).counts().repaired()).isOne();
        assertThat(trial.target.rows("SELECT k FROM t ORDER BY k")).containsExactly("1", "9");
        assertThat(trial.status().phase()).isEqualTo(Phase.NEW);
    }

    @Test
    void ofATaskThatBringsNoRowsTheWholeSchemaIsCompared() {
        String table = "CREATE TABLE t (k int PRIMARY KEY, v int)";
        Trial trial = trial(
                        Direction.POSTGRES_TO_POSTGRES,
                        table,
                        "CREATE INDEX by_v ON t (v)",
                        "INSERT INTO t VALUES (1, 1)")
                .set("mode", "full")
                .set("copy.content", "schema");
        trial.target.execute(table);
        assertThat(found(trial.verify())).containsExactly("t Index by_v (v) is missing.");

        trial.target.execute("CREATE INDEX by_v ON t (v)");
        assertThat(trial.verifyEqual().counts().rows()).isZero();
    }
}
