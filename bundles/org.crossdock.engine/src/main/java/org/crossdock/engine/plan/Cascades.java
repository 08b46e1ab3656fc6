package org.crossdock.engine.plan;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.crossdock.engine.state.SourceState;
import org.crossdock.engine.state.TableState;
import org.crossdock.spi.Problem;
import org.crossdock.spi.data.Rows;
import org.crossdock.spi.schema.ForeignKey;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.source.Change;
import org.crossdock.spi.source.Source;
import org.crossdock.task.ColumnRule;
import org.crossdock.task.EventKind;
import org.crossdock.task.Task;

/**
 * The foreign-key actions among a source's tables. MySQL does not log what they do to child rows, so the target's own
 * foreign keys must do it again.
 */
public final class Cascades {
    private final List<List<Link>> children = new ArrayList<>();

    private record Link(int child, ForeignKey key, int[] parentPlaces) {}

    public Cascades(List<TablePlan> tables) {
        Map<TableName, Integer> numbers = new HashMap<>();
        for (TablePlan table : tables) {
            numbers.put(table.whole().name(), children.size());
            children.add(new ArrayList<>());
        }
        for (int child = 0; child < tables.size(); child++) {
            for (ForeignKey key : tables.get(child).whole().foreignKeys()) {
                Integer parent = numbers.get(key.parent());
                if (parent != null && key.acts()) {
                    children.get(parent)
                            .add(new Link(child, key, tables.get(parent).whole().places(key.parentColumns())));
                }
            }
        }
    }

    /** Whether the change, whose rows are whole-table ones, may have changed other rows unlogged. */
    public boolean reachesChildren(int table, Change change) {
        for (Link link : children.get(table)) {
            if (change instanceof Change.Delete delete
                            && delete.cascades()
                            && link.key().onDelete().changesChildren()
                    || change instanceof Change.Update update
                            && update.cascades()
                            && link.key().onUpdate().changesChildren()
                            && moves(update, link.parentPlaces())) {
                return true;
            }
        }
        return false;
    }

    private static boolean moves(Change.Update update, int[] places) {
        // A generated column is in no row, so it may have moved.
        return Arrays.stream(places).anyMatch(place -> place < 0)
                || !Arrays.equals(
                        Rows.project(update.before(), places),
                        Rows.project(Rows.overlay(update.before(), update.after()), places));
    }

    /** Adds every table that an action on this one can reach. */
    public void addDescendants(int table, Set<Integer> reached) {
        for (Link link : children.get(table)) {
            if (reached.add(link.child())) {
                addDescendants(link.child(), reached);
            }
        }
    }

    /** The state with every table waiting that the unlogged cascades of one that is not followed can reach. */
    public static SourceState closed(Source source, SourceState state) {
        Set<TableName> followed = state.tables().stream().map(TableState::name).collect(Collectors.toSet());
        SourceState next = state.detaching(table ->
                table.shape().foreignKeys().stream().anyMatch(key -> key.acts() && !followed.contains(key.parent())));
        return next.tables().size() < followed.size() && source.changeLog().omitsCascades()
                ? closed(source, next)
                : state;
    }

    /** What keeps the target from repeating the cascades that the source does not log. */
    public static List<Problem> check(Task task, Source source, List<TablePlan> tables) {
        return source.changeLog().omitsCascades() ? check(task, tables) : List.of();
    }

    private static List<Problem> check(Task task, List<TablePlan> tables) {
        Map<TableName, Table> selected =
                Table.byName(tables.stream().map(TablePlan::whole).toList());
        Set<TableName> shards = tables.stream()
                .filter(table -> table.mapping().claim().isPresent())
                .map(table -> table.whole().name())
                .collect(Collectors.toSet());
        List<Problem> problems = new ArrayList<>();
        RuledKeys ruled = new RuledKeys(task, selected);
        for (TablePlan table : tables) {
            for (ForeignKey key : table.whole().foreignKeys().stream()
                    .filter(ForeignKey::acts)
                    .toList()) {
                Table parent = selected.get(key.parent());
                String subject = table.whole().name() + ", foreign key " + key.name();
                String cause = "The source does not log the rows that this key's actions change, ";
                if (parent == null) {
                    problems.add(new Problem(
                            Problem.Code.SCHEMA,
                            subject,
                            cause + "and its parent " + key.parent() + " is not in the task.",
                            "Include the parent, exclude this table, or use mode full."));
                } else if (shards.contains(parent.name())
                        || shards.contains(table.whole().name())) {
                    problems.add(new Problem(
                            Problem.Code.SCHEMA,
                            subject,
                            cause + "and a merged table has no foreign keys that could change them.",
                            "Route the table to one of its own, or use mode full."));
                } else if (parent.key().isEmpty()) {
                    problems.add(new Problem(
                            Problem.Code.SCHEMA,
                            subject,
                            cause + "and its parent " + key.parent() + " has no key.",
                            "Give the parent a primary key, or use mode full."));
                } else if (ruled.mayLackParents(table.whole().name(), key)
                        || ruled.movesChildren(table.whole().name(), key)) {
                    problems.add(
                            new Problem(
                                    Problem.Code.SCHEMA,
                                    subject,
                                    cause + "and under the row filters the target could not repeat them.",
                                    "Filter the parent only as the child is filtered, on columns of the key, and the child on no column that an action sets; or use mode full."));
                } else if (key.onDelete() == ForeignKey.Action.CASCADE
                        && Drift.mayDrop(task, table.whole().name(), EventKind.DELETE)
                        && tables.stream()
                                .anyMatch(other -> other.whole() == parent
                                        && other.filter().carries(EventKind.DELETE))) {
                    problems.add(new Problem(
                            Problem.Code.SCHEMA,
                            subject,
                            cause + "so the target would delete rows that an event rule is to keep.",
                            "Ignore all deletes of " + key.parent() + " too, or none of this table."));
                } else if (table.mapping().target().foreignKeys().stream()
                        .noneMatch(twin -> twin.parent().equals(task.route(key.parent()))
                                && sameActions(key, twin)
                                && twin.columns()
                                        .equals(targetColumns(
                                                task, table.whole().name(), key, twin)))) {
                    problems.add(
                            new Problem(
                                    Problem.Code.SCHEMA,
                                    subject,
                                    cause + "and the target table would have no such key to change them.",
                                    "Let Crossdock create the table with the key's columns, add the same foreign key to it, or use mode full."));
                }
            }
        }
        return problems;
    }

    /** The key's columns under their names in the target, and then the filled ones that the twin has. */
    private static List<String> targetColumns(Task task, TableName table, ForeignKey key, ForeignKey twin) {
        return Stream.concat(
                        key.columns().stream()
                                .map(column -> task.ruleFor(table, column)
                                        .flatMap(ColumnRule::rename)
                                        .orElse(column)),
                        twin.columns().stream()
                                .filter(column -> Rules.filled(task, table).anyMatch(column::equals)))
                .toList();
    }

    private static boolean sameActions(ForeignKey one, ForeignKey other) {
        return same(one.onDelete(), other.onDelete()) && same(one.onUpdate(), other.onUpdate());
    }

    private static boolean same(ForeignKey.Action one, ForeignKey.Action other) {
        return one == other || !one.changesChildren() && !other.changesChildren();
    }
}
