package org.crossdock.benchmarks;

import static org.crossdock.servers.ServerKind.MARIADB;
import static org.crossdock.servers.ServerKind.MYSQL;
import static org.crossdock.servers.ServerKind.POSTGRES;

import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.crossdock.servers.SetupException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs the chosen benchmarks, and prints a Markdown table for each. */
@Command(
        name = "releng/bench",
        description = "Time the built product beside its peers. The workbench has its own: releng/bench workbench.")
public final class Bench implements Callable<Integer> {
    private static final long LEAST_ROWS = 1000;
    private static final long MOST_ROWS = 1_000_000_000;

    enum Benchmark {
        MARIADB_POSTGRES,
        MYSQL_POSTGRES,
        MYSQL_MYSQL,
        POSTGRES_POSTGRES,
        POSTGRES_MYSQL,
        MONGO_MONGO,
        STREAM_MONGO,
        STREAM_MYSQL,
        STREAM_POSTGRES,
        STREAM_PLAIN,
        STREAM_HOT_ROW,
        STREAM_MANY_TABLES,
        STREAM_CONSTRAINTS,
        STREAM_LARGE_VALUES,
        STREAM_KEYLESS,
        STREAM_LATENCY,
        STREAM_HUGE,
        INLINE_MYSQL,
        INLINE_POSTGRES,
        VERIFY,
        CUTOVER,
        COMMANDS,
        MANY_TABLES,
        KEYLESS,
        UUID_KEYS,
        WIDE,
        LARGE_VALUES,
        REHEARSAL,
        REHEARSAL_SHAPES,
        SCALE,
        TINY,
        REDIS,
        HIVE;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    @Parameters(paramLabel = "NAME", description = "Any of ${COMPLETION-CANDIDATES}; all by default.")
    private List<Benchmark> chosen = List.of(Benchmark.values());

    @Option(
            names = "--rows",
            description =
                    "The rows to copy, 2,000,000 by default. The backlogs scale with it, and for hive it is kilobytes.")
    private long rows = 2_000_000;

    @Option(names = "--runs", description = "How many runs a median is taken of; 3 by default.")
    private int runs = 3;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Bench()).execute(arguments));
    }

    @Override
    public Integer call() throws Exception {
        if (rows < LEAST_ROWS || rows > MOST_ROWS || runs < 1) {
            System.err.printf("--rows takes a number from %,d to %,d, and --runs one from 1.%n", LEAST_ROWS, MOST_ROWS);
            return CommandLine.ExitCode.USAGE;
        }
        int exit = CommandLine.ExitCode.OK;
        System.out.println(Runtime.getRuntime().availableProcessors() + " cores, Java " + Runtime.version()
                + ", medians of " + runs);
        for (Benchmark benchmark : chosen) {
            System.out.println("\n### " + benchmark + "\n");
            try {
                System.out.println(run(benchmark, rows, runs));
            } catch (SetupException e) {
                System.out.println("Failed: " + e.getMessage());
                exit = CommandLine.ExitCode.SOFTWARE;
            }
        }
        return exit;
    }

    static String run(Benchmark benchmark, long rows, int runs) throws Exception {
        Peers.install("time");
        try (var rig = new Rig()) {
            return prepare(benchmark, rig, rows).run(runs);
        }
    }

    private static Report prepare(Benchmark benchmark, Rig rig, long rows) throws Exception {
        return switch (benchmark) {
            case MARIADB_POSTGRES -> {
                Peers.install("mariadb-server", "pgloader");
                yield new CopyRace(rig, MARIADB, POSTGRES, rows)
                        .against("pgloader", Peers::pgloader)
                        .andTheFloor()
                        .race();
            }
            case MYSQL_POSTGRES ->
                new CopyRace(rig, MYSQL, POSTGRES, rows).andTheFloor().race();
            case MYSQL_MYSQL -> {
                Peers.install("mydumper");
                yield new CopyRace(rig, MYSQL, MYSQL, rows)
                        .alsoWithoutLocalInfile()
                        .against("mydumper + myloader", Peers::mydumper)
                        .andTheFloor()
                        .race();
            }
            case POSTGRES_POSTGRES -> {
                Peers.install("pgcopydb");
                yield new CopyRace(rig, POSTGRES, POSTGRES, rows)
                        .against("pgcopydb", Peers::pgcopydb)
                        .andTheFloor()
                        .race();
            }
            case POSTGRES_MYSQL ->
                new CopyRace(rig, POSTGRES, MYSQL, rows)
                        .alsoWithoutLocalInfile()
                        .andTheFloor()
                        .race();
            case VERIFY -> new CopyRace(rig, MYSQL, MYSQL, rows).thenVerified();
            case MONGO_MONGO -> new MongoRace(rig, rows).copy();
            case STREAM_MONGO -> new MongoRace(rig, rows / 2).stream();
            case STREAM_MYSQL -> StreamRace.mySql(rig, rows);
            case STREAM_POSTGRES -> StreamRace.postgres(rig, rows);
            case STREAM_PLAIN,
                    STREAM_HOT_ROW,
                    STREAM_MANY_TABLES,
                    STREAM_CONSTRAINTS,
                    STREAM_LARGE_VALUES,
                    STREAM_KEYLESS ->
                FourWays.backlog(rig, Traffic.valueOf(benchmark.name().substring("STREAM_".length())), rows);
            case INLINE_MYSQL -> InlineRace.of(rig, MYSQL, rows);
            case INLINE_POSTGRES -> InlineRace.of(rig, POSTGRES, rows);
            case STREAM_LATENCY -> FourWays.latency(rig, rows);
            case CUTOVER -> Downtime.race(rows / 10);
            case COMMANDS -> new CommandTimes(rig, rows);
            case STREAM_HUGE -> FourWays.hugeTransaction(rig, rows * 5 / 2);
            case MANY_TABLES, KEYLESS, UUID_KEYS, WIDE, LARGE_VALUES ->
                ShapeRace.valueOf(benchmark.name()).prepare(rig, rows);
            case SCALE ->
                new Race(
                        "Copy from MySQL to PostgreSQL in a 256 MB heap",
                        () -> {},
                        List.of(
                                new CopyRace(rig, MYSQL, POSTGRES, rows / 2).inSmallHeap(),
                                new CopyRace(rig, MYSQL, POSTGRES, rows * 5).inSmallHeap()));
            case REHEARSAL -> runs -> Forecasts.ofOrders(rig, rows, runs);
            case REHEARSAL_SHAPES -> runs -> Forecasts.ofShapes(rig, rows, runs);
            case REDIS -> new RedisRace(rows);
            case HIVE -> new HiveRace(rows);
            case TINY -> new CopyRace(rig, MYSQL, POSTGRES, LEAST_ROWS).race();
        };
    }
}
