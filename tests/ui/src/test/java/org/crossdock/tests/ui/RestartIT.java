package org.crossdock.tests.ui;

import static org.assertj.core.api.Assertions.assertThat;
import static org.crossdock.tests.ui.Bot.click;
import static org.crossdock.tests.ui.Bot.dialog;
import static org.crossdock.tests.ui.Bot.figure;
import static org.crossdock.tests.ui.Bot.find;
import static org.crossdock.tests.ui.Bot.menu;
import static org.crossdock.tests.ui.Bot.noDialog;
import static org.crossdock.tests.ui.Bot.screenshot;
import static org.crossdock.tests.ui.Bot.shows;
import static org.crossdock.tests.ui.Bot.tab;
import static org.crossdock.tests.ui.Bot.ui;
import static org.crossdock.tests.ui.Bot.until;
import static org.crossdock.tests.ui.Items.row;
import static org.crossdock.tests.ui.Visitor.given;
import static org.crossdock.tests.ui.Visitor.report;

import java.nio.file.Path;
import java.util.List;
import org.crossdock.servers.compare.Comparison;
import org.crossdock.servers.compare.Namespace;
import org.crossdock.ui.kit.Parts;
import org.crossdock.ui.kit.Theme;
import org.crossdock.ui.kit.Tone;
import org.crossdock.ui.runs.LogView;
import org.crossdock.ui.runs.RunActions;
import org.crossdock.ui.tasks.TaskActions;
import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.Button;
import org.eclipse.swt.widgets.Event;
import org.eclipse.swt.widgets.Table;
import org.eclipse.swt.widgets.Tree;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** What outlives the workbench: history, errors, running tasks, the layout and the theme. */
@ExtendWith(Shop.Shared.class)
class RestartIT {
    @Test
    void quittingAsksAndTheTasksResume(Shop shop, @TempDir Path folder) throws Exception {
        Desk desk = shop.desk(folder, "one");
        shop.postgres.createDatabase("two");
        shop.postgres.createDatabase("occupied");
        shop.postgres.execute(
                "occupied", "CREATE TABLE tmp_import (line text)", "INSERT INTO tmp_import VALUES ('precious')");
        desk.with("second", shop.writeTask(folder, "second", "all", "two"))
                .with("refused", shop.writeTask(folder, "refused", "all", "occupied"));

        desk.visit(RunAndQuit.class, shop.writeTask(folder, "first", "all", "one"), "--run");
        shop.mysql.execute("shop", "INSERT INTO tmp_import VALUES ('while the workbench was closed')");
        desk.visit(Resume.class);

        for (String target : List.of("one", "two")) {
            assertThat(Comparison.differences(Namespace.of(shop.mysql, "shop"), Namespace.of(shop.postgres, target)))
                    .isEmpty();
        }
        assertThat(shop.postgres.query("occupied", "SELECT line FROM tmp_import"))
                .containsExactly("precious");
    }

    @Test
    void theThemeSwitchesByARestart(@TempDir Path folder) throws Exception {
        assertThat(new Desk(folder).visit(SwitchTheme.class)).containsEntry("theme", "DARK");
    }

    static final class SwitchTheme implements Visit {
        @Override
        public void run() {
            Tree tree = find(Tree.class, "Connections");
            until("the theme's colour", tree::getBackground, Tone.PAPER.color()::equals);
            report("theme", Theme.current());
            if (Theme.current() == Theme.LIGHT) {
                menu("Window", "Switch Theme");
                click("Restart");
                Bot.awaitEnd();
            }
            screenshot("welcome-dark");
        }
    }

    static final class RunAndQuit implements Visit {
        @Override
        public void run() {
            for (String task : List.of("second", "refused")) {
                Bot.act(() -> TaskActions.open(Path.of(given(task)), RunActions::start));
                row("Tasks", task + "\\|(Streaming|Refused)");
                if (task.equals("second")) {
                    Items.select("Tasks", task);
                }
            }
            Table tasks = find(Table.class, "Tasks");
            assertThat(ui(() -> tasks.getSelection()[0].getText()))
                    .as("the selected task, with another listed above it")
                    .isEqualTo("second");

            row("Tasks", "first\\|Streaming");
            figure("Errors", text -> text.contains("tmp_import"));
            screenshot("refused");
            ui(() -> {
                Parts.page().hideView(Parts.page().findViewReference(LogView.ID));
                return null;
            });

            menu("File", "Quit");
            assertThat(shows("These tasks are running"))
                    .contains("first", "second")
                    .doesNotContain("refused");
            click("Cancel");
            noDialog();
            row("Tasks", "first\\|Streaming");
            menu("File", "Quit");
            dialog("Quit Crossdock");
            Visitor.finish();
            Button quit = find(Button.class, "Stop and Quit");
            quit.getDisplay().asyncExec(() -> quit.notifyListeners(SWT.Selection, new Event()));
        }
    }

    static final class Resume implements Visit {
        @Override
        public void run() {
            assertThat(shows("were running when Crossdock last closed")).contains("first", "second");
            click("Resume");
            noDialog();
            assertThat(ui(() -> Parts.page().findViewReference(LogView.ID))).isNull();
            row("Runs", "refused\\|Refused\\|.*tmp_import");
            row("Runs", "first\\|Interrupted\\|[^|]*\\|[^|]*\\|20,");
            for (String task : List.of("first", "second")) {
                row("Tasks", task + "\\|Streaming");
                tab("Run: " + task);
                row("Table progress", "shop.tmp_import\\|.*\\|1\\|\\|\\|$");
                click("Stop");
                Steps.monitorSays("Stopped");
            }
            tab("Run: refused");
            figure("Errors", text -> text.contains("tmp_import"));

            tab("Run: first");
            menu("Task", "Reset");
            shows("Forget the progress of first");
            click("Reset");
            Steps.monitorSays("Not running");
        }
    }
}
