package org.crossdock.cli;

import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.crossdock.engine.Engine;
import org.crossdock.engine.Run;
import org.crossdock.task.Credentials;
import org.crossdock.task.Task;
import org.crossdock.task.file.Shipment;
import org.crossdock.task.formats.write.Job;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of {@code run}, and the run that they make. */
final class RunOptions {

    @Option(
            names = "--until-caught-up",
            description =
                    "Exit once the target holds all that the source had committed when streaming began or resumed.")
    private boolean untilCaughtUp;

    @Option(
            names = "--throttle",
            paramLabel = "ROWS",
            description = "Move at most this many rows a second, in place of the task's limit: such as 20k, or none.")
    private @Nullable String rows;

    private @Nullable Long throttle;

    @Option(
            names = "--standby",
            description =
                    "Wait while another runner has the task or a server is down, and take over when that runner's lease ends.")
    private boolean standby;

    @Option(
            names = "--log-format",
            paramLabel = "FORMAT",
            description = "plain, for lines with a time and a level; or json, for an object a line.")
    private @Nullable String logFormat;

    @Option(
            names = "--metrics",
            paramLabel = "[HOST:]PORT",
            description = "Serve /metrics for Prometheus, and /health. Only on loopback, unless a host is given.")
    private @Nullable String metrics;

    @Mixin
    private final ClusterChoice cluster = new ClusterChoice();

    /** Call it before the task is read, so that a fault in its file is logged in the right form. */
    void begin(Output output) {
        if (logFormat != null) {
            output.logAs(
                    switch (logFormat.toLowerCase(Locale.ROOT)) {
                        case "plain" -> Log.Format.PLAIN;
                        case "json" -> Log.Format.JSON;
                        default ->
                            throw Usage.refusal(
                                    "--log-format", "Crossdock writes no such format.", "Give plain or json.");
                    });
        }
        if (rows != null) {
            throttle = Usage.rowsPerSecond(rows);
        }
        cluster.check(standby);
    }

    void requireFit(Job job) {
        cluster.requireFit(job);
    }

    private Run prepareHere(Engine engine, Task task, Run.Until until) {
        Run run = standby
                ? engine.standby(task, Credentials.STANDARD, until)
                : engine.prepare(task, Credentials.STANDARD, until);
        if (throttle != null) {
            run.setThrottle(throttle);
        }
        return run;
    }

    int migrate(Engine engine, Task task, Supplier<Shipment> shipment, Output output) {
        Run.Until until = untilCaughtUp ? Run.Until.CAUGHT_UP : Run.Until.STOPPED;
        Run run = cluster.prepare(engine, task, shipment, until, throttle)
                .orElseGet(() -> prepareHere(engine, task, until));
        output.logFor(task.name());
        var watched = new WatchedRun(run, task.mode().streams() && !untilCaughtUp, output);
        if (metrics == null) {
            return watched.execute();
        }
        try (var server = new MetricsServer(metrics, new Meters(task, run))) {
            output.log().put(Log.Level.INFO, "note", List.of("Serving " + server.url() + "/metrics and /health."));
            return watched.execute();
        }
    }
}
