package org.crossdock.engine.verify;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.crossdock.engine.plan.Blueprint;
import org.crossdock.engine.plan.Rules;
import org.crossdock.engine.plan.Selection;
import org.crossdock.engine.plan.TablePlan;
import org.crossdock.engine.state.Entries;
import org.crossdock.engine.state.Merge;
import org.crossdock.engine.state.SourceState;
import org.crossdock.engine.state.TableState;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.schema.TableSummary;
import org.crossdock.spi.schema.ValueType;
import org.crossdock.spi.source.Subscription;
import org.crossdock.task.CopyOptions;

/** Lines a source's tables up with their targets, and sorts out those whose rows cannot be compared. */
final class Pairing {
    private final Ends ends;
    private final Selection selection;
    private final SourceState state;
    private final List<TablePlan> plans = new ArrayList<>();
    private final List<Pair> pairs = new ArrayList<>();
    private final List<Finding> uncompared = new ArrayList<>();

    /** @param seen the source tables that the snapshot is good for */
    Pairing(Ends ends, Map<String, String> stored, SourceState state, Predicate<TableName> seen) {
        this.ends = ends;
        this.state = state;
        selection = ends.selection(stored);
        Map<TableName, TableSummary> sizes = new LinkedHashMap<>();
        selection.tables().forEach(size -> sizes.put(size.name(), size));
        List<Problem> problems = new ArrayList<>();
        Blueprint blueprint = new Blueprint(selection.task(), ends.target(), ends.source(), state.tables(), problems);
        CrossdockException.throwIfAny(problems);
        Set<TableName> changed = selection.changed(state, false);
        Rules rules = Rules.of(ends.task(), state.id(), stored);
        Map<TableName, Merge> merges = Merge.readAll(stored);
        Set<Long> wardens = wardens(stored);
        Map<TableName, Table> mirrored = Table.byName(ends.mirror()
                .catalog()
                .describe(
                        state.tables().stream().map(TableState::target).toList(),
                        ends.source().engine()));
        for (int i = 0; i < state.tables().size(); i++) {
            TableState table = state.tables().get(i);
            problems.clear();
            plans.add(blueprint
                    .fitted(i)
                    .takingUnclaimed(claim -> claim.takesUnclaimed() || wardens.contains(claim.shard())));
            Optional<Table> found = blueprint.found(i);
            if (!table.binding()
                    .equals(rules.bind(table, table.adopted(), table.binding().pins())
                            .binding())) {
                unchecked(table, Selection.reshaped(table.name()));
            } else if (changed.contains(table.name()) || !seen.test(table.name())) {
                unchecked(table, reshaped(table.name()));
            } else if (found.isEmpty() || !mirrored.containsKey(table.target())) {
                uncompared.add(Finding.uncompared(
                        state.id(), table.name(), table.target(), List.of("The table is missing."), List.of()));
            } else {
                add(
                        table,
                        sizes.getOrDefault(table.name(), table.source()),
                        plans.get(i),
                        received(plans.get(i), found.get(), mirrored.get(table.target())),
                        SchemaDifferences.between(
                                Optional.ofNullable(merges.get(table.target()))
                                        .map(Merge::design)
                                        .orElse(blueprint.design(i)),
                                found.get(),
                                table.adopted() && bringsRows()),
                        problems);
            }
        }
        noteUnfollowed(sizes);
    }

    private void noteUnfollowed(Map<TableName, TableSummary> sizes) {
        state.waiting().stream()
                .filter(table -> selection.task().tables().selects(table.name()))
                .forEach(table -> unchecked(
                        table,
                        new Problem(
                                Problem.Code.STATE_MISMATCH,
                                table.name().toString(),
                                "It waits to be copied.",
                                "Let the task run until it has caught up.")));
        state.all().forEach(table -> sizes.remove(table.name()));
        sizes.keySet()
                .forEach(name -> uncompared.add(Finding.uncompared(
                        state.id(),
                        name,
                        selection.task().route(name),
                        List.of(),
                        List.of(new Problem(
                                Problem.Code.STATE_MISMATCH,
                                name.toString(),
                                "The task selects it, but has not taken it in.",
                                "Run the task, or exclude the table.")))));
    }

    /** Of a task that brings none, the schema is all that there is to compare. */
    private boolean bringsRows() {
        return ends.task().copy().content() != CopyOptions.Content.SCHEMA;
    }

    /** One shard of each merged table answers for the rows that no shard brought, which are then found to be extra. */
    private static Set<Long> wardens(Map<String, String> stored) {
        Map<TableName, Long> wardens = new HashMap<>();
        Entries.readAll(stored)
                .forEach(source -> source.tables()
                        .forEach(table ->
                                table.shard().ifPresent(shard -> wardens.putIfAbsent(table.target(), shard.id()))));
        return Set.copyOf(wardens.values());
    }

    private void add(
            TableState table,
            TableSummary size,
            TablePlan plan,
            Table received,
            List<String> schema,
            List<Problem> problems) {
        if (problems.isEmpty() && bringsRows()) {
            pairs.add(new Pair(
                    table,
                    size,
                    plan,
                    received,
                    plan.mapping().claim().map(claim -> ends.target().merging().own(claim)),
                    schema,
                    table.mayHoldOthersRows(ends.task())));
        } else {
            uncompared.add(Finding.uncompared(state.id(), table.name(), table.target(), schema, List.copyOf(problems)));
        }
    }

    /** A column may take a type's values and yet hold others, which only its server's text can tell. */
    static Table received(TablePlan plan, Table found, Table mirrored) {
        return found.withColumns(plan.mapping().target().stored().stream()
                .map(column -> mirrored.column(column.name())
                        .filter(read -> read.type().kind() == ValueType.Kind.OTHER)
                        .map(read -> column.withType(read.type(), column.declaration()))
                        .orElse(column))
                .toList());
    }

    private void unchecked(TableState table, Problem problem) {
        uncompared.add(Finding.unchecked(state.id(), table, List.of(problem)));
    }

    private static Problem reshaped(TableName table) {
        return new Problem(
                Problem.Code.SCHEMA_CHANGE,
                table.toString(),
                "Its schema has changed on the source, and the target has yet to follow.",
                "Let the task run until it has caught up, and verify again.");
    }

    /** Why the snapshot may not have read a table as it was. */
    Optional<Problem> changeSince(Pair pair) {
        return selection.changed(state.with(List.of(pair.state()), List.of()), false).stream()
                .map(Pairing::reshaped)
                .findAny();
    }

    Subscription subscription(List<TableState> tables) {
        return selection.subscription(state, tables);
    }

    /** In the order of the state's tables. */
    List<TablePlan> plans() {
        return plans;
    }

    List<Pair> pairs() {
        return pairs;
    }

    List<Finding> uncompared() {
        return uncompared;
    }
}
