package org.crossdock.tests.ui;

import static org.assertj.core.api.Assertions.assertThat;
import static org.crossdock.tests.ui.Bot.click;
import static org.crossdock.tests.ui.Bot.dialog;
import static org.crossdock.tests.ui.Bot.menu;
import static org.crossdock.tests.ui.Bot.noDialog;
import static org.crossdock.tests.ui.Bot.screenshot;
import static org.crossdock.tests.ui.Bot.shows;
import static org.crossdock.tests.ui.Bot.type;
import static org.crossdock.tests.ui.Items.row;
import static org.crossdock.tests.ui.Visitor.given;

import java.nio.file.Files;
import java.nio.file.Path;
import org.crossdock.servers.ThrowawayServer;
import org.crossdock.ui.tasks.TaskActions;
import org.eclipse.swt.widgets.Button;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Another tool's file, into the workbench and out again. */
@ExtendWith(Shop.Shared.class)
class ImportIT {
    @Test
    void aTaskOfDmIsImportedRunAndExported(Shop shop, @TempDir Path folder, @TempDir Path elsewhere) throws Exception {
        String server = "{host: %s, port: %d, user: dba, password: '%s'}"
                .formatted(ThrowawayServer.HOST, shop.mysql.port(), shop.mysql.password());
        Path task = Files.writeString(elsewhere.resolve("task.yaml"), """
                name: from-dm
                task-mode: full
                remove-meta: true
                target-database: %s
                mysql-instances:
                  - {source-id: one, block-allow-list: some, route-rules: [all], mydumper: {mydumper-path: ./mydumper, threads: 2}}
                block-allow-list: {some: {do-tables: [{db-name: shop, tbl-name: customers}]}}
                routes: {all: {schema-pattern: shop, target-schema: from_dm}}
                """.formatted(server));
        Path source = Files.writeString(elsewhere.resolve("source.yaml"), "source-id: one\nfrom: " + server);
        Path kafka = Files.writeString(elsewhere.resolve("kafka.toml"), "name = 'n'\n[input]\ntype = 'tidbkafka'");
        Desk desk =
                new Desk(folder).with("source", source).with("refused", kafka).with("export", elsewhere.resolve("out"));

        desk.visit(Walk.class, task);

        assertThat(desk.hasOnDisk(shop.mysql.password())).isFalse();
        assertThat(shop.mysql.query("from_dm", "SELECT count(*) FROM customers"))
                .containsExactly("3");
        assertThat(elsewhere.resolve("out/from-dm-dm.yaml"))
                .content()
                .contains("target-schema: from_dm")
                .doesNotContain(shop.mysql.password());
    }

    static final class Walk implements Visit {
        @Override
        public void run() {
            dialog("Import from DM");
            row("Keys", "mysql-instances\\[0].source-id\\|To fill in");
            row("Keys", ".*mydumper-path\\|No effect");
            screenshot("import");
            type("Source files", given("source"));
            row("Keys", "from.password\\|Translated");
            click("Import");
            Steps.chooseMasterPassword();
            noDialog();
            click("Run");
            Steps.monitorSays("Finished");

            menu("Task", "Export for a Server");
            dialog("Export for a Server");
            type("For", "A cluster of DM");
            shows("mysql-instances:");
            type("Folder", given("export"));
            screenshot("export-dm");
            click("Export");
            noDialog();

            // The file chooser is the system's own, which cannot be driven from here.
            Bot.act(() -> TaskActions.importFrom(Path.of(given("refused"))));
            dialog("Import from Gravity");
            row("Keys", "input.type\\|Refused\\|.*tidbkafka");
            Button cancel = Bot.find(Button.class, "Cancel");
            assertThat(Bot.ui(() -> cancel.getShell().getDefaultButton().isEnabled()))
                    .as("Import is offered")
                    .isFalse();
            screenshot("import-refused");
            click("Cancel");
        }
    }
}
