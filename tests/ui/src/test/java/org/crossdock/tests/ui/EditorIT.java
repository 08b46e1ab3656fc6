package org.crossdock.tests.ui;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.crossdock.tests.ui.Bot.click;
import static org.crossdock.tests.ui.Bot.figure;
import static org.crossdock.tests.ui.Bot.find;
import static org.crossdock.tests.ui.Bot.menu;
import static org.crossdock.tests.ui.Bot.noDialog;
import static org.crossdock.tests.ui.Bot.screenshot;
import static org.crossdock.tests.ui.Bot.shows;
import static org.crossdock.tests.ui.Bot.tab;
import static org.crossdock.tests.ui.Bot.type;
import static org.crossdock.tests.ui.Bot.ui;
import static org.crossdock.tests.ui.Bot.until;
import static org.crossdock.tests.ui.Items.expand;
import static org.crossdock.tests.ui.Items.open;
import static org.crossdock.tests.ui.Items.row;
import static org.crossdock.tests.ui.Items.rows;
import static org.crossdock.tests.ui.Items.select;
import static org.crossdock.tests.ui.Items.tick;
import static org.crossdock.tests.ui.Visitor.given;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.crossdock.servers.compare.Comparison;
import org.crossdock.servers.compare.Namespace;
import org.crossdock.ui.kit.Background;
import org.crossdock.ui.kit.Parts;
import org.crossdock.ui.kit.Services;
import org.crossdock.ui.tasks.TaskActions;
import org.eclipse.swt.custom.StyledText;
import org.eclipse.swt.widgets.Control;
import org.eclipse.swt.widgets.Tree;
import org.eclipse.swt.widgets.TreeItem;
import org.eclipse.ui.IWorkbenchCommandConstants;
import org.eclipse.ui.handlers.IHandlerService;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The pages of the task editor, which all edit one text. */
@ExtendWith(Shop.Shared.class)
class EditorIT {
    @Test
    void formsAndYamlStayInStep(Shop shop, @TempDir Path folder) throws Exception {
        Desk desk = shop.desk(folder, "editor");
        Path task = shop.writeTask(folder, "edited", "all", "editor");
        String original = Files.readString(task)
                .replace("mode: all", "# Ask Inês before changing this.\nmode: all # for now")
                .replace("\n", "\r\n");
        Files.writeString(task, original);

        desk.with("file", task).visit(Edit.class, task);

        assertThat(task).content(UTF_8).isEqualTo(original.replace("mode: all", "mode: full"));
    }

    @Test
    void importMovesPasswordsOutOfTheTask(Shop shop, @TempDir Path folder, @TempDir Path elsewhere) throws Exception {
        Desk desk = shop.desk(folder, "imported");
        Path task = shop.writeTask(elsewhere, "given", "full", "imported");
        Files.writeString(
                task, Files.readString(task).replace("${file:source.password}", "'" + shop.mysql.password() + "'"));

        Path withReplica = Files.writeString(
                elsewhere.resolve("spared.yaml"),
                Files.readString(task)
                        .replace("name: given", "name: spared")
                        .replace(
                                "target:",
                                "    replica: {url: '" + shop.mysql.url().replace("dba@", "reader@")
                                        + "', password: sesame}\ntarget:"));

        desk.with("file", task).with("withReplica", withReplica).visit(Import.class);

        assertThat(desk.workspace().resolve("secure-storage")).content().contains("reader");

        assertThat(desk.hasOnDisk(shop.mysql.password())).isFalse();
        assertThat(Comparison.differences(Namespace.of(shop.mysql, "shop"), Namespace.of(shop.postgres, "imported")))
                .isEmpty();
    }

    static final class Import implements Visit {
        @Override
        public void run() {
            // The file chooser is the system's own, which cannot be driven from here.
            Bot.act(() -> TaskActions.importFrom(Path.of(given("file"))));
            Steps.chooseMasterPassword();
            noDialog();
            expand("Connections", "given source", "shop", "orders");
            click("Run");
            Steps.monitorSays("Finished");
            Bot.act(() -> TaskActions.importFrom(Path.of(given("withReplica"))));
            row("Tasks", "spared");
        }
    }

    static final class Edit implements Visit {
        private String original;

        @Override
        public void run() throws IOException {
            original = Files.readString(Path.of(given("file")));
            tablesAndRules();
            undoEverything();
            filters();
            undoEverything();
            plansTakeTurns();
            columns();
            undoEverything();
            drag();
            undoEverything();
            errorsAndCompletion();
            undoEverything();

            tab("Options");
            select("Options", "Target");
            type("target.password", "hunter2");
            shows("Not written");
            select("Options", "Task");
            type("mode", "full");
            Steps.yaml(text -> text.contains("mode: full # for now"));
            menu("File", "Save");
            until("the save", () -> Parts.page().getActiveEditor().isDirty(), dirty -> !dirty);
        }

        private void tablesAndRules() {
            tab("Tables");
            row("Routing", "shop.orders\\|public.orders\\|route shop.\\* → public.\\*");
            tick(expand("Tables", "edited source", "shop", "customers"), false);
            row("Routing", "shop.customers\\|left out\\|exclude shop.customers");
            type("tables.exclude", "shop.tmp_*");
            TreeItem temporary = expand("Tables", "edited source", "shop", "tmp_import");
            until("the tick to follow the pattern", temporary::getChecked, ticked -> !ticked);
            screenshot("tables");

            tab("Rules");
            click("Add route");
            type("routes[1].from", "shop.orders");
            type("routes[1].to", "sales.purchases");
            row("Rules", "Route 2\\|from shop.orders, to sales.purchases");
            click("Move up");
            row("Rules", "Route 1\\|from shop.orders");
            row("Rule preview", "shop.orders\\|Sends it to sales.purchases");
            tab("Tables");
            row("Routing", "shop.orders\\|sales.purchases\\|route shop.orders");
            tab("Rules");
            type("routes[0].from", "*.*");
            row("Rule preview", "shop.orders\\|Conflicts with the route shop");
            tab("Overview");
            figure("Errors", text -> text.contains("neither goes first"));
        }

        private void filters() {
            tab("Rules");
            click("Add row filter");
            type("rows[0].table", "shop./o.*/");
            type("rows[0].where", "round(amount) > 1");
            row("Rule preview", "shop.orders\\|Keeps the rows where round");
            shows("the function round");
            screenshot("rule-refused");
            type("rows[0].where", "amount > 1");
            click("Add event filter");
            type("events[0].table", "shop.orders");
            click("delete");
            row("Rule preview", "shop.orders\\|Leaves out delete");
            screenshot("events");

            type("Add rules for", "main");
            click("Add column rule");
            type("sources[0].columns[0].column", "shard");
            type("sources[0].columns[0].fill", "table");
            type("sources[0].columns[0].extract", "^(o...)");
            row("Rules", "main: Column rule 1");
            row("Rule preview", "shop.orders\\|Column shard is filled with orde");
            row("Rule preview", "shop.customers\\|.*finds nothing");
            type("sources[0].columns[0].extract", "^(...)");
            row("Rule preview", "shop.customers\\|Column shard is filled with cus");
            screenshot("rules");
        }

        private void plansTakeTurns() {
            Background plans = ui(() -> Background.oneAtATime(Parts.window().getShell()));
            List<String> ran = new CopyOnWriteArrayList<>();
            CompletableFuture<Boolean> slow = new CompletableFuture<>();
            plans.fetch("", () -> ran.add("first") && slow.join() && ran.add("its end"), done -> {}, failed -> {});
            until("the first plan", ran::size, size -> size == 1);
            List.of("outdated", "last").forEach(name -> plans.fetch("", () -> ran.add(name), done -> {}, failed -> {}));
            slow.complete(true);
            until("the plans", () -> List.copyOf(ran), List.of("first", "its end", "last")::equals);
        }

        private void columns() {
            tab("Columns");
            select("Mapped tables", "shop.orders");
            select("Column mapping", "amount");
            type("Type", "numeric(8,1)");
            row("Column mapping", "amount\\|decimal\\(10,4\\)\\|amount\\|numeric\\(8,1\\)\\|May not fit");
            shows("stops the task");
            select("Mapped tables", "shop.customers");
            select("Column mapping", "note");
            click("Drop");
            row("Column mapping", "note\\|.*Dropped");
            figure("Target DDL", ddl -> ddl.contains("customers") && !ddl.contains("note"));
        }

        private void drag() {
            tab("Tables");
            type("tables.include", "shop.customers");
            figure("Routing summary", text -> text.startsWith("1 table,"));
            Tree tree = select(expand("Connections", "edited source", "shop", "orders"));
            Control tables = find(Tree.class, "Tables");
            Bot.act(() -> Items.drag(tree, tables));
            figure("tables.include", text -> text.lines().toList().equals(List.of("shop.customers", "shop.orders")));
        }

        private void errorsAndCompletion() {
            tab("YAML");
            StyledText text = find(StyledText.class, "YAML");
            Bot.act(() -> text.append("copy:\r\n  wrokers: 2\r\n"));
            int line = (int) original.lines().count() + 2;
            tab("Overview");
            tab("Problems (1)");
            open("Problems", "edited.yaml, line " + line + "\\|.*wrokers.*workers");
            until("the faulty line", text::getSelectionText, "  wrokers: 2"::equals);
            screenshot("yaml");

            Bot.act(() -> {
                text.insert("  wo");
                text.setCaretOffset(text.getOffsetAtLine(line - 1) + 4);
            });
            ui(() -> Services.get(IHandlerService.class)
                    .executeCommand(IWorkbenchCommandConstants.EDIT_CONTENT_ASSIST, null));
            until("the completion", () -> text.getLine(line - 1), "  workers: "::equals);
            Bot.act(() -> text.insert("2"));
            rows("Problems", List::isEmpty);
            tab("Options");
            select("Options", "Copy");
            figure("copy.workers", "2"::equals);
        }

        private void undoEverything() {
            tab("YAML");
            StyledText text = find(StyledText.class, "YAML");
            String edited = ui(text::getText);
            assertThat(edited)
                    .isNotEqualTo(original)
                    .contains("# Ask Inês before changing this.\r\nmode: all # for now\r\n");
            tab("Overview");
            step("Undo", text);
            step("Redo", text);
            until("the redone text", text::getText, edited::equals);
            while (!ui(text::getText).equals(original)) {
                step("Undo", text);
            }
        }

        private void step(String command, StyledText text) {
            String before = ui(text::getText);
            menu("Edit", command);
            until(command, text::getText, now -> !now.equals(before));
        }
    }
}
