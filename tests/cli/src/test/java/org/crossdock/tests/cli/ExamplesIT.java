package org.crossdock.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.crossdock.servers.Product;
import org.crossdock.servers.ServerKind;
import org.crossdock.servers.ThrowawayServer;
import org.crossdock.servers.compare.Comparison;
import org.crossdock.servers.compare.Namespace;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Runs the examples, with nothing changed but the addresses of their servers and databases. */
class ExamplesIT extends ShopFixture {
    private static final ThrowawayServer OTHER_MYSQL = ServerKind.MYSQL.start();
    private static final Map<String, ThrowawayServer> HOSTS =
            Map.of("db1", MYSQL, "db2", OTHER_MYSQL, "db3", OTHER_MYSQL, "pg1", POSTGRES, "pg2", TARGET);
    private static final Pattern ADDRESS = Pattern.compile("((?:db|pg)\\d)(:|\"?\\s+port ?[:=] )\\d+");
    private static final String PASSWORD = "change-me";

    @BeforeAll
    static void createTheirUser() throws SQLException {
        for (ThrowawayServer server : List.of(MYSQL, OTHER_MYSQL)) {
            server.execute("mysql", "CREATE USER app IDENTIFIED BY '" + PASSWORD + "'", "GRANT ALL ON *.* TO app");
        }
        for (ThrowawayServer server : List.of(POSTGRES, TARGET)) {
            server.execute("postgres", "CREATE USER app SUPERUSER PASSWORD '" + PASSWORD + "'");
        }
    }

    @BeforeEach
    void createBilling() throws SQLException {
        POSTGRES.createDatabase(name);
        TARGET.createDatabase(name);
        source = Namespace.of(POSTGRES, name);
        target = Namespace.of(TARGET, name);
        onSource(
                "CREATE TABLE invoices (id int PRIMARY KEY, issued date NOT NULL, email text)",
                "CREATE INDEX ON invoices (issued)",
                "INSERT INTO invoices VALUES (1, '2024-12-31', 'a@example.com'), (2, '2025-01-01', 'é@example.com'), (3, '2025-06-01', NULL)");
    }

    /** The servers have only so many slots. */
    @AfterEach
    void dropSlots() throws SQLException {
        for (ThrowawayServer server : List.of(POSTGRES, TARGET)) {
            server.query(
                    name,
                    "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE database = current_database() AND NOT active");
        }
    }

    private Path example(String file) throws IOException {
        String text = ADDRESS.matcher(Files.readString(
                        Product.repository().resolve("examples").resolve(file)))
                .replaceAll(address -> ThrowawayServer.HOST
                        + address.group(2)
                        + HOSTS.get(address.group(1)).port());
        return Files.writeString(
                folder.resolve(Path.of(file).getFileName()), text.replaceAll("(?<=\\d/)(billing|shop|crm)", name));
    }

    private Invocation run(String file, int exit, Object... options) throws IOException {
        ProcessBuilder command =
                Product.command(Stream.concat(Stream.of("run", example(file), "--until-caught-up"), Stream.of(options))
                        .toArray());
        Stream.of("SHOP", "SOURCE", "TARGET")
                .forEach(role -> command.environment().put(role + "_PASSWORD", PASSWORD));
        Invocation run = start(command).exits(exit);
        assertThat(run.out() + run.err()).doesNotContain(PASSWORD);
        return run;
    }

    private static void createShop() throws SQLException {
        MYSQL.execute("mysql", "DROP DATABASE IF EXISTS shop", "CREATE DATABASE shop");
        MYSQL.execute(
                "shop",
                "CREATE TABLE customers (id int PRIMARY KEY, name varchar(20), phone varchar(20))",
                "INSERT INTO customers VALUES (1, 'Inês', '555')",
                "CREATE TABLE orders (id int PRIMARY KEY, total int)",
                "INSERT INTO orders VALUES (1, 10), (2, 20)",
                "CREATE TABLE tmp_cart (id int PRIMARY KEY)");
    }

    @Test
    void shopAndItsArchive() throws Exception {
        createShop();
        run("shop.yaml", 0);
        assertThat(source.tables()).containsExactlyInAnyOrder("invoices", "customers", "orders");
        run("archive.yaml", 0);
        MYSQL.execute("shop", "DELETE FROM orders WHERE id = 1", "INSERT INTO orders VALUES (3, 30)");
        run("archive.yaml", 0);
        assertThat(TARGET.query(name, "SELECT id FROM archive.orders ORDER BY 1"))
                .containsExactly("1", "2", "3");
    }

    @Test
    void upgrade() throws Exception {
        run("upgrade.yaml", 0);
        assertThat(Comparison.differences(source, target)).isEmpty();
    }

    @Test
    void reshapeAndSubset() throws Exception {
        run("subset.yaml", 0);
        assertThat(TARGET.query(name, "SELECT i::text FROM invoices i ORDER BY 1"))
                .containsExactly("(2,2025-01-01)", "(3,2025-06-01)");

        onSource(
                "CREATE TABLE person (id int PRIMARY KEY, fullname text, legacy_id int)",
                "INSERT INTO person VALUES (1, 'Noor', 7)",
                "CREATE SCHEMA archive",
                "CREATE TABLE archive.\"2019.q4\" (id int PRIMARY KEY)");
        Files.createDirectory(folder.resolve("secrets"));
        Files.writeString(folder.resolve("secrets/pg1"), PASSWORD);
        Files.writeString(folder.resolve("secrets/db1"), PASSWORD);
        run("reshape.yaml", 0);
        assertThat(MYSQL.query("crm", "SELECT name FROM customer")).containsExactly("Noor");
    }

    @Test
    void twoWay() throws Exception {
        run("two-way-there.yaml", 0);
        run("two-way-back.yaml", 0);
        TARGET.execute(name, "INSERT INTO invoices VALUES (100, '2025-07-01', NULL)");
        run("two-way-back.yaml", 0);
        assertThat(POSTGRES.query(name, "SELECT max(id) FROM invoices")).containsExactly("100");
    }

    @Test
    void shardsByOurFileAndByDms() throws Exception {
        Map<ThrowawayServer, String> stores = Map.of(MYSQL, "store_1", OTHER_MYSQL, "store_2");
        for (var store : stores.entrySet()) {
            store.getKey().createDatabase(store.getValue());
            store.getKey()
                    .execute(
                            store.getValue(),
                            "CREATE TABLE orders_3 (id bigint PRIMARY KEY)",
                            "INSERT INTO orders_3 VALUES (5)");
        }
        run("shards.yaml", 0);
        assertThat(TARGET.query(name, "SELECT store || id FROM orders ORDER BY 1"))
                .containsExactly("store_15", "store_25");

        assertThat(run("dm/task.yaml", 2).err()).contains("source east", "--source-config");
        run("dm/task.yaml", 0, "--source-config", example("dm/east.yaml"), "--source-config", example("dm/west.toml"));
        assertThat(OTHER_MYSQL.query("store", "SELECT hex(id) FROM orders ORDER BY id"))
                .containsExactly("810300000000005", "1020300000000005");
    }

    @Test
    void gravity() throws Exception {
        createShop();
        assertThat(run("gravity/replication.toml", 0).err()).contains("Read as a file of Gravity");
        MYSQL.execute(
                "shop",
                "UPDATE customers SET name = 'Noor', phone = '556'",
                "ALTER TABLE orders ADD note text",
                "TRUNCATE orders",
                "INSERT INTO orders VALUES (3, 30, 'new')",
                "INSERT INTO tmp_cart VALUES (1)");
        run("gravity/replication.toml", 0);
        assertThat(Namespace.of(OTHER_MYSQL, "shop_replica").tables()).containsExactlyInAnyOrder("customers", "orders");
        assertThat(OTHER_MYSQL.query("shop_replica", "SELECT concat_ws(' ', id, total, note) FROM orders ORDER BY id"))
                .as("Gravity passes over a TRUNCATE")
                .containsExactly("1 10", "2 20", "3 30 new");
        assertThat(OTHER_MYSQL.query("shop_replica", "SELECT name FROM customers"))
                .containsExactly("Noor");
        assertThat(OTHER_MYSQL.query("shop_replica", "SHOW COLUMNS FROM customers"))
                .hasSize(2);
    }

    @Test
    void apeDtsFromStructureToRevision() throws Exception {
        onSource(
                "CREATE TABLE events (note text)",
                "ALTER TABLE events REPLICA IDENTITY FULL",
                "INSERT INTO events VALUES ('a'), ('a')");
        run("ape-dts/struct.ini", 0);
        assertThat(TARGET.query(name, "SELECT count(*) FROM invoices")).containsExactly("0");
        run("ape-dts/snapshot.ini", 0);
        run("ape-dts/cdc.ini", 0);
        onSource(
                "UPDATE invoices SET email = 'b@example.com' WHERE id = 1",
                "DELETE FROM invoices WHERE id = 2",
                "INSERT INTO events VALUES ('b')");
        run("ape-dts/cdc.ini", 0);
        assertThat(Comparison.differences(source, target)).isEmpty();

        TARGET.execute(name, "UPDATE invoices SET id = 9 WHERE id = 3", "UPDATE invoices SET email = '' WHERE id = 1");
        run("ape-dts/check.ini", 3);
        run("ape-dts/revise.ini", 0);
        run("ape-dts/check.ini", 0);
        assertThat(TARGET.query(name, "SELECT id FROM invoices ORDER BY 1"))
                .as("a revision deletes nothing")
                .containsExactly("1", "3", "9");
    }

    @Test
    void apeDtsPrechecksAndChecksItsStructureAndItsSnapshot() throws Exception {
        String precheck = "[precheck]\ndo_struct_init=false\ndo_cdc=true\n[filter]";
        assertThat(runChanged("ape-dts/snapshot.ini", "[filter]", precheck)
                        .exits(2)
                        .err())
                .contains("no such table");
        run("ape-dts/struct.ini", 0);
        runChanged("ape-dts/snapshot.ini", "[filter]", precheck).exits(0);
        assertThat(TARGET.query(name, "SELECT count(*) FROM invoices")).containsExactly("0");
        assertThat(runChanged("ape-dts/snapshot.ini", "[filter]", "[checker]\n[filter]")
                        .exits(0)
                        .out())
                .contains("Finished", "Equal");
        runChanged("ape-dts/struct.ini", "sink_type=struct", "sink_type=check").exits(0);
        TARGET.execute(name, "DROP INDEX invoices_issued_idx");
        runChanged("ape-dts/struct.ini", "sink_type=struct", "sink_type=check").exits(3);
    }

    private Invocation runChanged(String file, String from, String to) throws IOException {
        task = example(file);
        editTask(from, to);
        return crossdock("run", task);
    }

    @Test
    void apeDtsGoesOnFromASlotThatExists() throws Exception {
        TARGET.execute(name, "CREATE TABLE invoices (id int PRIMARY KEY, issued date NOT NULL, email text)");
        onSource(
                // The slots of earlier tests would make the new one look older than its publication.
                "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots",
                "CREATE PUBLICATION billing_publication_for_all_tables FOR ALL TABLES",
                "SELECT pg_create_logical_replication_slot('billing', 'pgoutput')",
                "INSERT INTO invoices VALUES (4, '2025-07-01', NULL)");
        run("ape-dts/cdc.ini", 0);
        assertThat(TARGET.query(name, "SELECT id FROM invoices")).containsExactly("4");
    }

    @Test
    void smartBulkCopy() throws Exception {
        TARGET.execute(
                name,
                "CREATE TABLE invoices (id int PRIMARY KEY, issued date NOT NULL, email text)",
                "INSERT INTO invoices VALUES (9, '2020-01-01', NULL)");
        run("smart-bulk-copy/smartbulkcopy.json", 0);
        assertThat(Comparison.differences(source, target)).isEmpty();
    }

    @Test
    void ourOwnFileLoadsNoParserOfTheOthers() throws Exception {
        ProcessBuilder command = Product.command("export", example("shop.yaml"));
        command.environment().put("CROSSDOCK_OPTS", "-Xlog:class+load");
        assertThat(start(command).exits(0).out())
                .contains("snakeyaml")
                .doesNotContain("toml", "databind", "formats.read.Documents");
    }
}
