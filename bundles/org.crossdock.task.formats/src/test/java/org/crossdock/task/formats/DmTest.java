package org.crossdock.task.formats;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.crossdock.task.Task;
import org.crossdock.task.ValueRule;
import org.crossdock.task.file.TaskFile;
import org.crossdock.task.formats.read.Finding.Fate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DmTest extends Samples {
    private static final Path[] SOURCES = {EXAMPLES.resolve("dm/east.yaml"), EXAMPLES.resolve("dm/west.toml")};
    private static final String LIST =
            "    do-dbs: [\"~^store_\\\\d+$\"]\n    ignore-tables:\n      - db-name: \"store_*\"\n        tbl-name: \"scratch\"\n";

    private Translation dm(String... changes) {
        return translate(example("dm/task.yaml", changes), SOURCES);
    }

    @Test
    void translatesAShardMerge() {
        Translation translation = dm();
        Task west = translation.task().forSource("west");
        assertThat(west.sources())
                .extracting(source -> source.server().address().toString())
                .containsExactly("mysql://app@db1:3306", "mysql://app@db2:3306");
        assertThat(west.target().password().resolve().reveal()).isEqualTo(PASSWORD);
        assertThat(selected(west, "store_1.orders_1", "STORE_2.x", "store_1.scratch", "store_x.orders_1"))
                .containsExactly("store_1.orders_1", "STORE_2.x");
        assertThat(west.route(table("store_1.orders_7"))).isEqualTo(table("store.orders"));
        assertThat(west.route(table("store_1.staff"))).isEqualTo(table("store.staff"));
        assertThat(west.ruleFor(table("store_1.orders_7"), "id").orElseThrow().value())
                .contains(
                        new ValueRule.PartitionId(OptionalInt.of(2), Optional.of("store"), Optional.of("orders"), "_"));
        assertThat(flat(translation))
                .contains(
                        "shard-mode: pessimistic",
                        "ignore: - delete",
                        "ignore: - truncate-table - drop-table",
                        "workers: 2",
                        "existing: upsert",
                        "chunk-mb: 32",
                        "writers: 4 batch-rows: 8000",
                        "attempts: 100");
        assertThat(keys(translation, Fate.NO_EFFECT))
                .contains("mydumpers.small.mydumper-path", "loaders.small.dir", "relay-dir");
        assertThat(translation.variables())
                .containsExactly("CROSSDOCK_EAST_PASSWORD", "CROSSDOCK_WEST_PASSWORD", "CROSSDOCK_TARGET_PASSWORD");
    }

    @Test
    void leavesTheAddressOfASourceWithoutAFileToFillIn() {
        Translation translation = translate(example("dm/task.yaml"), SOURCES[0]);
        assertThat(flat(translation)).contains("id: west url: # Fill in");
        assertRefused(translation, "mysql-instances[1].source-id", "--source-config");
        assertThat(TaskFile.parse(translation.text().replace("url:  #", "url: mysql://db2 #"), folder)
                        .sources())
                .hasSize(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            do-dbs: [a], ignore-dbs: [a]                                                         | a.t a.u
            ignore-dbs: ["~^a"]                                                                  | b.t
            do-dbs: ["~b"]                                                                       | ab.t b.t
            do-dbs: ["?b"]                                                                       | ab.t
            do-dbs: ["[!a]"]                                                                     | b.t
            do-dbs: ["a*"], do-tables: [{db-name: "*", tbl-name: t}]                             | a.t ab.t
            do-tables: [{db-name: a, tbl-name: "*"}], ignore-tables: [{db-name: a, tbl-name: u}] | a.t a.u
            ignore-tables: [{db-name: "*", tbl-name: t}]                                         | a.u
            """)
    void selectsAsDmDoes(String list, String expected) {
        Task task = dm(LIST, "    {" + list + "}\n").task();
        assertThat(selected(task, "a.t", "a.u", "ab.t", "b.t", "dm_heartbeat.heartbeat"))
                .containsExactly(expected.split(" "));
    }

    @Test
    void theDumpsFlagsNarrowOnlyTheCopy() {
        String flags = "-B store_1 -T orders_1,orders_2 --where \"id > 5\" -r 1000";
        Task full = dm("--no-locks", flags, "task-mode: all", "task-mode: full").task();
        assertThat(selected(full, "store_1.orders_2", "store_1.orders_3", "store_2.orders_1"))
                .containsExactly("store_1.orders_2");
        Translation streaming = dm("--no-locks", flags);
        assertThat(keys(streaming, Fate.WARNING)).containsExactly("mydumpers.small.extra-args");
        Task all = streaming.task();
        assertThat(selected(all, "store_1.orders_3")).hasSize(1);
        assertThat(Stream.of("store_1.orders_2", "store_1.orders_3")
                        .map(name -> all.copy()
                                .ruleFor(table(name))
                                .orElseThrow()
                                .where()
                                .orElseThrow()))
                .containsExactly("id > 5", "1 = 0");
        assertThat(all.conditionsZone()).contains("target");
        assertThat(dm("--no-locks", flags, "task-mode: all", "task-mode: all\ntimezone: Asia/Tokyo")
                        .task()
                        .conditionsZone())
                .contains("Asia/Tokyo");
        assertThat(all.copy().chunking().rows()).hasValue(1000);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            events: [ALL DML], action: Do                         | only: - dml
            events: [none dml, all], action: Ignore               | ignore: - ddl
            events: [insert, none dml, delete], action: Do        | only: - insert -
            sql-pattern: [^ALTER], action: Do                     | ignore: - dml - ddl
            sql-pattern: [^ALTER], action: Ignore                 | ignore-sql: - "^ALTER"
            events: [drop database], action: Ignore               | ignore-sql: - '\\bDROP
            events: [drop column, rename table], action: Error    | stop: - rename-table - drop-column
            """)
    void filtersEventsAsDmDoes(String rule, String expected) {
        assertThat(flat(dm(
                        "filters:\n",
                        "filters:\n  other: {schema-pattern: s, " + rule + "}\n",
                        "[keep-history]",
                        "[other, keep-history]")))
                .contains("table: \"s.*\" " + expected);
    }

    @Test
    void takesTheKeysOfTheCurrentVersion() {
        Translation translation = dm(
                "task-mode: all", "task-mode: incremental",
                "is-sharding: true", "shard-mode: optimistic\ncase-sensitive: true\nonline-ddl: true",
                "enable-heartbeat: false", "enable-heartbeat: true",
                "black-white-list: stores",
                        "block-allow-list: stores\n    meta: {binlog-gtid: 'u:1-5'}\n    syncer-thread: 7\n"
                                + "    expression-filters: [even]\n    validator-config-name: all",
                "source-id: west", "source-id: west\n    meta: {binlog-name: bin.000002, binlog-pos: 157}",
                "target-table: orders",
                        "target-table: orders\n    extract-table: {table-regexp: 'orders_(.*)', target-column: shard}",
                "syncers:",
                        "validators: {all: {mode: full}}\n"
                                + "expression-filter: {even: {schema: s, table: t, update-old-value-expr: c = 1, update-new-value-expr: c = 2}}\nsyncers:");
        assertThat(flat(translation))
                .contains(
                        "gtids: u:1-5",
                        "binlog: bin.000002:157",
                        "writers: 7",
                        "shard-mode: optimistic",
                        "check: true",
                        "heartbeat: interval: 1",
                        "ignore: - update old: \"c = 1\" new: \"c = 2\"",
                        "column: shard fill: table");
        assertThat(selected(translation.task(), "STORE_2.x")).isEmpty();
    }

    @Test
    void followsAnchors() {
        assertThat(dm(
                                "  east-ids:",
                                "  east-ids: &ids",
                                "  west-ids:\n    schema-pattern: \"store_*\"\n",
                                "  west-ids:\n    <<: *ids\n")
                        .text())
                .isEqualTo(dm().text());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            task-mode: all   | task-mode: load&sync      | task-mode                         | load&sync
            meta-schema      | meta-shema                | meta-shema                        | unknown
            [orders, stores] | [orders, shops]           | mysql-instances[0].route-rules[1] | Nothing under routes
            source-id: west  | source-id: east           | mysql-instances[1].source-id      | same id
            [delete]         | [drop primary key]        | filters.keep-history.events[0]    | drop primary key
            --no-locks       | --regex ^a                | mydumpers.small.extra-args        | --regex
            dir: ./dumped_data | on-duplicate-logical: ignore | loaders.small.on-duplicate-logical | ignore
            user: app        | 'security: {ssl-cert: c}' | target-database.security.ssl-cert | client certificate
            ~^store_         | ~((a{99}){99}){99}        | black-white-list.stores.do-dbs[0] | repetitions
            batch: 2000      | batch: many               | syncers.small.batch               | whole number
            """)
    void refusesByName(String from, String to, String key, String words) {
        assertRefused(dm(from, to), key, words);
    }

    /** The ciphertext is from: openssl enc -aes-256-cfb -K 0001..1f -iv 101112..1f, with the IV and an at sign put before it. */
    @Test
    void decryptsAPasswordWithTheKey() {
        String text = example(
                "dm/task.yaml", PASSWORD, "EBESExQVFhcYGRobHB0eH0DNuJ9JFkcgkZ8G+KsWi8fg+nBR2zJDAcwWj125k0lzRw==");
        Function<String, Translation> withKey =
                key -> new TaskInput(write("task", text), List.of(SOURCES), Optional.of(write("key", key + "\r\n")))
                        .translate()
                        .orElseThrow();
        String key = IntStream.range(0, 32).mapToObj("%02x"::formatted).collect(joining());
        assertThat(withKey.apply(key).task().target().password().resolve().reveal())
                .isEqualTo("${pässword} longer than a block");
        assertRefused(withKey.apply("7".repeat(64)), "target-database.password", "does not decrypt");
        assertRefused(translate(text, SOURCES), "target-database.password", "--secret-key-file");
    }
}
