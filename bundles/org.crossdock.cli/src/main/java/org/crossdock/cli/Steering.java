package org.crossdock.cli;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.crossdock.engine.Engine;
import org.crossdock.engine.OpenChange;
import org.crossdock.engine.progress.ShardWait;
import org.crossdock.spi.schema.TableName;
import org.crossdock.task.Credentials;
import org.crossdock.task.Task;
import picocli.CommandLine.Option;

/** The commands that ask something of a task that has begun, wherever it runs. */
record Steering(Engine engine, Task task, Output output) {

    /** One of these. */
    static final class Choice {
        @Option(names = "--apply", description = "Run the statements as they are.")
        boolean apply;

        @Option(names = "--skip", description = "Pass over the statement that failed, or else all.")
        boolean skip;

        @Option(
                names = "--replace",
                paramLabel = "SQL",
                description = "Run this in place of the statement that failed, or else of all. Repeatable.")
        List<String> replacements = new ArrayList<>();

        OpenChange.Decision decision() {
            if (apply) {
                return new OpenChange.Decision.Apply();
            }
            return skip ? new OpenChange.Decision.Skip() : new OpenChange.Decision.Replace(replacements);
        }
    }

    void addTable(TableName table) {
        engine.addTable(task, Credentials.STANDARD, table);
        List<Task> bySource = task.sources().stream()
                .map(source -> task.forSource(source.id()))
                .toList();
        requested(
                table,
                "takes in " + table + ", as "
                        + bySource.stream()
                                .map(own -> own.route(table).toString())
                                .distinct()
                                .collect(joining(" or ")) + ",",
                bySource.stream().anyMatch(own -> own.tables().selects(table))
                        ? List.of()
                        : List.of(Text.line("Add " + table + " to tables.include too, or a reset forgets it.")));
    }

    void copyAgain(TableName table) {
        engine.copyAgain(task, Credentials.STANDARD, table);
        requested(table, "empties the target of " + table + " and copies it again", List.of());
    }

    private void requested(TableName table, String deed, List<String> advice) {
        boolean running = engine.status(task, Credentials.STANDARD).running();
        String when = running ? " beside its stream. Follow it with status." : " when it next runs.";
        output.result(
                Stream.concat(Stream.of(Text.line("Task " + task.name() + " " + deed + when)), advice.stream())
                        .toList(),
                json -> json.put("task", task.name()).put("table", table).put("running", running));
    }

    void release(TableName table, Optional<String> source) {
        source.ifPresent(id -> Usage.source(task, id));
        List<ShardWait.Awaited> shards = engine.status(task, Credentials.STANDARD).awaited().stream()
                .flatMap(wait -> wait.shards().stream()
                        .filter(shard ->
                                shard.table().equals(table) || wait.target().equals(table)))
                .filter(shard -> source.map(shard.sourceId()::equals).orElse(true))
                .distinct()
                .toList();
        if (shards.isEmpty()) {
            throw Usage.refusal(
                    table.toString(), "No change of schema awaits it.", "See with status which shards are awaited.");
        }
        engine.releaseShards(task, Credentials.STANDARD, shards);
        output.result(
                Text.section(
                        "Released. The merged table takes the other shards' shape, and the rows of these go on into the columns that it keeps:",
                        shards.stream()
                                .map(shard -> Text.line(shard.toString()))
                                .toList()),
                json -> Results.shards(json.put("task", task.name()), shards));
    }

    /** Those of one source, or of all. */
    List<OpenChange> openChanges(Optional<String> source) {
        source.ifPresent(id -> Usage.source(task, id));
        return engine.openChanges(task, Credentials.STANDARD).stream()
                .filter(change -> source.map(change.sourceId()::equals).orElse(true))
                .toList();
    }

    void show(List<OpenChange> changes) {
        List<String> lines = new ArrayList<>();
        for (OpenChange change : changes) {
            lines.add(Text.line("Source " + change.sourceId() + " is stopped at a change of schema."));
            lines.addAll(Text.section("In the source:", Text.lines(change.cause())));
            lines.addAll(Text.section("Why it stopped:", Text.lines(change.reason())));
            lines.addAll(statements(change.failed() ? "The target refused:" : "For the target:", change.inQuestion()));
            lines.addAll(statements("After that:", change.following()));
            lines.add("");
        }
        lines.add(
                changes.isEmpty()
                        ? "Task " + task.name() + " has no change of schema to decide on."
                        : "Decide with --apply, --skip or --replace SQL, and run the task again.");
        output.result(lines, json -> Results.openChanges(json.put("task", task.name()), changes));
    }

    private static List<String> statements(String heading, List<String> statements) {
        return Text.section(
                heading,
                statements.stream()
                        .flatMap(sql -> Text.lines(sql + ";").stream())
                        .toList());
    }

    void decide(List<OpenChange> changes, OpenChange.Decision decision) {
        if (changes.size() != 1) {
            throw changes.isEmpty()
                    ? Usage.refusal(
                            "Task " + task.name(),
                            "It has no change of schema to decide on.",
                            "See where it is with status. A new table is taken in with add-table.")
                    : Usage.refusal(
                            "Task " + task.name(),
                            "Several sources are stopped at a change of schema.",
                            "Name one with --source.");
        }
        OpenChange change = changes.get(0);
        engine.decide(task, Credentials.STANDARD, change, decision);
        List<String> lines = new ArrayList<>(List.of("Decided. Run the task again to go on."));
        if (decision instanceof OpenChange.Decision.Apply) {
            lines.addAll(statements("It will run on the target:", change.statements()));
        } else {
            lines.addAll(statements("It will not run:", change.inQuestion()));
        }
        output.result(lines, json -> json.put("task", task.name()).put("outcome", "decided"));
    }
}
