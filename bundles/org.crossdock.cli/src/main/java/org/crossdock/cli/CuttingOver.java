package org.crossdock.cli;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.crossdock.engine.Cutover;
import org.crossdock.engine.Engine;
import org.crossdock.engine.Run;
import org.crossdock.engine.progress.Amounts;
import org.crossdock.engine.progress.CutoverProgress;
import org.crossdock.engine.progress.CutoverProgress.Action;
import org.crossdock.engine.progress.CutoverProgress.Status;
import org.crossdock.engine.progress.CutoverProgress.Step;
import org.crossdock.engine.progress.Glances;
import org.crossdock.spi.CrossdockException;
import org.crossdock.task.Credentials;
import org.crossdock.task.Password;
import org.crossdock.task.SshSpec;
import org.crossdock.task.Task;
import org.crossdock.task.file.ReverseFile;
import org.crossdock.task.file.ServerExport;
import org.crossdock.task.file.TaskFile;

/** Executes a cutover while its steps are shown, and aborts it on SIGTERM or Ctrl-C. */
final class CuttingOver {
    /** A script may be waiting for the line that says that the target is ready. */
    private static final long GLANCE_MILLIS = 10;

    private static final Duration REMINDER = Duration.ofSeconds(2);

    private final Engine engine;
    private final Path file;
    private final Task task;
    private final CutoverChoice choice;
    private final Output output;
    private final Set<String> said = new HashSet<>();

    CuttingOver(Engine engine, Task task, Path file, CutoverChoice choice, Output output) {
        this.engine = engine;
        this.file = file;
        this.choice = choice;
        this.output = output;
        this.task = task;
    }

    int execute() {
        Cutover cutover = engine.cutover(task, Credentials.STANDARD, choice.options());
        int exit = Interruptible.run(
                cutover::abort,
                () -> report(Glances.during(
                        choice.dryRun ? cutover::dryRun : choice.abort ? cutover::abortOther : cutover::execute,
                        GLANCE_MILLIS,
                        () -> show(cutover.progress()))));
        return cutover.progress()
                .reverse()
                .filter(any -> choice.runReverse && !choice.dryRun && exit == Exit.DONE)
                .map(reverse -> new WatchedRun(
                                engine.prepare(reverse, Credentials.STANDARD, Run.Until.STOPPED), true, output)
                        .execute())
                .orElse(exit);
    }

    private void show(CutoverProgress progress) {
        if (!choice.dryRun) {
            progress.gates().forEach(gate -> say(gate.name(), gateLine(gate)));
        }
        for (Step step : progress.steps()) {
            if (step.status() == Status.RUNNING) {
                long reminders = step.took()
                        .dividedBy(step.action() == Action.STOP_WRITES ? REMINDER : REMINDER.multipliedBy(5));
                if (reminders > 0 || step.detail().contains("applications")) {
                    say(step.action() + " " + reminders, stepLine("...", step));
                }
            } else if (step.status() != Status.WAITING) {
                say(step.action().name(), stepLine(step.status() == Status.DONE ? "done" : "FAILED", step));
            }
            if (step.action() == Action.OPEN && step.status() == Status.DONE) {
                say("ready", "The target is ready: point the applications at it now.");
            }
        }
    }

    private void say(String topic, String line) {
        if (said.add(topic)) {
            output.err().println(Text.line(line));
        }
    }

    private static String gateLine(CutoverProgress.Gate gate) {
        return "%-7s %s: %s".formatted(gate.problems().isEmpty() ? "passed" : "REFUSED", gate.name(), gate.finding());
    }

    private static String stepLine(String mark, Step step) {
        return "%-7s %s (%s)%s"
                .formatted(
                        mark,
                        step.action().title(),
                        Amounts.duration(step.took()),
                        step.detail().isEmpty() ? "" : ": " + step.detail());
    }

    private int report(CutoverProgress progress) {
        show(progress);
        output.problems(progress.allProblems());
        Optional<ServerExport> export =
                progress.reverse().filter(any -> !choice.dryRun).flatMap(this::withReferences);
        Optional<Path> reverseFile = progress.reverse()
                .filter(any -> !choice.dryRun)
                .flatMap(reverse -> save(export.map(ServerExport::text).orElseGet(() -> TaskFile.write(reverse))));
        List<String> lines = new ArrayList<>();
        if (choice.dryRun) {
            progress.gates().forEach(gate -> lines.add(Text.line(gateLine(gate))));
            lines.addAll(Text.section(
                    "Steps:",
                    progress.steps().stream().map(step -> step.action().title()).toList()));
            lines.add("");
        }
        lines.add(Text.line(summary(progress)));
        progress.positions()
                .forEach(
                        (source, position) -> lines.add(Text.line("Source " + source + " ended at " + position + ".")));
        progress.notes().forEach(note -> lines.add(Text.line(note)));
        reverseFile.ifPresent(saved -> lines.add(Text.line("To stream the target's changes back, "
                + export.map(needs -> "set " + String.join(" and ", needs.variables()) + ", and ")
                        .orElse("")
                + "run: crossdock run " + saved)));
        output.result(lines, json -> json(json, progress).put("reverseFile", reverseFile.orElse(null)));
        return progress.differs()
                ? Exit.DIFFERS
                : switch (progress.state()) {
                    case READY, DONE -> choice.abort ? Exit.FAILED : Exit.DONE;
                    case REFUSED -> Exit.REFUSED;
                    case UNDONE -> choice.abort ? Exit.DONE : Exit.FAILED;
                    case CHECKING, RUNNING, FINISHING, UNFINISHED -> Exit.FAILED;
                };
    }

    /** A failure must not hide that the task is cut over, nor pass for a refusal. */
    private Optional<Path> save(String reverse) {
        try {
            return Optional.of(ReverseFile.save(reverse, file));
        } catch (CrossdockException failure) {
            output.problems(failure.problems());
            return Optional.empty();
        }
    }

    /** A password that the forward task gives as text is not written again, so a variable takes its place. */
    private Optional<ServerExport> withReferences(Task reverse) {
        return Stream.of(reverse.target(), reverse.sources().get(0).server())
                .flatMap(server ->
                        Stream.concat(Stream.of(server.password()), server.ssh().map(SshSpec::password).stream()))
                .filter(Password.Literal.class::isInstance)
                .findAny()
                .map(any -> ServerExport.of(TaskFile.write(reverse), file));
    }

    private String summary(CutoverProgress progress) {
        String downtime = progress.downtime()
                .map(time -> " Writes were stopped for " + Amounts.duration(time) + ".")
                .orElse("");
        return switch (progress.state()) {
            case READY -> "Task " + task.name() + " can be cut over. Nothing was written.";
            case REFUSED -> "Refused. Nothing was changed.";
            case DONE ->
                (choice.abort ? "Too late to abort: task " : "Task ") + task.name() + " is cut over." + downtime;
            case UNDONE ->
                "Task " + task.name() + " is not cut over, and the applications stay on the source." + downtime;
            case CHECKING, RUNNING, FINISHING, UNFINISHED ->
                progress.targetTakesWrites()
                        ? "The target takes writes, but the cutover has yet to clean up. Run cutover again."
                        : "The cutover is NOT FINISHED, and the source may be fenced. Run cutover --abort, which undoes or completes it.";
        };
    }

    private Json json(Json json, CutoverProgress progress) {
        Results.problems(json, "problems", progress.allProblems());
        return json.put("task", task.name())
                .put("outcome", progress.state())
                .put("targetTakesWrites", progress.targetTakesWrites())
                .put(
                        "downtimeMillis",
                        progress.downtime().map(Duration::toMillis).orElse(null))
                .object("positions", each -> progress.positions().forEach(each::put))
                .objects(
                        "gates",
                        progress.gates(),
                        (each, gate) -> each.put("name", gate.name())
                                .put("passed", gate.problems().isEmpty())
                                .put("finding", gate.finding()))
                .objects(
                        "steps",
                        progress.steps(),
                        (each, step) -> each.put("step", step.action())
                                .put("status", step.status())
                                .put("millis", step.took().toMillis())
                                .put("detail", step.detail()))
                .put("notes", progress.notes());
    }
}
