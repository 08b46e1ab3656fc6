package org.crossdock.engine.plan;

import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.crossdock.engine.state.SourceState;
import org.crossdock.engine.state.TableState;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.Field;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.schema.TableSummary;
import org.crossdock.spi.source.Source;
import org.crossdock.spi.source.Subscription;
import org.crossdock.task.TablePattern;
import org.crossdock.task.Task;

/** Finds the tables of a source that a task selects, and notices when they change. */
public record Selection(Task task, Source source, String forEngine) {
    static final String START_AGAIN = "reset the task, drop its target tables and run it again.";

    /** Those that the task selects, but for the helpers of an online change of schema. */
    public List<TableSummary> tables() {
        return among(candidates());
    }

    List<TableSummary> among(List<TableSummary> candidates) {
        Set<TableName> names = candidates.stream().map(TableSummary::name).collect(Collectors.toSet());
        return candidates.stream()
                .filter(table -> task.tables().selects(table.name())
                        && (isNamed(table.name())
                                || source.catalog()
                                        .servedBy(table.name())
                                        .filter(names::contains)
                                        .isEmpty()))
                .toList();
    }

    private boolean isNamed(TableName table) {
        return task.tables().include().contains(TablePattern.of(table));
    }

    /** Every table of the namespaces that the task reaches. */
    List<TableSummary> candidates() {
        return source.catalog().namespaces().stream()
                .filter(task.tables()::reaches)
                .flatMap(namespace -> source.catalog().tables(namespace).stream())
                .toList();
    }

    public Map<TableName, Table> describe(Collection<TableName> names) {
        return Table.byName(source.catalog().describe(names, forEngine).stream()
                .map(this::withFields)
                .toList());
    }

    private Table withFields(Table table) {
        Set<String> named = new HashSet<>();
        List<Field> fields = task.columns().stream()
                .filter(rule -> rule.table().matches(table.name()))
                .flatMap(rule -> rule.field().stream())
                .filter(field -> named.add(field.column()))
                .toList();
        return fields.isEmpty() ? table : source.catalog().withFields(table, fields);
    }

    public Subscription subscription(SourceState state, List<TableState> tables) {
        return new Subscription(
                state.subscription(),
                tables.stream().map(TableState::shape).toList(),
                forEngine,
                tables.stream().collect(Collectors.toMap(TableState::name, TableState::memo)));
    }

    /** The state with its tables' shapes as they are now. */
    public SourceState refreshed(SourceState state) {
        Map<TableName, Table> now =
                describe(state.tables().stream().map(TableState::name).toList());
        return state.with(
                state.tables().stream()
                        .map(table -> table.withShape(now.getOrDefault(table.name(), table.shape()), table.memo()))
                        .toList(),
                state.waiting());
    }

    /**
     * Those of the state's tables that an older snapshot may no longer read as they were.
     *
     * @param strict whether a change that leaves the columns and the key alone counts too
     */
    public Set<TableName> changed(SourceState state, boolean strict) {
        List<TableState> tables = state.tables();
        Function<Table, Object> aspect = strict ? table -> table : Selection::outline;
        Map<TableName, Table> now =
                describe(tables.stream().map(TableState::name).toList());
        Map<TableName, String> memos =
                state.checkpoint().isPresent() ? source.changeLog().memos(subscription(state, tables)) : Map.of();
        return tables.stream()
                .filter(table -> !now.containsKey(table.name())
                        || !aspect.apply(table.shape()).equals(aspect.apply(now.get(table.name())))
                        || memos.containsKey(table.name())
                                && !source.changeLog().continues(table.memo(), memos.get(table.name())))
                .map(TableState::name)
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /** What decides how a table's rows are read. */
    private static List<Object> outline(Table table) {
        return List.of(
                table.columns().stream()
                        .map(column -> List.of(column.name(), column.declaration(), column.type()))
                        .toList(),
                table.key());
    }

    public static Problem reshaped(TableName table) {
        return new Problem(
                Problem.Code.STATE_MISMATCH,
                table.toString(),
                "The table is gone, or its columns, key, rules or route have changed, since the task began.",
                "Undo the change, or " + START_AGAIN);
    }
}
