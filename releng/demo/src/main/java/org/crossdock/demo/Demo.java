package org.crossdock.demo;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Callable;
import org.crossdock.servers.Product;
import org.crossdock.servers.ServerKind;
import org.crossdock.servers.SetupException;
import org.crossdock.servers.ThrowawayServer;
import org.crossdock.servers.compare.Comparison;
import org.crossdock.servers.compare.Namespace;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Starts two servers, migrates a trading shop from one to the other, and compares them. */
@Command(
        name = "crossdock demo",
        description = "Migrate throwaway databases under live writes, and show that they end equal.")
public final class Demo implements Callable<Integer> {
    private static final String DATABASE = "shop";
    private static final int MOST_ORDERS = 1_000_000;
    private static final int STREAMED_TRANSACTIONS = 300;
    private static final int FAILED = 1;
    private static final int REFUSED = 2;
    private static final int DATA_DIFFERS = 3;

    @Option(
            names = "--source",
            paramLabel = "KIND",
            description = "postgres (the default), mysql or mariadb. The target is PostgreSQL.")
    private ServerKind sourceKind = ServerKind.POSTGRES;

    @Option(names = "--headless", description = "Stay in the terminal, even where there is a display.")
    private boolean headless;

    @Option(
            names = "--orders",
            paramLabel = "N",
            description = "How many orders the shop starts with; 50,000 by default.")
    private int orders = 50_000;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    private volatile boolean interrupted;

    private Demo() {}

    public static void main(String[] arguments) {
        var demo = new Demo();
        System.exit(new CommandLine(demo)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionExceptionHandler((e, command, parsed) -> demo.failure(e))
                .execute(arguments));
    }

    @Override
    public Integer call() throws IOException, SQLException {
        if (orders < 1 || orders > MOST_ORDERS) {
            throw new SetupException("--orders takes a number from 1 to %,d.".formatted(MOST_ORDERS));
        }
        boolean inWindow = !headless && Desktop.hasDisplay();
        if (inWindow) {
            Desktop.requireToolkit();
        }
        step("Starting two throwaway servers");
        try (ThrowawayServer sourceServer = startSource();
                ThrowawayServer targetServer = ServerKind.POSTGRES.start()) {
            sourceServer.createDatabase(DATABASE);
            targetServer.createDatabase(DATABASE);
            Namespace source = Namespace.of(sourceServer, DATABASE);
            Namespace target = Namespace.of(targetServer, DATABASE);
            Path task = Product.writeTask(targetServer.folder(), DATABASE, "all", source, target);
            System.out.printf("source  %s%ntarget  %s%ntask    %s%n", source.url(), target.url(), task);
            return migrate(source, new Migration(task), inWindow) ? compare(source, target) : FAILED;
        }
    }

    /** With no limit to its WAL, the demo would begin with a warning. */
    private ThrowawayServer startSource() {
        return sourceKind == ServerKind.POSTGRES ? sourceKind.start("max_slot_wal_keep_size=4GB") : sourceKind.start();
    }

    private boolean migrate(Namespace source, Migration migration, boolean inWindow) throws IOException, SQLException {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            interrupted = true;
            migration.interrupt();
        }));
        step("Filling the shop with %,d orders".formatted(orders));
        try (var shop = new Shop(source, orders);
                var trading = new Trading(shop)) {
            step(
                    inWindow
                            ? "The shop is trading, and the workbench migrates it. Close the window to end the demo"
                            : "The shop is trading. crossdock run copies it, streams for a few seconds, and is stopped");
            boolean succeeded =
                    inWindow ? migration.inWorkbench() : migration.inTerminal(trading, STREAMED_TRANSACTIONS);
            if (!succeeded || interrupted) {
                return false;
            }
            trading.close();
            step("The shop closes after %,d transactions. crossdock run --until-caught-up resumes the task"
                    .formatted(trading.transactions()));
        }
        return migration.catchUp();
    }

    private int compare(Namespace source, Namespace target) throws SQLException {
        step("Comparing every value, with none of the engine's code");
        List<Comparison> tables = Comparison.ofAll(source, target);
        System.out.printf("%-12s %11s %11s%n", "TABLE", "SOURCE ROWS", "TARGET ROWS");
        for (Comparison table : tables) {
            System.out.printf(
                    "%-12s %,11d %,11d  %s%n",
                    table.table(), table.sourceRows(), table.targetRows(), table.equal() ? "equal" : "DIFFERENT");
            table.differences().forEach(System.out::println);
        }
        boolean equal = tables.stream().allMatch(Comparison::equal);
        System.out.println(equal ? "Source and target are equal." : "Source and target differ.");
        return equal ? 0 : DATA_DIFFERS;
    }

    private int failure(Exception e) {
        if (!interrupted) {
            System.err.println(e instanceof SetupException ? e.getMessage() : "The demo failed: " + e);
        }
        return e instanceof SetupException ? REFUSED : FAILED;
    }

    private static void step(String sentence) {
        System.out.println("\n== " + sentence);
    }
}
