package org.crossdock.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.crossdock.servers.ServerKind;
import org.crossdock.servers.ThrowawayServer;
import org.junit.jupiter.api.Test;

/** A task file of DM, as it is, merges four shards of two MySQL servers whose ids all overlap. */
class ShardsIT extends ShopFixture {
    private static final String TASK = """
            name: sales
            task-mode: all
            is-sharding: true
            meta-schema: dm_meta
            remove-meta: false
            enable-heartbeat: true
            target-database: {host: 127.0.0.1, port: %s, user: dba, password: "%s"}

            routes:
              sales: {schema-pattern: "region_*", table-pattern: "sale_*", target-schema: whole, target-table: sale}
              rest: {schema-pattern: "region_*", target-schema: whole}
            filters:
              history: {schema-pattern: "region_*", table-pattern: "sale_*", events: ["truncate table", "drop table"], action: Ignore}
              rows-only: {schema-pattern: staff, events: ["all dml"], action: Do}
            black-white-list:
              wanted:
                do-dbs: ["~^region_.*", staff]
                ignore-dbs: [mysql, payroll]
                do-tables:
                  - {db-name: "~^region_.*", tbl-name: "~^(sale|tax).*"}
                  - {db-name: staff, tbl-name: clerks}
                ignore-tables:
                  - {db-name: staff, tbl-name: visits}
            column-mappings:
              north-ids: {schema-pattern: "region_*", table-pattern: "sale_*", expression: partition id, source-column: id, target-column: id, arguments: ["1", region, sale, _]}
              south-ids: {schema-pattern: "region_*", table-pattern: "sale_*", expression: partition id, source-column: id, target-column: id, arguments: ["2", region, sale, _]}
            mydumpers:
              all: {mydumper-path: ./mydumper, threads: 2, chunk-filesize: 1, skip-tz-utc: true, extra-args: "-B region_1,region_2,staff --no-locks"}
            loaders:
              all: {pool-size: 2, dir: ./dumped}
            syncers:
              all: {worker-count: 2, batch: 500, max-retry: 20}

            mysql-instances:
              - source-id: north
                meta: {binlog-name: binlog.000001, binlog-pos: 4}
                route-rules: [sales, rest]
                filter-rules: [history, rows-only]
                column-mapping-rules: [north-ids]
                black-white-list: wanted
                mydumper-config-name: all
                loader-config-name: all
                syncer-config-name: all
              - source-id: south
                route-rules: [sales, rest]
                filter-rules: [history]
                column-mapping-rules: [south-ids]
                black-white-list: wanted
                mydumper-config-name: all
                loader-config-name: all
                syncer-config-name: all
            """;
    private static final String ALTER = "ALTER TABLE @ ADD tip int NOT NULL DEFAULT 3";

    private final AtomicInteger writes = new AtomicInteger();
    private final AtomicBoolean writing = new AtomicBoolean(true);
    private List<Object> taskArguments;

    private record Shard(ThrowawayServer server, long instance, long region, long number) {
        void execute(String... statements) {
            try {
                server.execute(
                        "region_" + region,
                        Stream.of(statements)
                                .map(sql -> sql.replace("@", "sale_" + number))
                                .toArray(String[]::new));
            } catch (SQLException failure) {
                throw new IllegalStateException(failure);
            }
        }

        /** With the ids that DM gives: the instance from bit 59 on, the schema from 52 and the table from 44. */
        List<String> expectedRows() throws SQLException {
            return server.query(
                    "region_" + region,
                    "SELECT concat_ws(' ', id + %s, amount, tip) FROM sale_%s"
                            .formatted(instance << 59 | region << 52 | number << 44, number));
        }
    }

    @Test
    void underLiveWritesAnAlterOnEveryShardAndAKill() throws Exception {
        try (ThrowawayServer south = ServerKind.MYSQL.start();
                ThrowawayServer target = ServerKind.MYSQL.start()) {
            List<Shard> shards = List.of(
                    new Shard(MYSQL, 1, 1, 1),
                    new Shard(MYSQL, 1, 2, 1),
                    new Shard(south, 2, 1, 1),
                    new Shard(south, 2, 1, 2));
            create(shards, south, target);
            CompletableFuture<Void> writer =
                    CompletableFuture.runAsync(() -> write(shards), work -> new Thread(work).start());
            try {
                Invocation run = onTask("run").reports("Streaming");
                MYSQL.execute("staff", "ALTER TABLE clerks ADD desk int", "INSERT INTO clerks VALUES (2, 9)");
                shards.get(0).execute(ALTER, "UPDATE @ SET tip = 50 WHERE id < 20");
                assertThat(run.reports("AWAITING SHARDS").err()).contains("whole.sale: It awaits");
                assertThat(onTask("status").exits(0).out())
                        .contains(
                                "region_2.sale_1 of source north, region_1.sale_1 of source south, region_1.sale_2 of source south");
                shards.get(1).execute(ALTER);
                shards.get(2).execute(ALTER, "UPDATE @ SET tip = 60 WHERE id < 20");
                assertThat(onTask("release-shard", "region_1.sale_9").exits(2).err())
                        .contains("No change of schema awaits it");
                await().atMost(Invocation.PATIENCE)
                        .until(() -> run.err().contains("It awaits region_1.sale_2 of source south, for"));
                assertThat(onTask("release-shard", "region_1.sale_2", "--source", "south")
                                .exits(0)
                                .out())
                        .contains("Released");
                assertThat(run.reports("Ran on the target").err()).contains("ADD COLUMN `tip`");
                run.close();

                shards.get(3).execute(ALTER, "UPDATE @ SET tip = 70 WHERE id < 20");
                int before = writes.get();
                Invocation again = onTask("run").reports("Streaming");
                await().until(() -> writes.get() > before + 50 || writer.isDone());
                again.terminate().exits(0);
                assertThat(again.err()).doesNotContain("ADD COLUMN");
            } finally {
                writing.set(false);
                writer.join();
            }
            List<String> expected = new ArrayList<>();
            for (Shard shard : shards) {
                expected.addAll(shard.expectedRows());
            }
            shards.get(1).execute("TRUNCATE @");
            shards.get(2).execute("DROP TABLE @");

            onTask("run", "--until-caught-up").exits(0);

            assertThat(target.query("whole", "SELECT concat_ws(' ', id, amount, tip) FROM sale"))
                    .hasSizeGreaterThan(1000)
                    .containsExactlyInAnyOrderElementsOf(expected);
            assertThat(
                            target.query(
                                    "whole",
                                    "SELECT concat_ws(' ', table_schema, table_name, group_concat(column_name ORDER BY ordinal_position)) FROM information_schema.columns WHERE table_schema IN ('whole', 'staff', 'payroll', 'region_1', 'region_2') GROUP BY table_schema, table_name"))
                    .containsExactlyInAnyOrder("whole sale id,amount,tip", "whole taxes id", "staff clerks id");
            assertThat(target.query("whole", "SELECT id FROM taxes UNION ALL SELECT id FROM staff.clerks"))
                    .containsExactly("1", "2", "1", "2");
            onTask("verify").exits(0);
        }
    }

    private void create(List<Shard> shards, ThrowawayServer south, ThrowawayServer target)
            throws SQLException, IOException {
        for (String database : List.of("region_1", "region_2", "staff", "payroll")) {
            MYSQL.createDatabase(database);
        }
        south.createDatabase("region_1");
        shards.forEach(
                shard -> shard.execute(
                        "CREATE TABLE @ (id bigint AUTO_INCREMENT PRIMARY KEY, amount int NOT NULL, KEY (amount))",
                        "INSERT INTO @ WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 500) SELECT i, i FROM n"));
        south.execute(
                "region_1",
                "CREATE TABLE taxes (id int PRIMARY KEY)",
                "INSERT INTO taxes VALUES (1), (2)",
                "CREATE TABLE drafts (id int)");
        MYSQL.execute(
                "staff",
                "CREATE TABLE clerks (id int PRIMARY KEY)",
                "INSERT INTO clerks VALUES (1)",
                "CREATE TABLE visits (id int)");
        MYSQL.execute("payroll", "CREATE TABLE clerks (id int PRIMARY KEY)");
        task = Files.writeString(folder.resolve("task.yaml"), TASK.formatted(target.port(), target.password()));
        taskArguments = List.of(
                task, "--source-config", sourceFile("north", MYSQL), "--source-config", sourceFile("south", south));
    }

    private Path sourceFile(String id, ThrowawayServer server) throws IOException {
        return Files.writeString(
                folder.resolve(id + ".yaml"),
                "source-id: %s\nfrom: {host: 127.0.0.1, port: %s, user: dba, password: \"%s\"}\n"
                        .formatted(id, server.port(), server.password()));
    }

    private Invocation onTask(String command, Object... more) throws IOException {
        return crossdock(Stream.of(Stream.of(command), taskArguments.stream(), Stream.of(more))
                .flatMap(words -> words)
                .toArray());
    }

    private void write(List<Shard> shards) {
        Random random = new Random(1);
        while (writing.get()) {
            int id = random.nextInt(600);
            shards.get(random.nextInt(shards.size()))
                    .execute(
                            "INSERT INTO @ (amount) VALUES (" + id + ")",
                            "UPDATE @ SET amount = amount + 1 WHERE id BETWEEN %1$s AND %1$s + 3".formatted(id),
                            "DELETE FROM @ WHERE id = " + random.nextInt(600));
            writes.incrementAndGet();
            // Leaves the product a share of the machine.
            LockSupport.parkNanos(30_000_000);
        }
    }
}
