package org.crossdock.cli;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.crossdock.spi.CrossdockException;
import org.crossdock.task.Task;
import org.crossdock.task.file.TaskFile;
import org.crossdock.task.formats.TaskInput;
import org.crossdock.task.formats.Tool;
import org.crossdock.task.formats.Translation;
import org.crossdock.task.formats.read.Finding.Fate;
import org.crossdock.task.formats.write.Job;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** Reads the task of a command, whether its file is ours or another tool's. */
final class TaskFiles {
    private final Output output;

    @Option(
            names = "--source-config",
            paramLabel = "FILE",
            scope = ScopeType.INHERIT,
            description = "With a task of DM: the file of one of its sources. Repeat it for each.")
    private List<Path> sourceConfigs = new ArrayList<>();

    @Option(
            names = "--secret-key-file",
            paramLabel = "FILE",
            scope = ScopeType.INHERIT,
            description = "With a task of DM: the key of its encrypted passwords.")
    private @Nullable Path secretKey;

    record Opened(Task task, Job job) {}

    TaskFiles(Output output) {
        this.output = output;
    }

    TaskInput input(Path file) {
        return new TaskInput(file, sourceConfigs, Optional.ofNullable(secretKey));
    }

    Task read(Path file) {
        return input(file).task();
    }

    /** For a run, which warns of what is done otherwise than the file says. */
    Opened open(Path file) {
        return open(file, translation -> {
            List<String> lines = new ArrayList<>(List.of(heading(translation) + " The command import lists them."));
            lines.addAll(Text.warnings(translation.problems(Fate.WARNING), Text.MOST_NAMED));
            return lines;
        });
    }

    Task readAndReport(Path file) {
        return open(file, TaskFiles::report).task();
    }

    private Opened open(Path file, Function<Translation, List<String>> news) {
        String text = TaskFile.text(file);
        Optional<Translation> translation = input(file).translate(text);
        if (translation.isEmpty()) {
            return new Opened(TaskFile.parse(text, file), Job.RUN);
        }
        Task task = translation.get().task();
        news.apply(translation.get()).forEach(output.err()::println);
        return new Opened(task, translation.get().job());
    }

    /** As a task of ours that needs nothing filled in. */
    String text(Path file) {
        String text = TaskFile.text(file);
        return input(file).translate(text).map(Translation::completeText).orElse(text);
    }

    /** The command {@code import}. */
    void print(Path file) {
        Translation translation = input(file)
                .translate()
                .orElseThrow(() -> Usage.refusal(
                        file.toString(),
                        "It is not a file of "
                                + Stream.of(Tool.values()).map(Tool::title).collect(joining(", ")) + ".",
                        "Check that it is the right file. A task of Crossdock needs no import."));
        CrossdockException.throwIfAny(translation.problems(Fate.REFUSED));
        output.result(
                translation.text().lines().toList(),
                json -> json.put("tool", translation.tool())
                        .put("task", translation.text())
                        .put("job", translation.job())
                        .put("variables", translation.variables())
                        .objects(
                                "keys",
                                translation.findings(),
                                (each, finding) -> each.put("file", finding.file())
                                        .put("key", finding.key())
                                        .put("given", finding.given())
                                        .put("fate", finding.fate())
                                        .put("note", finding.explanation())));
        report(translation).forEach(output.err()::println);
        Text.section("No password is written into the task. Set these variables:", translation.variables())
                .forEach(output.err()::println);
    }

    private static String heading(Translation translation) {
        return "Read as a file of " + translation.tool().title() + ". " + translation.summary();
    }

    private static List<String> report(Translation translation) {
        List<String> lines = new ArrayList<>(List.of(heading(translation)));
        Map<Path, Grid> byFile = new LinkedHashMap<>();
        translation
                .findings()
                .forEach(finding -> byFile.computeIfAbsent(finding.file(), any -> new Grid("KEY", "RESULT", ""))
                        .add(finding.label(), finding.fate().title(), finding.explanation()));
        byFile.forEach((file, grid) -> lines.addAll(Text.section(Text.line(file + ":"), grid.lines())));
        return lines;
    }
}
