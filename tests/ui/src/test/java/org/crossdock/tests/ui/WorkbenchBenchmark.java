package org.crossdock.tests.ui;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.crossdock.tests.ui.Bot.click;
import static org.crossdock.tests.ui.Bot.screenshot;
import static org.crossdock.tests.ui.Bot.shows;
import static org.crossdock.tests.ui.Bot.tab;
import static org.crossdock.tests.ui.Bot.type;
import static org.crossdock.tests.ui.Bot.ui;
import static org.crossdock.tests.ui.Bot.until;
import static org.crossdock.tests.ui.Items.expand;
import static org.crossdock.tests.ui.Visitor.given;
import static org.crossdock.tests.ui.Visitor.report;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.crossdock.servers.Product;
import org.crossdock.servers.ServerKind;
import org.crossdock.servers.ThrowawayServer;
import org.crossdock.servers.compare.Namespace;
import org.crossdock.ui.kit.Icon;
import org.crossdock.ui.kit.Services;
import org.crossdock.ui.runs.Runner;
import org.crossdock.ui.runs.Runs;
import org.crossdock.ui.runs.Status;
import org.crossdock.ui.runs.TaskHolder;
import org.crossdock.ui.tasks.TaskActions;
import org.eclipse.swt.widgets.TreeItem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Measures how quick the workbench is, for {@code releng/bench workbench}. It fails only where the work itself does.
 * The properties {@code bench.rows} and {@code bench.runs} set its size.
 */
class WorkbenchBenchmark {
    private static final int TABLES = 10_000;
    private static final int TASK_TABLES = 2_000;
    private static final long ROWS = Long.getLong("bench.rows", 5_000_000);
    private static final int RUNS = Integer.getInteger("bench.runs", 3);

    private final List<String> lines = new ArrayList<>();

    @Test
    void measure(@TempDir Path folder) throws Exception {
        Desk desk = new Desk(folder);
        line("Window ready, the very first start", "", List.of(number(desk.visit(Start.class), "ready")), "ms");
        List<Long> starts = new ArrayList<>();
        for (int run = 0; run < RUNS; run++) {
            starts.add(number(desk.visit(Start.class), "ready"));
        }
        line("Window ready", "3000 ms", starts, "ms");

        try (ThrowawayServer source = ServerKind.POSTGRES.start();
                ThrowawayServer target = ServerKind.POSTGRES.start();
                ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {

            createTables(source, "wide", TABLES, "(id int)");
            Properties stalls = desk.with("wide", source.url("wide"))
                    .with("password", source.password())
                    .with("silent", silent.getLocalPort())
                    .with("closed", ThrowawayServer.freePort())
                    .visit(Browse.class);
            line("Longest UI block, 10,000 tables", "100 ms", List.of(number(stalls, "tables")), "ms");
            line("Longest UI block, unreachable hosts", "100 ms", List.of(number(stalls, "unreachable")), "ms");
            copy(desk, folder, source, target);
            manyTables(desk, folder, source, target);
        }
        String table = "%-46s %10s %10s   %s%n".formatted("Workbench", "Median", "Goal", "Runs")
                + String.join("\n", lines) + "\n";
        Files.writeString(Product.repository().resolve("tests/ui/target/workbench-benchmark.txt"), table);
        System.out.print(table);
    }

    private void copy(Desk desk, Path folder, ThrowawayServer source, ThrowawayServer target) throws Exception {
        source.createDatabase("big");
        source.execute(
                "big",
                "CREATE TABLE orders AS SELECT i AS id, i % 200003 AS customer, now() AS placed, repeat(md5(i::text), 3) AS note FROM generate_series(1::bigint, "
                        + ROWS + ") i",
                "ALTER TABLE orders ADD PRIMARY KEY (id)",
                "VACUUM ANALYZE orders",
                "CHECKPOINT");
        Path task = Product.writeTask(folder, "big", "full", Namespace.of(source, "big"), Namespace.of(target, "big"));
        List<Long> watched = new ArrayList<>();
        List<Long> plain = new ArrayList<>();
        List<Long> stalls = new ArrayList<>();
        for (int run = 0; run < RUNS; run++) {
            empty(target);
            plain.add(elapsed("run", task));
            // The probe keeps the UI thread busy, so the run that is timed goes without it.
            for (boolean probed : List.of(false, true)) {
                empty(target);
                (probed ? stalls : watched)
                        .add(number(desk.with("probed", probed).visit(Copy.class, task), "result"));
                assertThat(target.query("big", "SELECT count(*) FROM orders")).containsExactly(String.valueOf(ROWS));
            }
        }
        line("Longest UI block, full-speed copy", "100 ms", stalls, "ms");
        line("Copy of %,d rows, command line".formatted(ROWS), "", plain, "ms");
        line("The same, watched in the workbench", "", watched, "ms");
        line(
                "Watched, against the command line",
                "105 %",
                List.of(Math.round(100.0 * median(watched) / median(plain))),
                "%");
    }

    private void manyTables(Desk desk, Path folder, ThrowawayServer source, ThrowawayServer target) throws Exception {
        createTables(
                source, "many", TASK_TABLES, "AS SELECT n AS id, md5(n::text) AS note FROM generate_series(1, 50) n");
        target.createDatabase("many");
        target.createDatabase("many_plain");
        Path task =
                Product.writeTask(folder, "many", "full", Namespace.of(source, "many"), Namespace.of(target, "many"));
        Path plain = Product.writeTask(
                folder, "plain", "full", Namespace.of(source, "many"), Namespace.of(target, "many_plain"));
        Properties seen = desk.with("task", task).visit(ManyTables.class);
        for (String step : List.of("designer", "check", "run", "verify")) {
            String what = "%,d tables, %s".formatted(TASK_TABLES, step);
            line(what, "", List.of(number(seen, step)), "ms");
            line("  longest UI block", "100 ms", List.of(number(seen, step + ".block")), "ms");
            if (step.equals("run") || step.equals("verify")) {
                line("  command line", "", List.of(elapsed(step, plain)), "ms");
            }
        }
    }

    private static void createTables(ThrowawayServer server, String database, int count, String definition)
            throws SQLException {
        server.createDatabase(database);
        for (int from = 0; from < count; from += 500) {
            server.execute(
                    database,
                    "DO $$BEGIN FOR i IN %d..%d LOOP EXECUTE format('CREATE TABLE t%%s %s', lpad(i::text, 5, '0')); END LOOP; END$$"
                            .formatted(from, from + 499, definition));
        }
    }

    /** By the command's own clock, which leaves out the start of the JVM that the workbench has behind it. */
    private static long elapsed(String command, Path task) throws Exception {
        Process process = Product.command(command, task, "--json")
                .redirectError(task.resolveSibling(command + ".log").toFile())
                .start();
        Matcher elapsed = Pattern.compile("\"elapsedMillis\"\\s*:\\s*(\\d+)")
                .matcher(new String(process.getInputStream().readAllBytes(), UTF_8));
        assertThat(process.waitFor()).isZero();
        assertThat(elapsed.find()).isTrue();
        return Long.parseLong(elapsed.group(1));
    }

    private static void empty(ThrowawayServer target) throws SQLException {
        target.execute("postgres", "DROP DATABASE IF EXISTS big WITH (FORCE)", "CREATE DATABASE big", "CHECKPOINT");
    }

    private static long number(Properties reported, String name) {
        return Long.parseLong(reported.getProperty(name));
    }

    private static long median(List<Long> values) {
        return values.stream().sorted().toList().get(values.size() / 2);
    }

    private void line(String what, String goal, List<Long> values, String unit) {
        lines.add("%-46s %10s %10s   %s"
                .formatted(what, median(values) + " " + unit, goal, values.size() > 1 ? values : ""));
    }

    static final class Start implements Visit {
        @Override
        public void run() {
            shows("Welcome to Crossdock");
            report("ready", System.currentTimeMillis() - Long.parseLong(given("launched")));
        }
    }

    static final class Browse implements Visit {
        @Override
        public void run() {
            Steps.connect("wide", given("wide"), given("password"));
            Steps.connect("silent", "postgresql://dba@127.0.0.1:" + given("silent") + "/none", "none");
            Steps.connect("closed", "postgresql://dba@127.0.0.1:" + given("closed") + "/none", "none");
            report("tables", Stalls.longestDuring(() -> {
                expand("Connections", "wide", "public", "t00000", "t00099");
                expand("Connections", "wide", "public", "t09900", "t09999");
                type("Filter Connections", "t0777");
                expand("Connections", "wide", "public", "t07779");
                type("Filter Connections", "");
                expand("Connections", "wide", "public", "t05000", "t05050");
            }));
            screenshot("many-tables");
            report("unreachable", Stalls.longestDuring(() -> {
                for (String name : List.of("closed", "silent")) {
                    TreeItem server = expand("Connections", name);
                    Items.unfold(server);
                    until(
                            "the failure of " + name,
                            () -> server.getItem(0).getImage() == Icon.ERROR.image(),
                            failed -> failed);
                }
            }));
        }
    }

    static final class ManyTables implements Visit {
        @Override
        public void run() {
            String tables = "%,d tables".formatted(TASK_TABLES);
            time("designer", () -> {
                Bot.act(() -> TaskActions.open(Path.of(given("task")), opened -> {}));
                shows(tables + ", about");
                tab("Tables");
                Bot.figure("Routing summary", text -> text.startsWith(tables));
                tab("Columns");
                Bot.figure("Target DDL", text -> text.contains("CREATE TABLE"));
            });
            time("check", () -> {
                click("Check…");
                shows("Ready to run: " + tables);
            });
            click("Close");
            Bot.noDialog();
            time("run", () -> {
                click("Run");
                Steps.monitorSays("Finished");
            });
            screenshot("many-tables-run");
            time("verify", () -> {
                click("Verify");
                click("Verify All");
                Steps.monitorSays("Equal");
            });
        }

        private static void time(String step, Runnable work) {
            long start = System.nanoTime();
            report(step + ".block", Stalls.longestDuring(work));
            report(step, TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start));
        }
    }

    static final class Copy implements Visit {
        @Override
        public void run() {
            tab("big.yaml");
            click("Monitor");
            Steps.monitorSays("Not running");
            Runner runner =
                    ui(() -> Services.get(Runs.class).of(TaskHolder.current().orElseThrow()));
            Runnable copy = () -> {
                click("Run");
                Bot.poll(
                        "the copy", Duration.ofMinutes(10), () -> runner.state().status() == Status.FINISHED);
            };
            if (Boolean.parseBoolean(given("probed"))) {
                report("result", Stalls.longestDuring(copy));
            } else {
                long start = System.nanoTime();
                copy.run();
                report("result", TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start));
            }
        }
    }
}
