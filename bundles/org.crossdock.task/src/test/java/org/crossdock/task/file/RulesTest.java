package org.crossdock.task.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.crossdock.task.file.Samples.SHOP;
import static org.crossdock.task.file.Samples.parse;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.crossdock.spi.schema.TableName;
import org.crossdock.task.Event;
import org.crossdock.task.EventKind;
import org.crossdock.task.EventRule;
import org.crossdock.task.Regex;
import org.crossdock.task.TablePattern;
import org.crossdock.task.Task;
import org.crossdock.task.ValueRule;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the rules of a file say of a table. */
class RulesTest {
    static final String EVERY_RULE = """
            version: 1
            name: shop
            ignore-case: true
            sources:
              - id: eu-1
                url: mysql://app@db1:3306
                tables: {include: ['/shop_\\d+/.*'], within: ["*.t*"], exclude: ['*.!/t_\\d+/']}
                routes: [{from: "*.t_9", to: a.b, first: true}]
                columns:
                  - {table: "*.*", column: id, partition-id: {instance: 1, namespace: shop, table: t, separator: _}}
                rows: [{table: "*.*", where: id > 0}]
                copy: {chunks: 3, tables: [{table: "*.t_1", where: id > 5}]}
                stream: {writers: 2}
              - id: us-2
                url: mysql://app@db2:3306
            target: {url: "postgresql://app@pg1:5432/shop"}
            tables: {include: ["shop.*"]}
            routes: [{from: "*.*", to: "public.*"}]
            columns:
              - {table: "*.*", column: id, prefix: a-, suffix: -z, rename: code}
              - {table: "*.*", column: site, fill: source, extract: '(\\w+)-(\\d)', key: true}
            rows: [{table: "*.*", where: kept}]
            events:
              - {table: "*.*", ignore: [update], old: a = 1, new: a = 2}
              - {table: "*.*", only: [dml, alter-table], stop: [drop-column], ignore-sql: [x], only-sql: [y]}
            copy: {workers: 7, chunk-rows: 10, tables: [{table: "*.*", scan-column: at}]}
            stream: {batch-rows: 5}
            """;

    private static TableName table(String name) {
        return TablePattern.parse(name).exactName().orElseThrow();
    }

    @Test
    void everyRuleIsWrittenAsItWasRead() {
        Task task = parse(EVERY_RULE);
        assertThat(parse(TaskFile.write(task))).isEqualTo(task);
    }

    @Test
    void aSourceHasItsOwnRulesAndTuningBeforeThoseOfTheTask() {
        Task own = parse(EVERY_RULE).forSource("eu-1");
        Task plain = parse(EVERY_RULE).forSource("us-2");
        TableName shard = table("Shop_2.T_3");

        assertThat(Stream.of("Shop_2.T_3", "shop.t_3", "shop_2.u_3", "shop_2.t_old")
                        .filter(name -> own.tables().selects(table(name))))
                .containsExactly("Shop_2.T_3");
        assertThat(own.ruleFor(shard, "id").orElseThrow().valueFor(shard))
                .contains(new ValueRule.HighBits(585520728116297851L - 123));
        assertThat(own.ruleFor(shard, "site").orElseThrow().valueFor(shard))
                .contains(new ValueRule.Constant("eu1", true));
        assertThat(own.rules().conditionsFor(shard)).containsExactly("id > 0", "kept");
        assertThat(List.of(
                        own.copy().workers(),
                        own.stream().writers(),
                        own.stream().batchRows(),
                        own.copy().tables().size()))
                .containsExactly(7, 2, 5, 2);
        assertThat(own.copy().chunking().rows()).isEmpty();
        assertThat(own.forSource("eu-1")).isEqualTo(own);
        assertThat(plain.tables().selects(table("SHOP.x"))).isTrue();
        assertThat(plain.ruleFor(shard, "id").orElseThrow().rename()).contains("code");
        assertThat(plain.copy().chunking().rows()).hasValue(10);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /a.c/./t\\/\\d+/ | abc.t/12 | true
            /a.c/.t*         | xabc.t   | false
            a*./t/           | ab.T     | false
            a*./(?i)t/       | ab.T     | true
            !/a.*/.*         | ba.t     | true
            !/a.*/.*         | ab.t     | false
            sap.\\/BIC/A*    | sap.\\/BIC/AZ | true
            """)
    void eitherHalfMayBeARegularExpression(String pattern, String name, boolean matches) {
        assertThat(TablePattern.parse(pattern).matches(table(name))).isEqualTo(matches);
        assertThat(TablePattern.parse(pattern)).hasToString(pattern);
    }

    @Test
    @Timeout(5)
    void noRegularExpressionRunsAway() {
        assertThat(Regex.of("(a+)+b").matches("a".repeat(10_000))).isFalse();
        assertThat(Regex.of("\\d{4}_\\d{2}_\\d{2}_[(]{64}x{64}").matches("")).isFalse();
        for (String vast :
                List.of("((a{1000}){1000}){1000}", "(([)]{999})\\){1,}b{999}){,5}(x{999}){999}", "a".repeat(1001))) {
            assertThatThrownBy(() -> Regex.of(vast)).hasMessageContaining("more than");
        }
    }

    @Test
    void aTableRouteGoesBeforeANamespaceRouteAndTwoOfOneKindConflict() {
        Task task = parse(SHOP + """
                routes:
                  - {from: "s*.*", to: "all.*"}
                  - {from: "s*.t_*", to: one.t}
                  - {from: "*.*_1", to: two.t}
                  - {from: "shop.*", to: "all.*"}
                  - {from: "sx.*", to: "x.*", first: true}
                  - {from: "sx.t_1", to: "y.*", first: true}
                """);
        assertThat(Stream.of("s.a", "shop.t_2", "sx.t_1", "other.a").map(RulesTest::table))
                .allMatch(name -> task.rules().conflict(name).isEmpty())
                .map(name -> task.route(name).toString())
                .containsExactly("all.a", "one.t", "x.t_1", "other.a");
        assertThat(task.rules().conflict(table("s.t_1")).orElseThrow().cause()).contains("one.t", "two.t");
        assertThat(task.rules().conflict(table("shop.a"))).isPresent();
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            1,  test, t, test_2.t_3,     123,            585520728116297851
            2,  test, t, test_2.t_3,     123,            1161981480419721339
            1,  test, t, test.t,         1,              576460752303423489
              , test, t, test_2.t_3,     123,            144959613005987963
            1,      , t, any.t_3,        123,            583216151744479355
            15, test, t, test_127.t_255, 17592186044415, 9223372036854775807
            """)
    void partitionIdsAreThoseOfDm(
            Integer instance, String namespace, String prefix, String name, long id, long mapped) {
        ValueRule rule = new ValueRule.PartitionId(
                instance == null ? OptionalInt.empty() : OptionalInt.of(instance),
                Optional.ofNullable(namespace),
                Optional.of(prefix),
                "_");
        assertThat(((ValueRule.HighBits) rule.fixedFor(table(name), false)).bits() | id)
                .isEqualTo(mapped);
        for (String misfit : List.of("test.t_256", "test.t3", "test.t_", "test.t_-1", "test.T_1")) {
            assertThatThrownBy(() -> rule.fixedFor(table(misfit), false)).hasMessageContaining("from 0 to 255");
        }
    }

    @Test
    void eachKeyOfAnEventRuleIsATestOfItsOwn() {
        EventRule rule = parse(
                        SHOP
                                + "events: [{table: a.b, only: [insert, alter-table], ignore: [drop-column], only-sql: ['^alter'], ignore-sql: [secret]}]")
                .rules()
                .events()
                .get(0);
        assertThat(Stream.of(Event.of(EventKind.INSERT), Event.of(EventKind.ADD_COLUMN, "ALTER TABLE b ADD c int")))
                .noneMatch(rule::drops);
        assertThat(Stream.of(
                        Event.of(EventKind.DELETE),
                        Event.of(EventKind.DROP_TABLE, "alter"),
                        Event.of(EventKind.DROP_COLUMN, "ALTER TABLE b DROP c"),
                        Event.of(EventKind.ADD_COLUMN, "ALTER TABLE b ADD Secret int"),
                        Event.of(EventKind.ADD_COLUMN, "/* x */ ALTER TABLE b ADD c int")))
                .allMatch(rule::drops);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            routes: [{from: a.b, to: a./b/}]                                   | cannot lead to a regular
            routes: [{from: 'a./(?=b)/', to: a.b}]                             | look-around
            routes: [{from: a./b, to: a.b}]                                    | does not end as one
            columns: [{table: a.b, column: c, prefix: x, fill: table}]         | more than one way
            columns: [{table: a.b, column: c, prefix: x, key: true}]           | need fill
            columns: [{table: a.b, column: c, partition-id: {separator: _}}]   | has no part
            columns: [{table: a.b, column: c, partition-id: {instance: 16}}]   | from 0 to 15
            columns: [{table: a.b, column: c, rename: d, as: long}]            | as needs field
            events: [{table: a.b, ignore: []}]                                 | does nothing
            events: [{table: a.b, ignore: [insert], old: a = 1}]               | old row
            events: [{table: a.b, stop: [insert]}]                             | drop-table
            """)
    void aMistakenRuleIsNamedAtItsLine(String rule, String message) {
        assertThat(TaskText.of(SHOP + rule, Samples.ORIGIN).problems())
                .singleElement()
                .satisfies(problem -> assertThat(problem.toString()).contains(":12", message));
    }
}
