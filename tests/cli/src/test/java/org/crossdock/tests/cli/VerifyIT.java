package org.crossdock.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import org.crossdock.servers.ServerKind;
import org.crossdock.servers.compare.Comparison;
import org.junit.jupiter.api.Test;

/** The command {@code verify}, and above all its exit codes. */
class VerifyIT extends ShopFixture {
    @Test
    void differsIsNeverConfusedWithCouldNotCheck() throws Exception {
        createShop(ServerKind.MYSQL, "all");
        assertThat(crossdock("verify", task).exits(1).err()).contains("has not been run");
        Invocation run = crossdock("run", task).reports("Streaming");
        assertThat(crossdock("verify", task).exits(0).out()).contains("Equal: 1 of 1 tables, 3 rows.");

        TARGET.execute(
                name, "UPDATE orders SET note = NULL WHERE id = 2", "INSERT INTO orders VALUES (4, E'\\x1b[2J')");
        Path script = folder.resolve("repair.sql");
        assertThat(crossdock("verify", task, "--repair-sql", script).exits(3).out())
                .contains("different key (id=2)", "note: source '', target NULL", "extra key (id=4)");
        assertThat(script).content().contains("DELETE FROM", "COMMIT;");
        assertThat(crossdock("verify", task, "--repair-sql", script).exits(2).err())
                .contains("The file exists");
        assertThat(crossdock("verify", task, "--last", "--json").exits(3).out())
                .contains("\"verdict\":\"differs\"", "\"extra\":1,\"different\":1");
        assertThat(crossdock("verify", task, "--recheck", "--repair").exits(0).out())
                .contains("Rows repaired: 2.");
        assertThat(Comparison.differences(source, target)).isEmpty();

        run.terminate().exits(0);
        onSource("DELETE FROM orders WHERE id = 1");
        assertThat(crossdock("verify", task).exits(1).err()).contains("has yet to apply");
        editTask(TARGET.url(name), TARGET.url("absent"));
        assertThat(crossdock("verify", task, "--json").exits(1).out())
                .contains("\"verdict\":\"unchecked\"", "\"code\":\"login\"");
    }

    @Test
    void aMismatchOfTheInlineCheckShowsInTheRunAndTheStatus() throws Exception {
        createShop(ServerKind.POSTGRES, "all");
        Files.writeString(task, "stream:\n  check: true\n", StandardOpenOption.APPEND);
        Invocation run = crossdock("run", task).reports("Streaming");
        TARGET.execute(name, """
                CREATE FUNCTION spoil() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.note = 0; RETURN NEW; END';
                CREATE TRIGGER spoil BEFORE INSERT ON orders FOR EACH ROW EXECUTE FUNCTION spoil();
                ALTER TABLE orders ENABLE ALWAYS TRIGGER spoil""");
        onSource("INSERT INTO orders VALUES (4, 'new')");
        assertThat(run.reports("found a mismatch").terminate().exits(0).err()).contains("1 open mismatch.");
        TARGET.execute(name, "DROP FUNCTION spoil CASCADE");

        assertThat(crossdock("status", task).exits(0).out())
                .contains(
                        "Rows: 1 compared, 0 skipped, 0 dropped.",
                        "public.orders, key (id=4): Column note was written as 'new', and is '0'.");
        assertThat(crossdock("run", task, "--until-caught-up", "--json")
                        .exits(3)
                        .out())
                .contains("\"check\":{\"compared\":1,", "\"kind\":\"different\",\"key\":\"key (id=4)\"");
        crossdock("verify", task, "--repair").exits(0);
        assertThat(crossdock("status", task, "--json").exits(0).out()).contains("\"open\":[]");
    }

    @Test
    void aSignalEndsItAsUnchecked() throws Exception {
        createShop(ServerKind.POSTGRES, "full");
        crossdock("run", task).exits(0);
        try (Connection holder = TARGET.connect(name)) {
            holder.createStatement().execute("BEGIN; LOCK orders");
            Invocation verify = crossdock("verify", task);
            await().atMost(Invocation.PATIENCE)
                    .until(() -> !TARGET.query(name, "SELECT 1 FROM pg_locks WHERE NOT granted")
                            .isEmpty());
            assertThat(verify.terminate().exits(1).out()).contains("Could not check.");
        }
    }
}
