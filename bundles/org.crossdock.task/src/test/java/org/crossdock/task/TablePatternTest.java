package org.crossdock.task;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Random;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.crossdock.spi.schema.TableName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TablePatternTest {
    @Test
    void anyNameSurvivesAsAPatternThatMatchesItAlone() {
        Random random = new Random(1);
        for (int i = 0; i < 5000; i++) {
            TableName table = new TableName(word(random, "ab.*\\\"`' \n"), word(random, "ab.*\\\"`' \n"));
            TableName other = new TableName(table.namespace(), word(random, "ab.*\\"));
            TablePattern pattern = TablePattern.parse(TablePattern.of(table).toString());
            assertThat(pattern.exactName()).contains(table);
            assertThat(pattern.matches(table)).isTrue();
            assertThat(pattern.matches(other)).isEqualTo(other.equals(table));
        }
    }

    @Test
    void starsMatchAsARegularExpressionWould() {
        Random random = new Random(2);
        for (int i = 0; i < 20_000; i++) {
            String glob = word(random, "ab*");
            String name = word(random, "ab*");
            assertThat(new TablePattern("*", glob).matches(new TableName("x", name)))
                    .as("%s on %s", glob, name)
                    .isEqualTo(name.matches(glob.replace("*", ".*")));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            orders          | not of the form NAMESPACE.TABLE
            shop.           | not of the form NAMESPACE.TABLE
            db.shop.orders  | more than one dot
            shop.a, shop.b  | more than one dot
            `shop`.`orders` | names are not quoted
            “shop.*”        | names are not quoted
            shop. orders    | space at the start or end
            shop.a\\        | ends in a backslash
            """)
    void aPatternThatWouldSilentlyMissIsRefused(String text, String cause) {
        assertThatThrownBy(() -> TablePattern.parse(text)).hasMessageContaining(cause);
    }

    @Test
    void aRouteFillsOnlyUnescapedStars() {
        Route route = new Route(TablePattern.parse("*.*"), TablePattern.parse("old_*.\\*\\.*"));
        assertThat(route.apply(new TableName("shop", "a*\\b"))).isEqualTo(new TableName("old_shop", "*.a*\\b"));
    }

    @Test
    void anExcludeBeatsAnInclude() {
        TableFilter filter =
                new TableFilter(List.of(TablePattern.allOf("shop")), List.of(TablePattern.parse("*.tmp_*")));
        assertThat(filter.selects(new TableName("shop", "orders"))).isTrue();
        assertThat(filter.selects(new TableName("shop", "tmp_1"))).isFalse();
        assertThat(filter.selects(new TableName("Shop", "orders"))).isFalse();
        assertThat(filter.excludedBy(new TableName("shop", "tmp_1"))).contains(TablePattern.parse("*.tmp_*"));
    }

    @Test
    @Timeout(20)
    void neitherManyNamesNorManyStarsMakeMatchingSlow() {
        List<TableName> tables = IntStream.range(0, 100_000)
                .mapToObj(i -> new TableName("shop", "table_" + i))
                .toList();
        TableFilter filter = new TableFilter(
                tables.stream().map(TablePattern::of).toList(), List.of(new TablePattern("*", "*a".repeat(40) + "b")));
        assertThat(tables).allMatch(filter::selects);
        assertThat(filter.excludedBy(new TableName("shop", "a".repeat(64)))).isEmpty();
    }

    private static String word(RandomGenerator random, String alphabet) {
        return random.ints(random.nextInt(1, 7), 0, alphabet.length())
                .mapToObj(at -> alphabet.substring(at, at + 1))
                .collect(joining());
    }
}
