package org.crossdock.tests.ui;

import static org.assertj.core.api.Assertions.assertThat;
import static org.crossdock.tests.ui.Bot.click;
import static org.crossdock.tests.ui.Bot.dialog;
import static org.crossdock.tests.ui.Bot.figure;
import static org.crossdock.tests.ui.Bot.noDialog;
import static org.crossdock.tests.ui.Bot.screenshot;
import static org.crossdock.tests.ui.Bot.shows;
import static org.crossdock.tests.ui.Bot.tab;
import static org.crossdock.tests.ui.Errands.onSource;
import static org.crossdock.tests.ui.Items.row;
import static org.crossdock.tests.ui.Items.select;

import java.nio.file.Path;
import org.crossdock.servers.Product;
import org.crossdock.servers.compare.Namespace;
import org.eclipse.swt.dnd.Clipboard;
import org.eclipse.swt.dnd.TextTransfer;
import org.eclipse.swt.widgets.Display;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** A blocker is mended with the statement from the clipboard, and the task is rehearsed. */
@ExtendWith(Shop.Shared.class)
class CheckIT {
    @Test
    void aFixIsCopiedAndARehearsalPredicts(Shop shop, @TempDir Path folder) throws Exception {
        Desk desk = shop.desk(folder, "books_copy");
        shop.postgres.createDatabase("books");
        shop.postgres.execute(
                "books",
                "CREATE TABLE loans AS SELECT n, md5(n::text) FROM generate_series(1, 20000) n",
                "CREATE VIEW total AS SELECT count(*) FROM loans",
                "ANALYZE");
        Path task = Product.writeTask(
                folder,
                "books",
                "all",
                Namespace.of(shop.postgres, "books"),
                Namespace.of(shop.postgres, "books_copy"));
        Errands errands = new Errands(desk, folder.resolve("errand"), shop.postgres, "books");
        try (errands) {
            desk.visit(Check.class, task);
        }
        assertThat(shop.postgres.query(
                        "books_copy", "SELECT nspname FROM pg_namespace WHERE nspname LIKE 'crossdock%'"))
                .isEmpty();
    }

    static final class Check implements Visit {
        @Override
        public void run() {
            click("Check…");
            dialog("Check");
            shows("A run would be refused");
            figure("Fix", "ALTER TABLE public.loans REPLICA IDENTITY FULL;"::equals);
            screenshot("check");
            click("Copy Fix");
            onSource(Bot.until(
                    "the clipboard",
                    () -> (String) new Clipboard(Display.getCurrent()).getContents(TextTransfer.getInstance()),
                    text -> text.contains("loans")));
            click("Check Again");
            shows("Ready to run: 1 table");
            tab("Tables");
            row("Planned tables", "public.loans\\|public.loans\\|20.0 k");
            screenshot("check-tables");
            tab("Objects (2)");
            select("Planned objects", "view public.total");
            figure("Object DDL", ddl -> ddl.contains("VIEW"));

            tab("Rehearsal");
            click("Rehearse");
            click("Stop");
            figure("Rehearsal activity", "Stopped"::equals);
            click("Rehearse");
            figure(
                    "Forecast",
                    text -> text.contains("The sample was 20,000 rows") && text.contains("The log outlasts the copy"));
            screenshot("rehearsal");
            click("Close");
            noDialog();
            tab("Problems (2)");
            row("Problems", "books.yaml: public.loans\\|It has no key");
        }
    }
}
