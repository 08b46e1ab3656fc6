package org.crossdock.tests.ui;

import static org.crossdock.tests.ui.Bot.click;
import static org.crossdock.tests.ui.Bot.dialog;
import static org.crossdock.tests.ui.Bot.figure;
import static org.crossdock.tests.ui.Bot.menu;
import static org.crossdock.tests.ui.Bot.noDialog;
import static org.crossdock.tests.ui.Bot.screenshot;
import static org.crossdock.tests.ui.Bot.shows;
import static org.crossdock.tests.ui.Bot.tab;
import static org.crossdock.tests.ui.Bot.type;
import static org.crossdock.tests.ui.Items.expand;
import static org.crossdock.tests.ui.Items.row;
import static org.crossdock.tests.ui.Items.rows;
import static org.crossdock.tests.ui.Items.select;
import static org.crossdock.tests.ui.Visitor.given;

/** The visit of {@link HiveWorkbenchIT}. */
final class HiveWalk implements Visit {
    @Override
    public void run() {
        String db = given("db");
        Steps.fillConnection("old", given("source"), "");
        click("Test");
        shows("Hive metastore 4.0");
        click("Save in secure storage");
        Steps.save();
        noDialog();
        Steps.connect("new", given("target"), "");

        menu(select(expand("Connections", "old", db, "orders")), "Open Table");
        rows("Data", rows -> rows.size() == 3);
        figure("Avro schema", text -> text.contains("\"Order\"") && !text.contains("second version"));
        select("Data", "dt=2024-01-03");
        figure("Avro schema", text -> text.contains("second version"));
        screenshot("hive-partitions");
        tab("DDL");
        shows("PARTITIONED BY");

        menu(select(expand("Connections", "old", db)), "Migrate");
        dialog("New Migration");
        click("Next");
        select("Target", "new");
        click("Next");
        click("Next");
        type("Replica location", given("to"));
        screenshot("hive-mode");
        click("Next");
        row("Resulting paths", "\\|Avro schema\\|.*/customers/EVENT/.schema/customers.avsc");
        screenshot("hive-review");
        click("Finish");
        noDialog();

        tab("Hive");
        type("hive.avro-base-url", given("to") + "/schemas");
        row("Resulting paths", "\\|Avro schema\\|.*/schemas/EVENT/customers.avsc");
        click("Add table rule");
        type("hive.tables[0].partition-filter", "dt > '2024-01-01'");
        row("Resulting paths", db + ".orders\\|Create\\|.*, 2 partitions, 2 files");
        screenshot("hive-paths");

        menu("File", "Save");
        click("Monitor");
        click("Run");
        Steps.monitorSays("Finished");
        figure("Files copied", text -> text.contains(": 3"));
        row("Runs", ".*\\|Finished\\|.*\\|3 files\\|");
        screenshot("hive-monitor");
        click("Verify");
        click("Verify All");
        figure("Summary", text -> text.contains("Equal: 2 of 2 tables, 3 files."));
        screenshot("hive-verify");
    }
}
