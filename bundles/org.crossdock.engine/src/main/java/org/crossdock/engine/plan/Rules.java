package org.crossdock.engine.plan;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.crossdock.engine.state.Pins;
import org.crossdock.engine.state.Request;
import org.crossdock.engine.state.TableState;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.task.ColumnRule;
import org.crossdock.task.CopyOptions;
import org.crossdock.task.EventKind;
import org.crossdock.task.EventRule;
import org.crossdock.task.Route;
import org.crossdock.task.RowRule;
import org.crossdock.task.RuleSet;
import org.crossdock.task.TableFilter;
import org.crossdock.task.TablePattern;
import org.crossdock.task.Task;
import org.crossdock.task.ValueRule;

/** A task's file as it holds for one source, together with what its state adds: the tables that were added later, and each table's pins. */
public record Rules(Task file, Map<TableName, Pins> additions) {

    public static Rules of(Task file, String sourceId, Map<String, String> stored) {
        Map<TableName, Pins> additions = new HashMap<>();
        for (Request request : Request.readAll(stored).values()) {
            if (request instanceof Request.Add add && add.sourceId().equals(sourceId)) {
                additions.put(add.table(), add.pins());
            }
        }
        return new Rules(file.forSource(sourceId), additions);
    }

    /** The task as it holds for these tables, and for those that may come. */
    public Task over(List<TableState> tables) {
        List<TablePattern> include = new ArrayList<>(file.tables().include());
        List<TablePattern> within = new ArrayList<>(file.tables().within());
        List<RowRule> rows = new ArrayList<>(file.rules().rows());
        List<EventRule> events = new ArrayList<>(file.rules().events());
        List<Route> routes = new ArrayList<>();
        List<CopyOptions.ScanRule> scans = new ArrayList<>();
        // No pin lets a column through that the file says to drop.
        List<ColumnRule> columns = file.columns().stream()
                .filter(rule -> rule.drop() && isFirst(rule))
                .collect(Collectors.toCollection(ArrayList::new));
        BiConsumer<TableName, Pins> pin = (table, pins) -> {
            pins.target()
                    .ifPresent(target -> routes.add(new Route(TablePattern.of(table), TablePattern.of(target), true)));
            pins.rules().forEach(rule -> columns.add(rule.on(TablePattern.of(table))));
            pins.conditions().forEach(where -> rows.add(new RowRule(TablePattern.of(table), where)));
            pins.copied()
                    .ifPresent(where -> scans.add(new CopyOptions.ScanRule(
                            TablePattern.of(table),
                            Optional.of(where).filter(sql -> !sql.isEmpty()),
                            file.copy().ruleFor(table).flatMap(CopyOptions.ScanRule::column))));
        };
        tables.forEach(table -> pin.accept(table.name(), table.binding().pins()));
        // Rules that guard a target's rows go on doing so after a rename that left the table writing there.
        tables.forEach(table -> formerName(table).stream()
                .flatMap(name -> file.rules().eventsFor(name).stream())
                .forEach(rule -> events.add(rule.on(TablePattern.of(table.name())))));
        additions.forEach((table, pins) -> {
            pin.accept(table, pins);
            include.add(TablePattern.of(table));
            if (!within.isEmpty()) {
                within.add(TablePattern.of(table));
            }
        });
        routes.addAll(file.routes());
        columns.addAll(file.columns());
        scans.addAll(file.copy().tables());
        return file.withCopy(file.copy().withTables(scans))
                .withRules(new RuleSet(
                        new TableFilter(include, within, file.tables().exclude()), routes, columns, rows, events));
    }

    /** A name that the table had, and whose target it still has. */
    private Optional<TableName> formerName(TableState table) {
        return table.binding()
                .pins()
                .formerName()
                .filter(name -> file.route(name).equals(table.target()));
    }

    /** Whether no rule before it in the file could go first. */
    private boolean isFirst(ColumnRule rule) {
        return file.columns().stream()
                .takeWhile(other -> !other.equals(rule))
                .noneMatch(other -> !other.drop() && other.column().equals(rule.column()));
    }

    /** The table bound to where the rules now send it. */
    public TableState bind(TableState table, boolean adopted, Pins pins) {
        TableState.Binding was = table.binding();
        Task task = over(List.of(table.withBinding(
                new TableState.Binding(was.target(), adopted, was.owner(), "", pins, was.setAside(), was.shard()))));
        return table.withBinding(new TableState.Binding(
                task.route(table.name()),
                adopted,
                was.owner(),
                signature(task, table.shape()),
                pins,
                was.setAside(),
                was.shard()));
    }

    /** What must not change under a table whose rows are in the target. */
    static String signature(Task task, Table table) {
        Optional<CopyOptions.ScanRule> scan = task.copy().ruleFor(table.name());
        return targetNames(task, table).entrySet().stream()
                        .filter(column -> !column.getKey().equals(column.getValue()))
                        .toList()
                + ColumnValues.of(task, table, new ArrayList<>()).rules().entrySet().stream()
                        .map(rule -> " " + rule)
                        .collect(joining())
                + CopyChecks.where(task, table.name()).map(" where "::concat).orElse("")
                + scan.flatMap(CopyOptions.ScanRule::column).map(" by "::concat).orElse("")
                + Optional.of(List.of(task.keys().include(), task.keys().exclude()))
                        .filter(lists -> !lists.stream().allMatch(List::isEmpty))
                        .map(lists -> " keys " + lists)
                        .orElse("");
    }

    /** Whether the target gets all of a table's rows and changes, with their values as they are. */
    public static boolean isWhole(Task task, TableState table) {
        return ColumnValues.of(task, table.shape(), new ArrayList<>()).rules().isEmpty()
                && task.rules().conditionsFor(table.name()).isEmpty()
                && Drift.of(task, table.name()).soFar(table).equals(Drift.NONE);
    }

    /** The columns that rules add to a table. */
    public static Stream<String> filled(Task task, TableName table) {
        return task.columns().stream()
                .filter(ColumnRule::adds)
                .map(ColumnRule::column)
                .distinct()
                .filter(column ->
                        task.ruleFor(table, column).filter(ColumnRule::adds).isPresent());
    }

    /** What the rule for a column does, as a pin for a column of the given name. */
    public static Optional<ColumnRule> effect(Task task, TableName table, String column, String name) {
        return task.ruleFor(table, column).map(rule -> {
            ColumnRule pin = Pins.rule(name, rule.drop(), rule.rename(), rule.type());
            try {
                return pin.giving(rule.valueFor(table).map(ValueRule.class::cast));
            } catch (CrossdockException misfit) {
                // So it differs from every rule that a table in the task can have had.
                return pin.giving(rule.value());
            }
        });
    }

    /** The pins of a table that now has this name, target and column rules, with all else that it must keep. */
    public Pins kept(TableState was, TableName name, Optional<TableName> target, List<ColumnRule> columns) {
        return new Pins(
                target,
                columns,
                conditionsKept(was, name),
                copyKept(was, name),
                formerName(was).or(() -> Optional.of(was.name())).filter(former -> !former.equals(name)));
    }

    /** The conditions that a table must keep as it is renamed. Fails if its new name has any other. */
    private List<String> conditionsKept(TableState was, TableName name) {
        List<String> had = over(List.of(was)).rules().conditionsFor(was.name());
        Task unpinned = over(List.of());
        List<String> given = unpinned.rules().conditionsFor(name);
        if (!had.containsAll(given) && unpinned.tables().selects(name)) {
            throw new Problem(
                            Problem.Code.BAD_TASK,
                            was.name().toString(),
                            "It was renamed to " + name + ", which has another row filter.",
                            "Exclude both names for one run, empty the target table, and include the new name again.")
                    .exception();
        }
        return had.equals(given) ? List.of() : had;
    }

    /** The condition under which a table was copied, if it must keep that as it is renamed. */
    private Optional<String> copyKept(TableState was, TableName name) {
        Optional<String> had = over(List.of(was)).copy().conditionFor(was.name());
        return Optional.of(had.orElse(""))
                .filter(any -> !had.equals(over(List.of()).copy().conditionFor(name)));
    }

    /**
     * Whether a table that is new to the task is copied whole. If it was created under the stream, all its rows are changes, which no
     * condition of the copy may hold back. Only add-table, or a rule for this very table, says that it is older.
     */
    public boolean takesWhole(TableName table) {
        return !additions.containsKey(table)
                && !Drift.mayDrop(file, table, EventKind.INSERT)
                && file.copy()
                        .ruleFor(table)
                        .filter(rule -> rule.where().isPresent()
                                && (file.allowsUnmatched()
                                        || rule.table().exactName().isEmpty()))
                        .isPresent();
    }

    /** The name in the target of each column; empty for one that is dropped. */
    public static Map<String, String> targetNames(Task task, Table table) {
        Map<String, String> names = new LinkedHashMap<>();
        for (Column column : table.columns()) {
            names.put(
                    column.name(),
                    task.ruleFor(table.name(), column.name())
                            .flatMap(rule -> rule.drop() ? Optional.of("") : rule.rename())
                            .orElse(column.name()));
        }
        return names;
    }
}
