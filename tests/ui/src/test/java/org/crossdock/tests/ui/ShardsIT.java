package org.crossdock.tests.ui;

import static org.assertj.core.api.Assertions.assertThat;
import static org.crossdock.tests.ui.Bot.click;
import static org.crossdock.tests.ui.Bot.dialog;
import static org.crossdock.tests.ui.Bot.figure;
import static org.crossdock.tests.ui.Bot.noDialog;
import static org.crossdock.tests.ui.Bot.screenshot;
import static org.crossdock.tests.ui.Errands.onSource;
import static org.crossdock.tests.ui.Items.select;
import static org.crossdock.tests.ui.Steps.monitorSays;

import java.nio.file.Files;
import java.nio.file.Path;
import org.crossdock.servers.Product;
import org.crossdock.servers.compare.Namespace;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The monitor of a merge in which one shard lacks a change of schema. */
@ExtendWith(Shop.Shared.class)
class ShardsIT {

    @Test
    void theAwaitedShardIsShownAndReleased(Shop shop, @TempDir Path folder) throws Exception {
        Desk desk = shop.desk(folder, "tills");
        shop.mysql.createDatabase("tills");
        shop.mysql.execute(
                "tills",
                "CREATE TABLE sales_1 (id INT PRIMARY KEY)",
                "CREATE TABLE sales_2 LIKE sales_1",
                "INSERT INTO sales_2 VALUES (2)");
        Path task = Product.writeTask(
                folder, "tills", "all", Namespace.of(shop.mysql, "tills"), Namespace.of(shop.postgres, "tills"));
        Files.writeString(task, Files.readString(task).replace("public.*", "public.sales"));

        Errands errands = new Errands(desk, folder.resolve("errand"), shop.mysql, "tills");
        try (errands) {
            desk.visit(Release.class, task);
        }

        assertThat(shop.postgres.query("tills", "SELECT id || ' ' || tip FROM sales"))
                .containsExactlyInAnyOrder("1 5", "2 0");
    }

    static final class Release implements Visit {
        @Override
        public void run() {
            click("Run");
            monitorSays("Streaming, lag");
            onSource("ALTER TABLE sales_1 ADD tip INT NOT NULL DEFAULT 0");
            onSource("INSERT INTO sales_1 VALUES (1, 5)");
            monitorSays("Awaits shards");
            figure("Awaited shards", text -> text.contains("tills.sales_2") && text.contains("ADD tip"));
            screenshot("shard-awaited");
            click("Release");
            dialog("Release Shards");
            select("Shards", "tills.sales_2");
            screenshot("shard-release");
            click("Release");
            noDialog();
            figure("Changes applied", text -> text.contains("1 insert"));
            monitorSays("Streaming");
            click("Stop");
            monitorSays("Stopped");
        }
    }
}
