package org.crossdock.tests.ui;

import static org.assertj.core.api.Assertions.assertThat;
import static org.crossdock.tests.ui.Bot.click;
import static org.crossdock.tests.ui.Bot.dialog;
import static org.crossdock.tests.ui.Bot.figure;
import static org.crossdock.tests.ui.Bot.menu;
import static org.crossdock.tests.ui.Bot.noDialog;
import static org.crossdock.tests.ui.Bot.screenshot;
import static org.crossdock.tests.ui.Items.row;
import static org.crossdock.tests.ui.Steps.monitorSays;

import java.nio.file.Path;
import org.crossdock.servers.Product;
import org.crossdock.servers.compare.Comparison;
import org.crossdock.servers.compare.Namespace;
import org.crossdock.ui.kit.Parts;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** A task that runs in the workbench is cut over there, after one go that is aborted. */
@ExtendWith(Shop.Shared.class)
class CutoverIT {
    @Test
    void oneCutoverIsAbortedAndTheNextStreamsBack(Shop shop, @TempDir Path folder) throws Exception {
        Desk desk = shop.desk(folder, "ledger");
        shop.mysql.createDatabase("ledger");
        shop.mysql.execute(
                "ledger",
                "CREATE TABLE postings (id INT AUTO_INCREMENT PRIMARY KEY, note VARCHAR(40))",
                "INSERT INTO postings (note) VALUES ('rent'), ('wages')");
        Namespace source = Namespace.of(shop.mysql, "ledger");
        Namespace target = Namespace.of(shop.postgres, "ledger");
        Errands errands = new Errands(desk, folder.resolve("errand"), shop.mysql, "ledger");
        try (errands) {
            desk.visit(CutOver.class, Product.writeTask(folder, "ledger", "all", source, target));
            assertThat(shop.mysql.query("", "SELECT @@read_only")).containsExactly("1");
        } finally {
            shop.mysql.execute("", "SET GLOBAL read_only = OFF");
        }
        assertThat(Comparison.differences(source, target)).isEmpty();
        assertThat(folder.resolve("ledger-reverse.yaml")).content().contains("past-fence");
    }

    static final class CutOver implements Visit {
        @Override
        public void run() {
            click("Run");
            monitorSays("Streaming");
            menu("Task", "Cut Over");
            monitorSays("Ready to cut over");

            // With no fence it waits for these writes to stop.
            Errands.onSource(
                    "CREATE EVENT posting ON SCHEDULE EVERY 1 SECOND DO INSERT INTO postings (note) VALUES ('tick')");
            start();
            row("Steps", "Stop the source's writes\\|.*applications");
            figure("Write downtime", text -> text.matches(".*: \\d+\\.\\d\\d s.*"));
            figure("Detail", "Waiting for the applications to stop writing"::equals);
            screenshot("cutover-waiting");

            click("Abort");
            monitorSays("Undone");
            figure("Applications write to", text -> text.contains("The source"));
            Errands.onSource("DROP EVENT posting");

            click("Fence the source");
            click("Stream back");
            row("Gates", "Reverse");
            figure("Notes", text -> text.contains("on the whole server"));
            monitorSays("Ready to cut over");
            screenshot("cutover-ready");
            Bot.act(() -> Parts.page().closeEditor(Parts.page().getActiveEditor(), false));
            menu("Task", "Cut Over");
            monitorSays("Ready to cut over");
            start();
            monitorSays("Cut over");
            figure("Applications write to", text -> text.contains("The target"));
            row("Tasks", "ledger-reverse\\|Streaming");
            row("Tasks", "ledger\\|Cut over");
            screenshot("cutover");
            Items.open("Tasks", "ledger-reverse");
            click("Stop");
            monitorSays("Stopped");
        }

        private void start() {
            click("Cut Over");
            dialog("Cut Over");
            click("Cut Over");
            noDialog();
        }
    }
}
