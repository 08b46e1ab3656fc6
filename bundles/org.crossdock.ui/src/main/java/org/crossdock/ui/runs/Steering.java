package org.crossdock.ui.runs;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.crossdock.engine.OpenChange;
import org.crossdock.engine.progress.ShardWait;
import org.crossdock.engine.progress.TableProgress;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.schema.TableSummary;
import org.crossdock.task.Credentials;
import org.crossdock.task.SourceSpec;
import org.crossdock.task.TableFilter;
import org.crossdock.task.TablePattern;
import org.crossdock.task.Task;
import org.crossdock.task.file.TaskFile;
import org.crossdock.ui.browser.Catalogs;
import org.crossdock.ui.kit.AtomicFiles;
import org.crossdock.ui.kit.Icon;
import org.crossdock.ui.kit.Services;
import org.crossdock.ui.kit.Units;
import org.crossdock.ui.tasks.model.TableChoice;

/** What the user asks of a task that has begun, here or on another machine. Every method blocks. */
record Steering(Runner runner, Runs.Context context) {

    private static final String SELECTED = "Selected, but not followed";

    /** A source table that the task does not have. */
    record Candidate(TableSummary size, TableName target, String remark, List<String> sourceIds) {
        TableName name() {
            return size.name();
        }

        Candidate alsoIn(Candidate other) {
            return new Candidate(
                    size,
                    target,
                    remark,
                    Stream.concat(sourceIds.stream(), other.sourceIds.stream()).toList());
        }
    }

    /** Those that the file selects already come first, as they are the ones that are missed. */
    List<Candidate> candidates(Task task) {
        Set<TableName> taken = ask(task, credentials -> context.engine().status(task, credentials)).tables().stream()
                .map(TableProgress::source)
                .collect(Collectors.toSet());
        return task.sources().stream()
                .flatMap(source -> {
                    Task own = task.forSource(source.id());
                    return Services.get(Catalogs.class).readTables(source.server()).stream()
                            .map(table -> new Candidate(
                                    table,
                                    own.route(table.name()),
                                    remark(own.tables(), table.name()),
                                    List.of(source.id())));
                })
                .filter(table -> !taken.contains(table.name()))
                .collect(Collectors.toMap(Candidate::name, table -> table, Candidate::alsoIn))
                .values()
                .stream()
                .sorted(Comparator.comparing(
                                (Candidate table) -> !table.remark().equals(SELECTED))
                        .thenComparing(table -> table.name().toString(), String.CASE_INSENSITIVE_ORDER))
                .toList();
    }

    private static String remark(TableFilter filter, TableName table) {
        return filter.selects(table)
                ? SELECTED
                : filter.excludedBy(table)
                        .map(pattern -> "Excluded by " + pattern)
                        .orElse("");
    }

    /** Each table goes into the file once the task has accepted it. Returns whether any was excluded until now. */
    boolean add(List<Candidate> tables) {
        Path file = runner.file();
        Task before = TaskFile.read(file);
        // Refuses a table that a wider pattern excludes, before any is added.
        for (SourceSpec source : before.sources()) {
            TableChoice.add(
                    before.forSource(source.id()).tables(),
                    tables.stream()
                            .filter(table -> table.sourceIds().contains(source.id()))
                            .map(table -> TablePattern.of(table.name()))
                            .toList());
        }
        for (Candidate table : tables) {
            String text = TaskFile.text(file);
            String edited = TableChoice.include(text, file, table.sourceIds(), table.name());
            Task task = TaskFile.parse(edited, file);
            tell(
                    task,
                    "Adding " + table.name(),
                    credentials -> context.engine().addTable(task, credentials, table.name()));
            if (!edited.equals(text)) {
                AtomicFiles.write(file, edited);
            }
        }
        return tables.stream()
                .anyMatch(table -> table.sourceIds().stream()
                        .anyMatch(id -> before.forSource(id)
                                .tables()
                                .excludedBy(table.name())
                                .isPresent()));
    }

    void copyAgain(Task task, TableName table) {
        tell(
                task,
                "Copying " + table + " again",
                credentials -> context.engine().copyAgain(task, credentials, table));
    }

    void release(Task task, List<ShardWait.Awaited> shards) {
        tell(
                task,
                "Released " + shards.stream().map(ShardWait.Awaited::toString).collect(joining(", ")),
                credentials -> context.engine().releaseShards(task, credentials, shards));
    }

    Path saveReport(Task task, Path to) {
        tell(
                task,
                "Saved the report as " + Units.path(to),
                credentials -> AtomicFiles.write(to, context.engine().report(task, credentials)));
        return to;
    }

    List<OpenChange> openChanges(Task task) {
        return ask(task, credentials -> context.engine().openChanges(task, credentials));
    }

    void decide(Task task, OpenChange change, OpenChange.Decision decision) {
        tell(
                task,
                "Decided to " + decision.getClass().getSimpleName().toLowerCase(Locale.ROOT) + ": " + change.cause(),
                credentials -> context.engine().decide(task, credentials, change, decision));
        runner.sentry().look(true);
    }

    private <T> T ask(Task task, Function<Credentials, T> question) {
        return context.passwords().using(task, question);
    }

    private void tell(Task task, String forLog, Consumer<Credentials> request) {
        ask(task, credentials -> {
            request.accept(credentials);
            return true;
        });
        context.journal().add(runner.file(), Icon.INFO, forLog);
        context.changed().fire();
    }
}
