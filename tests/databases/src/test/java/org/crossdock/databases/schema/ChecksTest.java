package org.crossdock.databases.schema;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.crossdock.databases.rig.Database;
import org.crossdock.databases.rig.Direction;
import org.crossdock.databases.rig.OnServers;
import org.crossdock.databases.rig.Trial;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A check that crosses engines lets through exactly the rows that it did before. */
class ChecksTest extends OnServers {
    private static final int CHECKS = 25;
    private static final int PROBES = 12;

    private final Random random = new Random(RandomSchemasTest.SEED);

    @ParameterizedTest
    @EnumSource(names = {"MYSQL_TO_POSTGRES", "POSTGRES_TO_MYSQL", "MARIADB_TO_POSTGRES", "POSTGRES_TO_MARIADB"})
    void generatedChecksJudgeRowsAlike(Direction direction) {
        Trial trial = trial(direction).set("mode", "full");
        String exact = direction.source.isPostgres()
                ? ""
                : direction == Direction.MYSQL_TO_POSTGRES ? " COLLATE utf8mb4_0900_bin" : " COLLATE utf8mb4_nopad_bin";
        List<String> conditions =
                Stream.generate(() -> condition(2)).limit(CHECKS).toList();
        for (int i = 0; i < CHECKS; i++) {
            trial.source.execute("CREATE TABLE t" + i + " (a int, \"B b\" int, d decimal(6, 2), s varchar(9)" + exact
                    + ", born date, CHECK (" + conditions.get(i) + "))");
        }
        assertThat(Schemas.omissions(trial)).as("%s", conditions).isEmpty();
        trial.catchUp();

        int refused = 0;
        for (int i = 0; i < CHECKS * PROBES; i++) {
            String insert = "INSERT INTO t" + i % CHECKS + " VALUES ("
                    + String.join(
                            ", ",
                            pick("NULL", "-3", "0", "2", "5"),
                            pick("NULL", "-1", "2", "7"),
                            pick("NULL", "-2.5", "2", "1.25"),
                            pick("NULL", "''", "'a'", "'A'", "'a '", "'éé'"),
                            pick("NULL", "'1999-12-31'", "'2000-01-01'"))
                    + ")";
            boolean taken = takes(trial.source, insert);
            assertThat(takes(trial.target, insert))
                    .as("%s under %s", insert, conditions.get(i % CHECKS))
                    .isEqualTo(taken);
            refused += taken ? 0 : 1;
        }
        assertThat(refused).isBetween(CHECKS, CHECKS * (PROBES - 1));
    }

    @Test
    void whatPostgresWouldJudgeOtherwiseIsNamedAndWideArithmeticStaysWide() {
        Trial trial = trial(Direction.MYSQL_TO_POSTGRES, """
                CREATE TABLE t (k int PRIMARY KEY, s varchar(9), y year, CONSTRAINT any_case CHECK (s IN ('a', 'b')), CONSTRAINT halves CHECK (k / 2 > 0),
                  CONSTRAINT short_year CHECK (y > 70), CONSTRAINT resting CHECK (k < 0) NOT ENFORCED, CONSTRAINT square CHECK (k * k > 0), CONSTRAINT bytes CHECK (length(s) < 3))""", "INSERT INTO t VALUES (2000000000, 'A', 1999)");
        assertThat(named(trial)).containsExactlyInAnyOrder("any_case", "halves", "short_year", "resting");
        trial.sync();
        assertThat(takes(trial.target, "INSERT INTO t VALUES (0, 'a', NULL)")).isFalse();
        assertThat(takes(trial.target, "INSERT INTO t VALUES (1, 'éé', NULL)")).isFalse();
    }

    @Test
    void whatMySqlWouldJudgeOtherwiseOrRefuseIsNamed() {
        Trial trial = trial(Direction.POSTGRES_TO_MYSQL, """
                CREATE TABLE t (k serial PRIMARY KEY CONSTRAINT counted CHECK (k > 0), s text CONSTRAINT ordered CHECK (s > 'a') CONSTRAINT accented CHECK (s <> 'é''s'),
                  d numeric(4, 1) CONSTRAINT rounded CHECK (d::int > 0), ok boolean CONSTRAINT truth CHECK (ok),
                  moved int CONSTRAINT cascading CHECK (moved > 0) REFERENCES t ON UPDATE CASCADE, gone int CONSTRAINT same CHECK (gone > 0) REFERENCES t ON DELETE CASCADE);
                CREATE TABLE u (k int PRIMARY KEY CONSTRAINT same CHECK (k > 0))""");
        assertThat(named(trial)).containsExactlyInAnyOrder("counted", "ordered", "rounded", "cascading");
        trial.sync();
        assertThat(Stream.of("t (ok) VALUES (false)", "t (s) VALUES ('é''s')", "u VALUES (0)"))
                .noneMatch(row -> takes(trial.target, "INSERT INTO " + row));
        assertThat(takes(trial.target, "INSERT INTO t (ok, s) VALUES (true, 'e''s')"))
                .isTrue();
    }

    private static List<String> named(Trial trial) {
        return Schemas.omissions(trial).stream()
                .map(omission -> omission.replaceFirst(".*: check (\\w+),.*", "$1"))
                .toList();
    }

    private static boolean takes(Database database, String insert) {
        try {
            database.execute(insert);
            return true;
        } catch (IllegalStateException refusal) {
            assertThat(refusal)
                    .cause()
                    .isInstanceOf(SQLException.class)
                    .hasMessageMatching("(?s).*([cC]heck constraint|CONSTRAINT).*");
            return false;
        }
    }

    private String condition(int depth) {
        String not = pick("", " NOT");
        String comparison = pick(" = ", " <> ", " < ", " <= ", " > ", " >= ");
        return switch (random.nextInt(depth == 0 ? 7 : 11)) {
            case 0, 1 -> amount(1) + comparison + pick(literal(), amount(1));
            case 2 -> amount(0) + not + " BETWEEN " + literal() + " AND " + pick("3", "\"B b\"");
            case 3 ->
                pick("a", "d")
                        + not
                        + IntStream.range(0, 3)
                                .mapToObj(i -> pick("2", "-3", "0", "5"))
                                .collect(joining(", ", " IN (", ")"));
            case 4 -> pick("a", "s", "born") + " IS" + not + " NULL";
            case 5 -> "s" + pick(" = 'a'", " <> ''", not + " IN ('a', 'b')");
            case 6 -> "born" + comparison + "'2000-01-01'";
            case 7 -> "NOT (" + condition(depth - 1) + ")";
            default -> "(" + condition(depth - 1) + pick(" AND ", " OR ") + condition(depth - 1) + ")";
        };
    }

    private String amount(int depth) {
        return depth == 0 || random.nextBoolean()
                ? pick("a", "\"B b\"", "d", "-a", "char_length(s)")
                : "(" + amount(depth - 1) + pick(" + ", " - ", " * ") + pick(literal(), amount(depth - 1)) + ")";
    }

    private String literal() {
        return pick("0", "2", "-3", "1.25", "-2.5");
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
