package org.crossdock.databases.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.crossdock.databases.rig.Direction.MYSQL_TO_MYSQL;
import static org.crossdock.databases.rig.Direction.POSTGRES_TO_POSTGRES;

import java.util.List;
import org.crossdock.databases.rig.Database;
import org.crossdock.databases.rig.Direction;
import org.crossdock.databases.rig.Host;
import org.crossdock.databases.rig.OnServers;
import org.crossdock.databases.rig.Running;
import org.crossdock.databases.rig.Trial;
import org.crossdock.engine.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What cannot be carried to the same engine is named, and the rows arrive all the same. */
class OmissionsTest extends OnServers {
    private static List<String> views(Trial trial) {
        return trial.target.rows("SELECT table_name FROM information_schema.views WHERE table_schema = '"
                + trial.target.namespace().name() + "'");
    }

    private static List<String> notesOfARun(Trial trial) {
        Running running = trial.start();
        assertThat(running.outcome()).isEqualTo(new Outcome.Finished());
        assertThat(trial.differences()).isEmpty();
        return running.run.progress().notes();
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES_TO_POSTGRES", "MYSQL_TO_MYSQL"})
    void whatNeedsAnExcludedTableOrAChangedColumnIsNamed(Direction direction) {
        Trial trial = trial(
                direction,
                "CREATE TABLE t (k int PRIMARY KEY, price int)",
                "CREATE TABLE secret (k int PRIMARY KEY)",
                "CREATE VIEW fine AS SELECT k FROM t",
                "CREATE VIEW priced AS SELECT price FROM t",
                "CREATE VIEW direct AS SELECT k FROM secret",
                "CREATE VIEW indirect AS SELECT k FROM direct");
        trial.source.execute("CREATE PROCEDURE wipe() "
                + trial.source.dialect("DELETE FROM secret", "LANGUAGE sql AS 'DELETE FROM Secret'"));
        trial.set("mode", "full").columnRule("t", "price", "rename", "cost").set("tables.exclude[0]", "*.secret");
        assertThat(Schemas.omissions(trial))
                .satisfiesExactlyInAnyOrder(
                        omission -> assertThat(omission).contains(".wipe", "secret, which is not in the task"),
                        omission -> assertThat(omission).contains(".priced", "column price"),
                        omission -> assertThat(omission)
                                .startsWith("view " + trial.source.table("direct"))
                                .contains("secret"),
                        omission -> assertThat(omission).startsWith("view " + trial.source.table("indirect")));
        trial.catchUp();
        assertThat(views(trial)).containsExactly("fine");
    }

    @Test
    void codeThatNamesARenamedDatabaseIsNeverPointedAtTheSource() {
        Trial trial =
                trial(MYSQL_TO_MYSQL, "CREATE TABLE t (k int PRIMARY KEY)").set("mode", "full");
        String own = trial.source.name;
        trial.source.execute(
                "CREATE PROCEDURE wipe() DELETE FROM " + own + ".t",
                "CREATE TRIGGER " + own + ".up BEFORE INSERT ON " + own + ".t FOR EACH ROW SET NEW.k = NEW.k + 1");
        assertThat(notesOfARun(trial))
                .singleElement()
                .asString()
                .contains("procedure " + own + ".wipe", "a route renames");
        trial.target.execute("INSERT INTO t VALUES (1)");
        assertThat(trial.target.rows("SELECT k FROM t")).containsExactly("2");
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES_TO_POSTGRES", "MYSQL_TO_MYSQL"})
    void anObjectOfTheTargetsOwnIsNeverReplaced(Direction direction) {
        Trial trial = trial(direction, "CREATE TABLE t (k int PRIMARY KEY)", "CREATE VIEW v AS SELECT 1 AS n")
                .set("mode", "full");
        trial.target.execute("CREATE VIEW v AS SELECT 2 AS n");
        assertThat(notesOfARun(trial)).singleElement().asString().contains(".v, since the target has another");
        assertThat(trial.target.value("SELECT n FROM v")).isEqualTo("2");
    }

    @Test
    void whatTheTargetRefusesIsNoted() {
        Trial trial = trial(
                        POSTGRES_TO_POSTGRES,
                        "CREATE TABLE t (k int PRIMARY KEY)",
                        "INSERT INTO t VALUES (1)",
                        "CREATE MATERIALIZED VIEW broken AS SELECT 1 / k AS n FROM t",
                        "CREATE VIEW fine AS SELECT k FROM t",
                        "INSERT INTO t VALUES (0)")
                .set("mode", "full");
        assertThat(notesOfARun(trial))
                .containsExactly(
                        "Not carried over: materialized view public.broken, which the target refuses: division by zero.");
        assertThat(views(trial)).containsExactly("fine");
    }

    @Test
    void aDefinerWhomTheTargetLacksIsNoted() {
        Trial trial = trial(
                        MYSQL_TO_MYSQL,
                        "CREATE TABLE t (k int PRIMARY KEY)",
                        "CREATE DEFINER = 'nobody'@'%' PROCEDURE p() DO 1")
                .set("mode", "full");
        assertThat(notesOfARun(trial)).singleElement().asString().contains(".p", "nobody");
    }

    @Test
    void aTypeThatCannotComeBeforeItsTableIsRefusedUnlessARuleReplacesIt() {
        Trial trial = trial(
                POSTGRES_TO_POSTGRES,
                "CREATE TABLE a (k int PRIMARY KEY)",
                "CREATE TABLE b (k int PRIMARY KEY, whole a)",
                "INSERT INTO b VALUES (1, ROW(2))");
        assertThat(trial.refusal().toString()).contains("public.b, column whole", "public.a");
        trial.columnRule("b", "whole", "type", "text").catchUp();
        assertThat(trial.target.rows("SELECT * FROM b")).containsExactly("1|(2)");
    }

    @Test
    void anotherSchemaGivesOnlyWhatIsNeeded() {
        Trial trial = trial(
                        POSTGRES_TO_POSTGRES,
                        "CREATE SCHEMA common",
                        "CREATE DOMAIN common.id AS int",
                        "CREATE DOMAIN common.spare AS int",
                        "CREATE VIEW common.one AS SELECT 1 AS n",
                        "CREATE TABLE t (k common.id PRIMARY KEY)",
                        "CREATE VIEW v AS SELECT * FROM common.one")
                .set("mode", "full")
                .set("routes[0].from", "public.*");
        assertThat(notesOfARun(trial))
                .containsExactly(
                        "Not carried over: view public.v, which needs view common.one, which is not in the task");
        assertThat(trial.target.rows(
                        "SELECT domain_name FROM information_schema.domains WHERE domain_schema = 'common'"))
                .containsExactly("id");
    }

    @Test
    void twoSourcesShareWhatTheyHaveAlikeAndAreRefusedATypeThatDiffers() {
        Trial trial = trial(
                POSTGRES_TO_POSTGRES, "CREATE DOMAIN price AS numeric(9, 1)", "CREATE TABLE a (k price PRIMARY KEY)");
        Database other = closing(new Database(Host.POSTGRES));
        other.execute("CREATE DOMAIN price AS numeric(9, 2)", "CREATE TABLE b (k price PRIMARY KEY)");
        trial.set("mode", "full")
                .set("sources[1].id", "other")
                .set("sources[1].url", other.url())
                .set("sources[1].password", other.host.server().password());
        assertThat(trial.refusal().subject()).isEqualTo("domain public.price");

        other.execute(
                "DROP TABLE b",
                "DROP DOMAIN price",
                "CREATE DOMAIN price AS numeric(9, 1)",
                "CREATE TABLE b (k price PRIMARY KEY)");
        trial.catchUp();
        assertThat(trial.target.tables()).containsExactly("a", "b");
    }

    @Test
    void aNarrowerDomainOfTheSameNameIsRefused() {
        Trial trial = trial(
                POSTGRES_TO_POSTGRES,
                "CREATE DOMAIN price AS numeric(9, 2)",
                "CREATE TABLE t (k price PRIMARY KEY)",
                "INSERT INTO t VALUES (1.25)");
        trial.target.execute("CREATE DOMAIN price AS numeric(9, 1)");
        assertThat(trial.refusal().subject()).isEqualTo("domain public.price");
    }

    @Test
    void aTargetTriggerThatFiresOnReplicasTooIsRefused() {
        Trial trial = trial(POSTGRES_TO_POSTGRES, "CREATE TABLE t (k int PRIMARY KEY)");
        trial.target.execute(
                "CREATE TABLE t (k int PRIMARY KEY) PARTITION BY LIST (k)",
                "CREATE TABLE rest PARTITION OF t DEFAULT",
                "CREATE TRIGGER always BEFORE UPDATE ON rest FOR EACH ROW EXECUTE FUNCTION suppress_redundant_updates_trigger()",
                "ALTER TABLE rest ENABLE ALWAYS TRIGGER always");
        assertThat(trial.refusal().subject()).contains("trigger always of public.rest");
    }

    @Test
    void aTableWhoseParentIsExcludedKeepsEveryColumn() {
        Trial trial = trial(
                        POSTGRES_TO_POSTGRES,
                        "CREATE TABLE p (k int CHECK (k > 0))",
                        "CREATE TABLE c (v int, PRIMARY KEY (k)) INHERITS (p)",
                        "INSERT INTO c VALUES (1, 2)")
                .set("tables.exclude[0]", "*.p");
        assertThat(Schemas.omissions(trial)).singleElement().asString().contains("public.c: its inheritance");
        trial.catchUp();
        assertThat(trial.target.rows("SELECT * FROM c")).containsExactly("1|2");
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES_TO_POSTGRES", "MYSQL_TO_MYSQL"})
    void aTaskOfDataAloneMakesNoObject(Direction direction) {
        Trial trial = trial(
                direction,
                "CREATE TABLE t (k int PRIMARY KEY)",
                "INSERT INTO t VALUES (1)",
                "CREATE VIEW v AS SELECT k FROM t");
        trial.target.execute("CREATE TABLE t (k int PRIMARY KEY)");
        assertThat(notesOfARun(trial.set("mode", "full").set("copy.content", "data")))
                .isEmpty();
        assertThat(views(trial)).isEmpty();
    }
}
