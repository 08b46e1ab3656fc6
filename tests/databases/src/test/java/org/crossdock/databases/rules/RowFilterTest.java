package org.crossdock.databases.rules;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.crossdock.databases.rig.BothWays;
import org.crossdock.databases.rig.Database;
import org.crossdock.databases.rig.Direction;
import org.crossdock.databases.rig.FourWays;
import org.crossdock.databases.rig.OnServers;
import org.crossdock.databases.rig.Trial;
import org.crossdock.engine.Verifier;
import org.crossdock.spi.Problem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Row filters, in the copy, the stream and the verification. */
class RowFilterTest extends OnServers {
    private static final String FILTER = "region = 'eu' AND n % 3 <> 0";

    private static Trial filtered(Trial trial, String where) {
        return trial.set("rows[0].table", "*.t").set("rows[0].where", where);
    }

    private static void logWholeRows(Trial trial, String table) {
        trial.source.execute(trial.source.dialect("DO 0", "ALTER TABLE " + table + " REPLICA IDENTITY FULL"));
    }

    private static void requireFiltered(Trial trial, String table) {
        trial.catchUp();
        assertThat(trial.target.rows("SELECT * FROM " + table))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(trial.source.rows("SELECT * FROM " + table + " WHERE " + FILTER));
    }

    @FourWays
    void rowsComeAndGoWithTheFilterThroughAResumedCopyAndARename(Direction direction) {
        Trial trial = filtered(trial(direction, "CREATE TABLE t (k int PRIMARY KEY, region varchar(9), n int)"), FILTER)
                .set("copy.chunk-rows", 200);
        trial.source.execute(
                "INSERT INTO t SELECT n, CASE n % 4 WHEN 0 THEN 'us' WHEN 1 THEN 'EU' ELSE 'eu' END, n FROM "
                        + trial.source.numbers(3000));
        logWholeRows(trial, "t");
        String[] changes = {
            "UPDATE t SET n = n + 1 WHERE k % 5 = 0",
            "UPDATE t SET region = CASE region WHEN 'us' THEN 'eu' WHEN 'eu' THEN NULL ELSE 'us' END WHERE k % 7 = 0",
            "UPDATE t SET k = k + 10000 WHERE k % 11 = 0",
            "DELETE FROM t WHERE n % 13 = 0",
            "INSERT INTO t SELECT -k - (SELECT count(*) FROM t) * 100, region, n FROM t WHERE k BETWEEN 1 AND 40"
        };
        trial.stopInTheCopy(300);
        trial.source.execute(changes);
        requireFiltered(trial, "t");
        trial.source.execute(changes);
        requireFiltered(trial, "t");
        trial.verifyEqual();

        trial.target.execute("INSERT INTO t VALUES (4, 'us', 4)", "DELETE FROM t WHERE k = 2");
        assertThat(trial.verify(Verifier.Scope.ALL, new Verifier.Remedy.Repair())
                        .counts()
                        .repaired())
                .isEqualTo(2);
        trial.source.execute("ALTER TABLE t RENAME TO u", "UPDATE u SET n = n + 1");
        requireFiltered(trial, "u");
    }

    /** Each condition filters a table of its own, whose rows all come through the stream. */
    @ParameterizedTest
    @EnumSource(
            value = Direction.class,
            names = {"MYSQL_TO_MYSQL", "POSTGRES_TO_POSTGRES", "MARIADB_TO_MARIADB"})
    void theStreamAgreesWithTheServer(Direction direction) {
        Trial trial = trial(direction);
        Database source = trial.source;
        List<String> conditions = new ArrayList<>(List.of(
                "v = 'é' OR V IN ('a', 'B ')",
                "NOT (v < 'b' OR v LIKE '_x%') OR c = 'a' AND c NOT LIKE 'a'",
                "v NOT BETWEEN 'A' AND 'b' AND char_length(v) != 2",
                "i % 3 = -1 OR -i * 2 + d >= 3.50 OR d IS NULL AND b",
                "i NOT IN (1, 2, -4) AND NOT b = TRUE",
                "day > '2024-02-28' AND at <= '2024-03-01 12:00:00' OR z >= '2024-03-01'",
                "e = 'x' OR e > 'y' AND c <> 'a '"));
        conditions.add(source.dialect("l = \"É\" OR `I` - 1", "l = '00000000000000000000000000000001' OR d > 100"));
        source.execute(source.dialect("DO 0", "CREATE TYPE mood AS ENUM ('z', 'y', 'x')"));
        for (int i = 0; i < conditions.size(); i++) {
            source.execute(
                    "CREATE TABLE t%d (k int PRIMARY KEY, v varchar(9), c char(3), i int, d decimal(6,2), b boolean, day date, %s)"
                            .formatted(
                                    i,
                                    source.dialect(
                                            "at datetime(3), z timestamp NULL, e enum('z', 'y', 'x'), l varchar(9) CHARACTER SET latin1",
                                            "at timestamp, z timestamptz, e mood, l uuid")));
            logWholeRows(trial, "t" + i);
            trial.set("rows[" + i + "].table", "*.t" + i).set("rows[" + i + "].where", conditions.get(i));
        }
        trial.catchUp();
        String texts = "'a'|'A'|'a '|'b'|'B '|'é'|'E'|''|'😀x'|'axe'";
        String moments = "'2024-02-29 23:59:59'|'2024-03-01 00:00:00'|'2024-03-01 12:00:00'|'2024-03-01 12:00:00.001'";
        List<String> choices = List.of(
                texts,
                texts,
                "-4|-1|0|1|2|5",
                "-0.01|3.50|7.5|0" + source.dialect("", "|'NaN'"),
                "TRUE|FALSE",
                "'2024-02-28'|'2024-02-29'",
                moments,
                moments,
                "'x'|'y'|'z'",
                source.dialect("'é'|'É'|'e'", "'00000000-0000-0000-0000-000000000001'"));
        Random random = new Random(7);
        String rows = IntStream.range(0, 300)
                .mapToObj(k -> choices.stream()
                        .map(all -> (all + "|NULL").split("\\|"))
                        .map(all -> all[random.nextInt(all.length)])
                        .collect(joining(", ", "(" + k + ", ", ")")))
                .collect(joining(", "));
        IntStream.range(0, conditions.size()).forEach(i -> source.execute("INSERT INTO t" + i + " VALUES " + rows));
        trial.catchUp();
        for (int i = 0; i < conditions.size(); i++) {
            assertThat(trial.target.rows("SELECT k FROM t" + i + " ORDER BY k"))
                    .as(conditions.get(i))
                    .hasSizeBetween(5, 295)
                    .isEqualTo(source.rows("SELECT k FROM t" + i + " WHERE "
                            + conditions.get(i).replace('"', '\'') + " ORDER BY k"));
        }
        trial.verifyEqual();
    }

    @BothWays
    void whatTheStreamCouldNotComputeIsRefusedByName(Direction direction) {
        Trial trial = trial(
                direction,
                "CREATE TABLE t (k int PRIMARY KEY, v varchar(9), f real)",
                "INSERT INTO t VALUES (1, 'a', 1), (2, 'B', 2)");
        Map.of(
                        "lower(v) = 'b'",
                        "the function lower",
                        "f > 1",
                        "f > 1",
                        "k / 2 = 1",
                        "at /",
                        "k = '2'",
                        "at '2'",
                        "nope = 1",
                        "nope")
                .forEach((where, named) ->
                        assertThat(filtered(trial, where).refusal().toString()).contains(named));
        assertThat(filtered(trial, "k = 1) OR (k = 2")
                        .set("mode", "full")
                        .refusal()
                        .cause())
                .contains("unmatched");
        filtered(trial, "lower(v) = 'b'").catchUp();
        assertThat(trial.target.rows("SELECT k FROM t")).containsExactly("2");
    }

    @Test
    void aTableIsCopiedAgainWhenItsFilterComesToMeanSomethingElse() {
        Trial trial = filtered(
                trial(
                        Direction.MYSQL_TO_POSTGRES,
                        "CREATE TABLE t (k int PRIMARY KEY, v varchar(9), w varchar(9))",
                        "INSERT INTO t VALUES (1, 'a', 'A'), (2, 'A', 'b'), (3, 'b', 'a')"),
                "v = 'a'");
        Function<String, List<String>> after = change -> {
            trial.source.execute(change);
            trial.catchUp();
            return trial.target.rows("SELECT k FROM t ORDER BY k");
        };
        assertThat(after.apply("DO 0")).containsExactly("1", "2");
        assertThat(after.apply("ALTER TABLE t RENAME COLUMN v TO w, RENAME COLUMN w TO v"))
                .containsExactly("1", "3");
        assertThat(after.apply("ALTER TABLE t MODIFY v varchar(9) COLLATE utf8mb4_bin"))
                .containsExactly("3");
        trial.source.execute("ALTER TABLE t DROP v");
        assertThat(trial.stop().cause()).contains("v, which is none of its stored columns");
        filtered(trial, "w = 'b'").set("tables.exclude", "*.t").catchUp();
        trial.set("tables.exclude", "*.none");
        trial.target.execute("DROP TABLE t");
        assertThat(after.apply("DO 0")).containsExactly("3");
    }

    @Test
    void aRecordIsNullAsPostgresHasIt() {
        Trial trial = trial(
                Direction.POSTGRES_TO_POSTGRES,
                "CREATE TYPE pair AS (a int, b int)",
                "CREATE TABLE t (k int PRIMARY KEY, p pair, q pair)");
        logWholeRows(trial, "t");
        filtered(trial, "p IS NULL OR q IS NOT NULL").catchUp();
        trial.source.execute(
                "INSERT INTO t VALUES (1, '(,)', NULL), (2, '(1,)', '(1,)'), (3, '(1,1)', '(1,1)'), (4, NULL, NULL)");
        trial.catchUp();
        assertThat(trial.target.rows("SELECT k FROM t ORDER BY k")).containsExactly("1", "3", "4");
    }

    @Test
    void postgresMustLogWholeRowsUnlessTheFilterIsOnTheKey() {
        Trial trial = trial(
                Direction.POSTGRES_TO_POSTGRES,
                "CREATE TABLE t (k int PRIMARY KEY, n int)",
                "INSERT INTO t VALUES (1, 1), (7, 7)");
        assertThat(filtered(trial, "n > 5").refusal().fix())
                .singleElement()
                .asString()
                .endsWith("t REPLICA IDENTITY FULL");
        filtered(trial, "k > 5").catchUp();
        trial.source.execute("UPDATE t SET k = 10 - k");
        trial.catchUp();
        assertThat(trial.target.rows("SELECT * FROM t")).containsExactly("9|1");
        assertThat(filtered(trial, "k > 0").stop().code()).isEqualTo(Problem.Code.STATE_MISMATCH);
    }

    @Test
    void aCascadeIsFollowedOnlyWhereTheFiltersKeepFamiliesTogether() {
        Trial trial = trial(
                Direction.MYSQL_TO_POSTGRES,
                "CREATE TABLE t (tenant int, k int, PRIMARY KEY (tenant, k))",
                "CREATE TABLE c (id int PRIMARY KEY, tenant int, k int, FOREIGN KEY (tenant, k) REFERENCES t (tenant, k) ON DELETE CASCADE)",
                "INSERT INTO t VALUES (1, 1), (1, 2), (2, 1)",
                "INSERT INTO c VALUES (1, 1, 1), (2, 1, 2), (3, 2, 1)");
        assertThat(filtered(trial, "tenant = 1").refusal().cause()).contains("row filters");
        trial.set("rows[0].table", "*.*").catchUp();
        trial.source.execute("DELETE FROM t WHERE k = 1");
        trial.catchUp();
        assertThat(trial.target.rows("SELECT id FROM c")).containsExactly("2");
    }
}
