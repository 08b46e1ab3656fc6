package org.crossdock.task.formats;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.crossdock.task.Task;
import org.crossdock.task.formats.read.Finding.Fate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GravityTest extends Samples {
    private static final String SCANS = """
            table-configs = [{schema = "shop", table = ["o*", "log"], scan-column = "id", condition = "id > 5"}]
            ignore-tables = [{schema = "shop", table = "old"}]
            """;

    private Translation gravity(String... changes) {
        return translate(example("gravity/replication.toml", changes));
    }

    private static String json(String input) {
        return """
                {"name": "n", "input": %s,
                 "output": {"type": "mysql", "config": {"target": {"host": "db3", "port": "3307", "username": "app"}}}}""".formatted(input);
    }

    @Test
    void translatesAReplication() {
        Translation translation = gravity();
        Task task = translation.task();
        assertThat(selected(task, "shop.orders", "shop.tmp_1", "other.orders")).containsExactly("shop.orders");
        assertThat(task.route(table("shop.orders"))).isEqualTo(table("shop_replica.orders"));
        assertThat(task.ruleFor(table("shop.customers"), "phone").orElseThrow().drop())
                .isTrue();
        assertThat(flat(translation))
                .contains("mode: all", "workers: 4", "rows-per-second: 500000", "ignore: - truncate-table");
        assertThat(keys(translation, Fate.WARNING)).isEmpty();
    }

    @Test
    void hasGravitysDefaults() {
        Translation translation = translate(json("""
                {"type": "mysql", "mode": "replication", "config": {"source-master": {"host": "db1"}, "source-slave": {"host": "db2"}}}"""));
        assertThat(flat(translation))
                .contains(
                        "replica: url: mysql://db2:3306",
                        "url: mysql://app@db3:3307",
                        "exclude: - \"_gravity.*\"",
                        "workers: 10",
                        "content: data",
                        "existing: upsert",
                        "rows-per-second: 10000",
                        "keyless-row-limit: 99999",
                        "ignore: - ddl",
                        "schema-changes: apply",
                        "writers: 10");
    }

    @Test
    void tableConfigsNarrowOnlyTheCopy() {
        Task batch = gravity("nr-scanner = 4\n", SCANS, "\"replication\"", "\"batch\"")
                .task();
        assertThat(selected(batch, "shop.orders", "shop.log", "shop.old", "shop.staff"))
                .containsExactly("shop.orders", "shop.log");
        assertThat(batch.copy().ruleFor(table("shop.log")).orElseThrow().column())
                .contains("id");
        Task both = gravity("nr-scanner = 4\n", SCANS).task();
        assertThat(Stream.of("shop.orders", "shop.old", "shop.staff")
                        .map(name -> both.copy()
                                .ruleFor(table(name))
                                .orElseThrow()
                                .where()
                                .orElseThrow()))
                .containsExactly("id > 5", "1 = 0", "1 = 0");
        assertThat(both.conditionsZone()).contains("source");
    }

    @Test
    void acceptsIntersectAndARejectedInsertIsNotCopied() {
        Translation translation = gravity("[output]", """
                [[filters]]
                type = "accept"
                config = {match-table-regex = ["er"]}
                [[filters]]
                type = "accept"
                config = {match-schema = "s*", match-table = "o*"}
                [[filters]]
                type = "reject"
                config = {match-table = "offers", match-dml-op = ["insert", "delete"]}
                [output]""");
        assertThat(selected(translation.task(), "shop.orders", "shop.customers", "shop.old"))
                .containsExactly("shop.orders");
        assertThat(flat(translation))
                .contains("table: \"*.offers\" ignore: - insert - delete", "table: \"*.offers\" where: \"1 = 0\"");
    }

    @Test
    void translatesAStreamWithItsStartAndProbe() {
        assertThat(flat(translate(json("""
                {"type": "mysql", "mode": "stream", "config": {"source": {"host": "db1", "location": "Local"}, "ignore-bidirectional-data": true,
                 "start-position": {"binlog-gtid": "u:1-9"}, "source-probe-config": {"annotation": "/*hint*/", "mysql": {"host": "proxy"}}}}"""))))
                .contains(
                        "mode: incremental",
                        "gtids: u:1-9",
                        "two-way: true",
                        "interval: 3 annotation: hint server: url: mysql://proxy:3306");
    }

    @Test
    void translatesMongo() {
        String input =
                "{\"type\": \"mongo\", \"mode\": \"%s\", \"config\": {\"source\": {\"port\": 27018}, \"start-position\": 6641311365778636807, \"gtm-config\": {\"buffer-duration-ms\": \"750ms\"}}}";
        assertThat(flat(translate(json(input.formatted("batch")))))
                .contains("url: mongodb://localhost:27018", "chunk-rows: 500000", "rows-per-second: 500");
        assertThat(flat(translate(json(input.formatted("stream"))))).contains("6641311365778636807");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            type = "reject"   | type = "grpc-sidecar"                             | filters[0].type                      | grpc-sidecar
            match-table = "t  | match-tables = "t                                 | filters[0].config.match-tables       | no such matcher
            enable-ddl = true | sql-engine-config.type = "conflict-detect-engine" | output.config.sql-engine-config.type | conflict-detect-engine
            host = "db3"      | location = "UTC"                                  | output.config.target.location        | DATETIME
            target-table = "*" | match-dml-op = "insert"                          | output.config.routes[0].match-dml-op | whole tables
            """)
    void refusesByName(String from, String to, String key, String words) {
        assertRefused(gravity(from, to), key, words);
    }

    @Test
    void refusesAKafkaOutputAndNothingElseOfIt() {
        Translation translation = gravity("[output]\ntype = \"mysql\"", "[output]\ntype = \"async-kafka\"");
        assertRefused(translation, "output.type", "async-kafka");
        assertThat(keys(translation, Fate.REFUSED)).hasSize(1);
    }
}
