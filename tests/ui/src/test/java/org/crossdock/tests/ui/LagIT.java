package org.crossdock.tests.ui;

import static org.assertj.core.api.Assertions.assertThat;
import static org.crossdock.tests.ui.Bot.click;
import static org.crossdock.tests.ui.Bot.figure;
import static org.crossdock.tests.ui.Bot.screenshot;
import static org.crossdock.tests.ui.Errands.onSource;
import static org.crossdock.tests.ui.Steps.monitorSays;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.crossdock.servers.Product;
import org.crossdock.servers.compare.Comparison;
import org.crossdock.servers.compare.Namespace;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The monitor of a stream from PostgreSQL that falls behind, and whose inline check finds rows. */
@ExtendWith(Shop.Shared.class)
class LagIT {
    @Test
    void aPauseShowsAsLagAndALostDeleteAsAMismatch(Shop shop, @TempDir Path folder) throws Exception {
        Desk desk = shop.desk(folder, "diary_copy");
        shop.postgres.createDatabase("diary");
        shop.postgres.execute("diary", "CREATE TABLE postings (id int PRIMARY KEY)");
        Namespace source = Namespace.of(shop.postgres, "diary");
        Namespace target = Namespace.of(shop.postgres, "diary_copy");

        Errands errands = new Errands(desk, folder.resolve("errand"), shop.postgres, "diary");
        Errands onTarget =
                new Errands(desk, "targetErrand", folder.resolve("target-errand"), shop.postgres, "diary_copy");
        try (errands;
                onTarget) {
            desk.visit(
                    Pause.class,
                    Files.writeString(
                            Product.writeTask(folder, "diary", "all", source, target),
                            "stream:\n  check: true\n",
                            StandardOpenOption.APPEND));
        }

        assertThat(Comparison.differences(source, target)).isEmpty();
    }

    static final class Pause implements Visit {
        @Override
        public void run() {
            click("Run");
            monitorSays("Streaming, lag");
            click("Pause");
            monitorSays("Paused");
            figure("Bottleneck", text -> text.contains("Paused"));
            onSource("INSERT INTO postings SELECT generate_series(1, 20000)");
            figure("Lag", text -> text.matches("Lag: ([3-9]|\\d\\d)\\.\\d s \\(.* MB of log retained · at .*"));
            screenshot("lag");
            click("Resume");
            Steps.count("Changes applied", count -> count == 20_000);
            figure("Lag", text -> text.startsWith("Lag: 0 ms"));
            figure("Inline check", text -> text.contains("0 open mismatches. Rows: 20,000 compared"));

            Errands.onTarget(
                    "CREATE FUNCTION lose() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END'",
                    "CREATE TRIGGER lose BEFORE DELETE ON postings FOR EACH ROW EXECUTE FUNCTION lose()",
                    "ALTER TABLE postings ENABLE ALWAYS TRIGGER lose");
            onSource("DELETE FROM postings WHERE id < 3");
            figure(
                    "Mismatches",
                    text -> text.contains("key (id=2)") && text.contains("The row was deleted, and is there."));
            monitorSays("Streaming, rows differ");
            screenshot("mismatches");
            Errands.onTarget("DROP FUNCTION lose CASCADE", "DELETE FROM postings WHERE id < 3");
            figure("Inline check", text -> text.contains(" 0 open"));
            click("Stop");
            monitorSays("Stopped");
            onSource("INSERT INTO postings VALUES (1)");
            Bot.menu("Task", "Run Until Caught Up");
            monitorSays("Finished");
        }
    }
}
