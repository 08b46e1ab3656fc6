package org.crossdock.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.crossdock.engine.Engine;
import org.crossdock.engine.OpenChange;
import org.crossdock.engine.Order;
import org.crossdock.engine.progress.Phase;
import org.crossdock.spi.Endpoint;
import org.crossdock.spi.schema.TableName;
import org.crossdock.task.Credentials;
import org.crossdock.task.TablePattern;
import org.crossdock.task.Task;
import org.crossdock.task.file.Shipment;
import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;

/** The grammar of the command line: one method a command. */
@Command(
        name = "crossdock",
        description = "Moves a live database to another one.",
        synopsisSubcommandLabel = "COMMAND",
        addMethodSubcommands = false,
        versionProvider = Commands.Version.class,
        footer = {
            "",
            "Exit codes: 0 done; 1 not finished, and can be resumed; 2 bad usage, bad task",
            "or refused before any write; 3 the data differs."
        })
final class Commands {
    private static final String TASK =
            "The task file: Crossdock's, or one of DM, Gravity, ape-dts, Smart Bulk Copy or Circus Train.";
    private static final String TABLE = "A source table, such as shop.orders.";

    @Mixin
    private final Output output;

    @Mixin
    private final TaskFiles tasks;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    Commands(Output output) {
        this.output = output;
        tasks = new TaskFiles(output);
    }

    @Command(description = "Migrate throwaway databases under live writes.")
    void demo(
            @Option(names = "--headless", description = "Stay in the terminal.") boolean headless,
            @Option(names = "--source", paramLabel = "KIND", description = "postgres, mysql or mariadb.") @Nullable
                    String source) {
        throw Usage.refusal(
                "demo",
                "The demo's database servers are not part of the installed product.",
                "Run ./crossdock demo in a clone of Crossdock's repository.");
    }

    @Command(description = "Open the desktop application.")
    int workbench(
            @Parameters(paramLabel = "TASK", arity = "0..1", description = "A task file to open.") @Nullable Path file,
            @Option(names = "--run", description = "Start the task at once.") boolean run)
            throws IOException {
        return Workbench.open(Optional.ofNullable(file).map(tasks::input), run);
    }

    @Command(description = "Assess a task and print its plan. Writes nothing, unless it rehearses.")
    int check(@Parameters(paramLabel = "TASK", description = TASK) Path file, @Mixin Checking checking) {
        return checking.check(engine(), tasks.readAndReport(file), output);
    }

    @Command(description = "Run or resume a task. Ctrl-C or SIGTERM stops it cleanly.")
    int run(@Parameters(paramLabel = "TASK", description = TASK) Path file, @Mixin RunOptions options) {
        options.begin(output);
        TaskFiles.Opened opened = tasks.open(file);
        Task task = opened.task();
        options.requireFit(opened.job());
        Supplier<Shipment> shipment = () -> Shipment.of(tasks.text(file), file);
        return switch (opened.job()) {
            case RUN -> options.migrate(engine(), task, shipment, output);
            case RUN_AND_VERIFY -> {
                int exit = options.migrate(engine(), task, shipment, output);
                yield exit == Exit.DONE ? compare(task, false) : exit;
            }
            case CHECK -> new Checking().check(engine(), task, output);
            case VERIFY -> compare(task, false);
            case REPAIR -> compare(task, true);
        };
    }

    private int compare(Task task, boolean repair) {
        var choice = new Verify.Choice();
        choice.repair = repair;
        return new Verify(engine(), task, output).execute(choice, false);
    }

    @Command(description = "Show a task's phase, progress, position and lag, from any machine.")
    int status(
            @Parameters(paramLabel = "TASK", description = TASK) Path file,
            @Option(
                            names = "--watch",
                            description = "Keep showing it, until the task has ended or Ctrl-C. The run goes on.")
                    boolean watch) {
        return watching(file, watch ? Watching::follow : Watching::status);
    }

    @Command(description = "Hold a task wherever it runs, also over a restart, until it is resumed.")
    int pause(@Parameters(paramLabel = "TASK", description = TASK) Path file) {
        return watching(file, task -> task.order(Order.PAUSE, "paused"));
    }

    @Command(description = "Lift a task's pause, wherever it runs. It starts no run.")
    int resume(@Parameters(paramLabel = "TASK", description = TASK) Path file) {
        return watching(file, task -> task.order(Order.RESUME, "resumed"));
    }

    @Command(description = "Limit the rows that a task moves each second, wherever it runs, and in its later runs.")
    int throttle(
            @Parameters(paramLabel = "TASK", description = TASK) Path file,
            @Parameters(
                            paramLabel = "ROWS",
                            description =
                                    "Such as 5000 or 20k; none for no limit; default for that of the file or of run --throttle.")
                    String rows) {
        return watching(file, task -> task.throttle(rows));
    }

    @Command(description = "End a task's run cleanly, wherever it is. A standby then takes over.")
    int stop(@Parameters(paramLabel = "TASK", description = TASK) Path file) {
        return watching(file, Watching::stop);
    }

    private int watching(Path file, ToIntFunction<Watching> command) {
        try (var watching = new Watching(engine().watch(tasks.read(file), Credentials.STANDARD), output)) {
            return command.applyAsInt(watching);
        }
    }

    @Command(
            description =
                    "Compare every row of the source with the target, also while the task runs. Exits with 3 if they differ, and 1 if it could not check.")
    int verify(
            @Parameters(paramLabel = "TASK", description = TASK) Path file,
            @Option(names = "--recheck", description = "Look only at what the last verification did not find equal.")
                    boolean recheck,
            @ArgGroup Verify.@Nullable Choice choice) {
        return new Verify(engine(), tasks.read(file), output)
                .execute(choice == null ? new Verify.Choice() : choice, recheck);
    }

    @Command(
            name = "add-table",
            description = "Have a task that streams copy and follow one more table, while the others stream on.")
    void addTable(
            @Parameters(paramLabel = "TASK", description = TASK) Path file,
            @Parameters(paramLabel = "TABLE", description = TABLE) String table) {
        TableName name = Usage.table(table);
        new Steering(engine(), tasks.read(file), output).addTable(name);
    }

    @Command(
            name = "copy-again",
            description = "Have a table's target emptied and copied again, while the others stream on.")
    void copyAgain(
            @Parameters(paramLabel = "TASK", description = TASK) Path file,
            @Parameters(paramLabel = "TABLE", description = TABLE) String table) {
        TableName name = Usage.table(table);
        new Steering(engine(), tasks.read(file), output).copyAgain(name);
    }

    @Command(name = "release-shard", description = "Let a change of schema go on without a shard that it awaits.")
    void releaseShard(
            @Parameters(paramLabel = "TASK", description = TASK) Path file,
            @Parameters(
                            paramLabel = "TABLE",
                            description = "The shard as NAMESPACE.TABLE, or the merged table for all that it awaits.")
                    String table,
            @Option(names = "--source", paramLabel = "ID", description = "Only on this source.") @Nullable
                    String source) {
        TableName name = Usage.table(table);
        new Steering(engine(), tasks.read(file), output).release(name, Optional.ofNullable(source));
    }

    @Command(
            name = "schema-change",
            description = "Show the change of schema at which a task has stopped, or decide on it.")
    void schemaChange(
            @Parameters(paramLabel = "TASK", description = TASK) Path file,
            @ArgGroup Steering.@Nullable Choice choice,
            @Option(names = "--source", paramLabel = "ID", description = "Which source's change, if several have one.")
                    @Nullable
                    String source) {
        Optional<OpenChange.Decision> decision = Optional.ofNullable(choice).map(Steering.Choice::decision);
        var steering = new Steering(engine(), tasks.read(file), output);
        List<OpenChange> changes = steering.openChanges(Optional.ofNullable(source));
        decision.ifPresentOrElse(made -> steering.decide(changes, made), () -> steering.show(changes));
    }

    @Command(
            description =
                    "Move the applications over: stop the source's writes, apply the last of them, and end the task.")
    int cutover(@Parameters(paramLabel = "TASK", description = TASK) Path file, @Mixin CutoverChoice choice) {
        return new CuttingOver(engine(), tasks.read(file), file, choice, output).execute();
    }

    @Command(description = "Print a task's report as one HTML page: conversions, counts, verification and cutover.")
    void report(
            @Parameters(paramLabel = "TASK", description = TASK) Path file,
            @Option(names = "--to", paramLabel = "FILE", description = "Write it to this new file instead.") @Nullable
                    Path to) {
        String html = engine().report(tasks.read(file), Credentials.STANDARD);
        if (to == null) {
            output.result(List.of(html), json -> json.put("html", html));
            return;
        }
        try {
            Files.writeString(to, html, StandardOpenOption.CREATE_NEW);
        } catch (IOException e) {
            throw Usage.refusal(
                    to.toString(),
                    Files.exists(to) ? "A file or a folder of this name exists." : "The file cannot be written.",
                    "Name a new file, in a folder that exists and that you may write to.");
        }
        output.result(List.of("Wrote " + to), json -> json.put("file", to));
    }

    @Command(description = "Forget a task's progress, and drop its slot and publication. Leaves the data.")
    void reset(@Parameters(paramLabel = "TASK", description = TASK) Path file) {
        Task task = tasks.read(file);
        Engine engine = engine();
        boolean begun = engine.status(task, Credentials.STANDARD).phase() != Phase.NEW;
        engine.reset(task, Credentials.STANDARD);
        output.result(
                List.of(
                        "Task " + task.name()
                                + (begun
                                        ? " is reset. The target keeps its tables and rows."
                                        // A task that was renamed would keep its slot, while its user took that for
                                        // dropped.
                                        : " has no progress in this target. If it ran under another name or target, reset it under those.")),
                json -> json.put("task", task.name()).put("outcome", "reset"));
    }

    @Command(description = "Test a connection: version, role, encryption, privileges and readiness for streaming.")
    void connect(@Mixin ServerChoice server) {
        try (Browsing browsing = browse(server)) {
            browsing.report();
        }
    }

    @Command(description = "List a server's tables with their sizes.")
    void tables(
            @Mixin ServerChoice server,
            @Parameters(index = "1", paramLabel = "PATTERN", defaultValue = "*.*", description = "Such as 'shop.*'.")
                    String pattern) {
        TablePattern tables = TablePattern.parse(pattern);
        try (Browsing browsing = browse(server)) {
            browsing.list(tables);
        }
    }

    @Command(description = "Show a table's definition and some of its rows.")
    void show(
            @Mixin ServerChoice server,
            @Parameters(index = "1", paramLabel = "TABLE", description = "Such as shop.orders.") String table,
            @Mixin Showing showing) {
        showing.check();
        TableName name = Usage.table(table);
        try (Browsing browsing = browse(server)) {
            browsing.show(name, showing);
        }
    }

    @Command(
            name = "propose-columns",
            description = "Print column rules for the fields of a collection, from a sample of its documents.")
    void proposeColumns(
            @Mixin ServerChoice server,
            @Parameters(index = "1", paramLabel = "TABLE", description = TABLE) String table) {
        TableName name = Usage.table(table);
        try (Browsing browsing = browse(server)) {
            browsing.proposeColumns(name);
        }
    }

    @Command(
            name = "import",
            description = "Print another tool's file as a task, and say what became of each key. Connects to nothing.")
    void importFile(
            @Parameters(
                            paramLabel = "FILE",
                            description = "A file of DM, Gravity, ape-dts, Smart Bulk Copy or Circus Train.")
                    Path file) {
        tasks.print(file);
    }

    @Command(description = "Print a task for a server or for DM, with no password in it.")
    void export(@Parameters(paramLabel = "TASK", description = TASK) Path file, @Mixin Exporting exporting) {
        exporting.export(tasks.text(file), file, output);
    }

    @Command(description = "Print the script that completes commands and options in bash and zsh.")
    void completion() {
        String script = AutoComplete.bash("crossdock", Main.grammar(output));
        output.result(script.lines().toList(), json -> json.put("script", script));
    }

    @Command(hidden = true)
    void help(@Parameters(paramLabel = "COMMAND", defaultValue = "") String name) {
        CommandLine all = Main.grammar(output);
        String usage = all.getSubcommands().getOrDefault(name, all).getUsageMessage();
        output.result(usage.lines().toList(), json -> json.put("usage", usage));
    }

    private Browsing browse(ServerChoice server) {
        Endpoint endpoint = Credentials.STANDARD.endpoint(server.resolve(tasks));
        return new Browsing(engine().browse(endpoint), output);
    }

    private static Engine engine() {
        return ServiceLoader.load(Engine.class).findFirst().orElseThrow();
    }

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"Crossdock " + Commands.class.getPackage().getImplementationVersion()};
        }
    }
}
