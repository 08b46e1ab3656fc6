package org.crossdock.tests.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import org.crossdock.servers.ServerKind;
import org.crossdock.servers.compare.Comparison;
import org.junit.jupiter.api.Test;

class CutoverIT extends ShopFixture {
    @Test
    void aRunningTaskIsCutOverAndStreamsBack() throws Exception {
        createShop(ServerKind.POSTGRES, "all");
        editTask("${file:target.password}", "'" + TARGET.password() + "'");
        assertThat(crossdock("cutover", task).exits(2).err()).contains("copy is not complete");
        Invocation run = crossdock("run", task).reports("Streaming");
        assertThat(crossdock("cutover", task, "--dry-run", "--fence").exits(0).out())
                .contains("default_transaction_read_only", "Drain to the final position", "can be cut over");

        Invocation cutover =
                crossdock("cutover", task, "--fence", "--run-reverse", "--json").reports("Streaming");

        assertThat(run.exits(0).out()).startsWith("Cut over");
        TARGET.execute(name, "INSERT INTO orders VALUES (4, 'new')");
        await().atMost(Invocation.PATIENCE)
                .until(() -> Comparison.differences(source, target).isEmpty());
        assertThat(cutover.terminate().exits(0).err()).contains("The target is ready");
        assertThat(cutover.out())
                .contains("\"outcome\":\"done\"", "\"targetTakesWrites\":true", name + "-reverse.yaml");
        assertThat(folder.resolve(name + "-reverse.yaml"))
                .content()
                .contains("past-fence: true", "${env:CROSSDOCK_MAIN_PASSWORD}", "source.password")
                .doesNotContain(TARGET.password());
        assertThat(crossdock("run", task).exits(2).err()).contains("has been cut over");
        assertThat(crossdock("cutover", task, "--abort").exits(1).out()).startsWith("Too late to abort");
        assertThat(crossdock("report", task).exits(0).out())
                .startsWith("<!DOCTYPE html>")
                .contains("Final position");

        Path page = folder.resolve("report.html");
        assertThat(crossdock("report", task, "--to", page).exits(0).out()).contains("Wrote");
        assertThat(page).content(UTF_8).contains("Final position").endsWith("</html>\n");
        assertThat(crossdock("report", task, "--to", task).exits(2).err()).contains("of this name exists");
        assertThat(crossdock("report", task, "--to", folder.resolve("absent/report.html"))
                        .exits(2)
                        .err())
                .contains("cannot be written");

        Path reverse = folder.resolve(name + "-reverse.yaml");
        Files.delete(reverse);
        Files.createDirectory(reverse);
        Invocation unsaved = crossdock("cutover", task).exits(0);
        assertThat(unsaved.out()).contains("is cut over");
        assertThat(unsaved.err()).contains("reverse task cannot be saved");
    }

    @Test
    void aSignalUndoesItAndADifferenceExitsWith3() throws Exception {
        createShop(ServerKind.MYSQL, "all");
        crossdock("run", task, "--until-caught-up").exits(0);
        try (Connection holder = MYSQL.connect(name)) {
            holder.createStatement().execute("BEGIN; DELETE FROM orders WHERE id = 1");
            Invocation cutover = crossdock("cutover", task).reports("an open transaction");
            assertThat(cutover.terminate().exits(1).out()).contains("is not cut over");
        }
        TARGET.execute(name, "DELETE FROM orders WHERE id = 2");
        assertThat(crossdock("cutover", task).exits(3).err()).contains("id=2");
    }
}
