package org.crossdock.engine.plan;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.crossdock.engine.progress.ChangeCounts;
import org.crossdock.engine.state.Pins;
import org.crossdock.engine.state.TableState;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.Index;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.schema.TableSummary;
import org.crossdock.spi.source.Scan;
import org.crossdock.spi.source.Source;
import org.crossdock.spi.target.TableDesigner;
import org.crossdock.spi.target.TableMapping;
import org.crossdock.task.CopyOptions;
import org.crossdock.task.SourceSpec;
import org.crossdock.task.Task;

/** Checks a task's copy options against its tables. */
public record CopyChecks(Task task, Source source, TableDesigner designer) {
    /** Whether the task adds to the rows that an existing table has, which must then never be emptied. */
    static boolean keepsRows(Task task) {
        return task.copy().existing() == CopyOptions.Existing.APPEND
                || task.copy().existing() == CopyOptions.Existing.UPSERT;
    }

    public Scan scan(Table table) {
        Optional<CopyOptions.ScanRule> rule = task.copy().ruleFor(table.name());
        return new Scan(table, where(task, table.name()), rule.flatMap(CopyOptions.ScanRule::column));
    }

    /** What the rows that are copied meet. */
    static Optional<String> where(Task task, TableName table) {
        return all(conditions(task, table));
    }

    static Stream<String> conditions(Task task, TableName table) {
        return Stream.concat(task.rules().conditionsFor(table).stream(), task.copy().conditionFor(table).stream());
    }

    static Optional<String> all(Stream<String> conditions) {
        return conditions.reduce((one, other) -> "(" + one + ") AND (" + other + ")");
    }

    /** Each condition is checked alone, since the parentheses around it could make up for its own. */
    public List<Problem> checkScan(Table table) {
        return Stream.concat(
                        Stream.of(new Scan(table, Optional.empty(), scan(table).column())),
                        conditions(task, table.name())
                                .map(where -> new Scan(table, Optional.of(where), Optional.empty())))
                .flatMap(scan -> source.checkScan(scan).stream())
                .toList();
    }

    /** The states with which a source begins, of those of its tables that the catalog still has. */
    public List<TableState> firstStates(
            List<TableSummary> sizes, Map<TableName, Table> shapes, Map<TableName, Table> found) {
        List<TableState> tables = new ArrayList<>();
        for (TableSummary size : sizes) {
            Table shape = shapes.get(size.name());
            if (shape != null) {
                tables.add(firstState(
                        tables.size(), size, shape, Optional.ofNullable(found.get(task.route(size.name())))));
            }
        }
        return tables;
    }

    /** The state of a table that is new to the task, given what the target has under its name. */
    public TableState firstState(int number, TableSummary size, Table shape, Optional<Table> found) {
        boolean adopted = found.isPresent();
        List<Index> setAside = found.filter(
                        table -> task.copy().existingIndexes() == CopyOptions.ExistingIndexes.REBUILD)
                .map(this::plainIndexes)
                .orElse(List.of());
        return new TableState(
                number,
                size,
                shape,
                "",
                new TableState.Binding(
                        task.route(shape.name()),
                        adopted,
                        adopted && keepsRows(task) && !startsEmptyWithoutKey(shape)
                                ? TableState.Owner.SHARED
                                : TableState.Owner.OURS,
                        Rules.signature(task, shape),
                        Pins.NONE,
                        setAside,
                        Optional.empty()),
                adopted && task.mode().copies() && task.copy().existing() == CopyOptions.Existing.TRUNCATE,
                List.of(),
                Map.of(),
                ChangeCounts.NONE);
    }

    /** Such a table has nothing to overwrite, so it is filled as if the task had made it. */
    private boolean startsEmptyWithoutKey(Table shape) {
        return task.copy().existing() == CopyOptions.Existing.UPSERT
                && shape.key().isEmpty()
                && !designer.hasRows(task.route(shape.name()));
    }

    private List<Index> plainIndexes(TableMapping table) {
        return table.adopted() ? plainIndexes(table.target()) : List.of();
    }

    private List<Index> plainIndexes(Table existing) {
        return task.mode().copies() && task.copy().content() != CopyOptions.Content.SCHEMA
                ? existing.indexes().stream()
                        .filter(index -> index.kind() == Index.Kind.PLAIN)
                        .toList()
                : List.of();
    }

    List<Problem> checkSource(SourceSpec spec, Optional<Source> replica) {
        List<Problem> problems = new ArrayList<>(
                replica.map(server -> server.replication().checkFollows(source)).orElse(List.of()));
        if (task.copy().requireReadOnly() && !source.replication().isReadOnly()) {
            problems.add(new Problem(
                    Problem.Code.SERVER_SETTING,
                    spec.server().address().toString(),
                    "The task requires a read-only source, and this one takes writes.",
                    "Make it read-only, or remove copy.require-read-only."));
        }
        return problems;
    }

    /** What forbids starting on a table. */
    public List<Problem> checkTable(TablePlan table, boolean exists) {
        CopyOptions options = task.copy();
        String target = table.mapping().target().name().toString();
        boolean keyless = table.whole().key().isEmpty();
        List<Problem> problems = new ArrayList<>(checkScan(table.scan().table()));
        if (!exists && options.content() == CopyOptions.Content.DATA) {
            problems.add(new Problem(
                    Problem.Code.SCHEMA,
                    target,
                    "The task copies only data, and the target has no such table.",
                    "Create it, or set copy.content to all."));
        }
        problems.addAll(checkLeftBehind(table));
        if (!task.mode().copies() || options.content() == CopyOptions.Content.SCHEMA) {
            return problems;
        }
        if (exists
                && options.existing() == CopyOptions.Existing.REFUSE
                && designer.hasRows(table.mapping().target().name())) {
            problems.add(
                    new Problem(
                            Problem.Code.TARGET_NOT_EMPTY,
                            target,
                            "The target table already holds rows.",
                            "Empty or drop it, route the source table elsewhere, or set copy.existing to truncate, append or upsert."));
        }
        if (exists
                && !designer.isTransactional()
                && keepsRows(task)
                && (task.mode().streams() || options.existing() == CopyOptions.Existing.APPEND)) {
            problems.add(new Problem(
                    Problem.Code.BAD_TASK,
                    target,
                    "This target has no transactions, so after a kill the task could not tell its own rows from those that were there.",
                    "Set copy.existing to refuse or truncate, or to upsert in mode full."));
        }
        if (exists
                && options.existing() == CopyOptions.Existing.UPSERT
                && keyless
                && !startsEmptyWithoutKey(table.whole())) {
            problems.add(new Problem(
                    Problem.Code.SCHEMA,
                    target,
                    "Its source table has no key, so no row can be told for the same as another.",
                    "Exclude it, or set copy.existing to truncate or append."));
        }
        if (options.existingIndexes() == CopyOptions.ExistingIndexes.REFUSE
                && !plainIndexes(table.mapping()).isEmpty()) {
            problems.add(new Problem(
                    Problem.Code.SCHEMA,
                    target,
                    "It has indexes that would slow the load: "
                            + plainIndexes(table.mapping()).stream()
                                    .map(Index::name)
                                    .collect(joining(", ")) + ".",
                    "Drop them, or set copy.existing-indexes to rebuild or keep."));
        }
        if (keyless && table.size().rows() > options.keylessRowLimit().orElse(Long.MAX_VALUE)) {
            problems.add(new Problem(
                    Problem.Code.SCHEMA,
                    table.whole().name().toString(),
                    "It has no key, and about " + table.size().rows() + " rows.",
                    "Give it a key, exclude it, or raise copy.keyless-row-limit."));
        }
        return problems;
    }

    private List<Problem> checkLeftBehind(TablePlan table) {
        if (!designer.isTransactional()
                && (table.filter().drift().extra() || table.filter().drift().different())
                && table.mapping().target().indexes().stream().anyMatch(index -> index.kind() == Index.Kind.UNIQUE)) {
            return List.of(new Problem(
                    Problem.Code.BAD_TASK,
                    table.mapping().target().name().toString(),
                    "A rule leaves some of its changes out. On a target with no transactions, a row that they leave behind could lose its place in a unique index to another.",
                    "Remove the rule, or exclude the table."));
        }
        return List.of();
    }
}
