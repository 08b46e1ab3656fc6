package org.crossdock.engine.plan;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.crossdock.engine.state.TableState;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.SchemaObject;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.source.Source;
import org.crossdock.spi.target.TableMapping;
import org.crossdock.spi.target.Target;
import org.crossdock.task.ColumnRule;
import org.crossdock.task.Task;

/** Designs the target of each of a source's tables, and lines it up with the table that is there. */
public final class Blueprint {
    private final Task task;
    private final Target target;
    private final Source source;
    private final List<TableState> states;
    private final List<Problem> problems;
    private final Map<TableName, Table> selected;
    private final List<ColumnValues> values;
    private final List<Table> designs;
    private final Map<TableName, Table> found;
    private final ObjectPlanner objects;

    /** Adds to the problems whatever forbids the designs. */
    public Blueprint(Task task, Target target, Source source, List<TableState> states, List<Problem> problems) {
        this(
                task,
                target,
                source,
                states,
                describe(target, source, states.stream().map(TableState::target).toList()),
                problems);
    }

    Blueprint(
            Task task,
            Target target,
            Source source,
            List<TableState> states,
            Map<TableName, Table> found,
            List<Problem> problems) {
        this.task = task;
        this.target = target;
        this.source = source;
        this.states = states;
        this.found = found;
        this.problems = problems;
        List<Table> wholes = states.stream().map(TableState::shape).toList();
        Set<TableName> adopted = states.stream()
                .filter(TableState::adopted)
                .map(TableState::name)
                .collect(Collectors.toSet());
        selected = Table.byName(wholes);
        Reshaping reshaping = new Reshaping(task, target.designer(), selected, adopted, problems);
        objects = new ObjectPlanner(
                task,
                target,
                reshaping,
                wholes,
                adopted,
                crosses()
                        ? List.of()
                        : source.catalog()
                                .objects(source.catalog().namespaces().stream()
                                        .filter(task.tables()::reaches)
                                        .toList()));
        values = wholes.stream()
                .map(whole -> ColumnValues.of(task, reshaping.narrowed(whole), problems))
                .toList();
        List<Table> designed = target.designer()
                .design(
                        IntStream.range(0, wholes.size())
                                .mapToObj(i -> objects.relocated(reshaping.renamed(wholes.get(i), values.get(i))))
                                .toList(),
                        source);
        designs = IntStream.range(0, wholes.size())
                .mapToObj(i -> reshaping.retyped(values.get(i).widened(), designed.get(i)))
                .toList();
    }

    public static Map<TableName, Table> describe(Target target, Source source, Collection<TableName> names) {
        return Table.byName(target.catalog().describe(names, source.engine()));
    }

    private boolean crosses() {
        return !source.engine().equals(target.designer().engine());
    }

    public Table design(int table) {
        return designs.get(table);
    }

    /** What the target has under the table's name there. */
    public Optional<Table> found(int table) {
        return Optional.ofNullable(found.get(design(table).name()));
    }

    /** The table's way into its target as that is, or as it is designed if there is none. */
    public TablePlan fitted(int table) {
        return plan(
                table,
                found(table)
                        .map(actual -> new Fitting(design(table), actual, problems)
                                .fit(states.get(table).adopted()))
                        .orElse(design(table)));
    }

    /** The table's way into a target that is as designed. */
    public TablePlan designed(int table) {
        return plan(table, design(table));
    }

    private TablePlan plan(int table, Table receiver) {
        TableState state = states.get(table);
        Table read = values.get(table).table();
        Table from = values.get(table).into(receiver, problems);
        return new TablePlan(
                state.source(),
                state.shape(),
                state.shape().places(read.stored().stream().map(Column::name).toList()),
                new CopyChecks(task, source, target.designer()).scan(read),
                new TableMapping(from, receiver, state.adopted()),
                design(table),
                new ValueGuard(new TableMapping(objects.relocated(from), receiver, state.adopted()), problems),
                new ValueMap(values.get(table), from),
                new ChangeFilter(task, source, state.shape(), drift(state.shape()), problems));
    }

    private Drift drift(Table table) {
        return task.mode().streams()
                        && !task.rules().events().isEmpty()
                        && source.changeLog().omitsCascades()
                ? Drift.withCascades(task, table, selected)
                : Drift.of(task, table.name());
    }

    /** For a task that has made its tables. Call it once. */
    public ObjectPlan objects() {
        return objects(true, new HashMap<>(), new ArrayList<>());
    }

    ObjectPlan objects(boolean begun, Map<SchemaObject.Id, SchemaObject> claimed, List<String> omissions) {
        if (crosses()) {
            states.stream()
                    .map(table -> table.name().namespace())
                    .distinct()
                    .forEach(namespace -> omissions.addAll(source.catalog().otherObjects(namespace)));
        }
        IntStream.range(0, states.size()).forEach(table -> omissions.addAll(omissions(table)));
        return objects.plan(begun, claimed, omissions, problems);
    }

    /** What the table has that its target will not. */
    public List<String> omissions(int table) {
        TableState state = states.get(table);
        return Stream.concat(
                        state.adopted() ? Stream.of() : design(table).omissions().stream(),
                        state.binding().pins().rules().stream()
                                .filter(ColumnRule::drop)
                                .map(rule -> "column " + rule.column() + ", which the target table does not have"))
                .map(omission -> state.name() + ": " + omission)
                .toList();
    }
}
