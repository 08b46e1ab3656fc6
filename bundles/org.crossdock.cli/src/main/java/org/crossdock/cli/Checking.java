package org.crossdock.cli;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.crossdock.engine.Engine;
import org.crossdock.engine.Forecast;
import org.crossdock.engine.Preview;
import org.crossdock.engine.Rehearsal;
import org.crossdock.spi.Problem;
import org.crossdock.task.Credentials;
import org.crossdock.task.Task;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code check}, and what it does with them. */
final class Checking {

    @Option(names = "--ddl", description = "Print the statements that make the target's tables and other objects.")
    private boolean ddl;

    @Option(names = "--all", description = "Shorten no list of tables, findings or fixes.")
    private boolean all;

    @Option(
            names = "--rehearse",
            description = "Copy a sample into scratch tables of the target, and predict the run's times.")
    private boolean rehearse;

    @Option(
            names = "--seconds",
            paramLabel = "N",
            description = "With --rehearse: sample for at most so long; 30 by default.")
    private @Nullable Integer seconds;

    int check(Engine engine, Task task, Output output) {
        Duration limit = limit();
        Preview preview = engine.preview(task, Credentials.STANDARD);
        if (!rehearse || !preview.problems().isEmpty()) {
            return print(new PlanReport(preview, Optional.empty(), all), output);
        }
        output.err().println("Rehearsing for at most " + limit.toSeconds() + " s.");
        Rehearsal rehearsal = engine.rehearsal(task, Credentials.STANDARD, limit);
        return Interruptible.run(rehearsal::stop, () -> {
            Optional<Forecast> forecast = rehearsal.execute();
            return forecast.isEmpty() ? Exit.FAILED : print(new PlanReport(preview, forecast, all), output);
        });
    }

    private int print(PlanReport report, Output output) {
        List<Problem> problems = report.preview().problems();
        output.result(report.text(ddl), report::json);
        Text.problems("", problems, report.mostNamed()).forEach(output.err()::println);
        return problems.isEmpty() ? Exit.DONE : Exit.REFUSED;
    }

    private Duration limit() {
        if (seconds == null) {
            return Rehearsal.USUAL_LIMIT;
        }
        if (!rehearse) {
            throw Usage.refusal("--seconds", "It limits a rehearsal, and none was asked for.", "Add --rehearse.");
        }
        Usage.requireBetween("--seconds", seconds, 1, Rehearsal.MOST_SECONDS);
        return Duration.ofSeconds(seconds);
    }
}
