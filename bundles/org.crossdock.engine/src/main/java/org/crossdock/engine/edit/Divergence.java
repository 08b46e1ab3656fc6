package org.crossdock.engine.edit;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.crossdock.engine.plan.Rules;
import org.crossdock.engine.state.Entries;
import org.crossdock.engine.state.Merge;
import org.crossdock.engine.state.PendingChange;
import org.crossdock.engine.state.Pins;
import org.crossdock.engine.state.SourceState;
import org.crossdock.engine.state.TableState;
import org.crossdock.engine.state.Update;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.target.Target;
import org.crossdock.task.ColumnRule;
import org.crossdock.task.Task;

/** After a change was skipped, ignored or replaced, pins each of its tables to the target table and the columns that really are there. */
record Divergence(Task task, Target target, PendingChange change) {

    /** @param stored as it would be had the change been made as designed */
    Update settle(Entries entries, Map<String, String> stored) {
        SourceState state = entries.read(stored).orElseThrow();
        Rules rules = Rules.of(task, entries.sourceId(), stored);
        return Entries.between(
                        Optional.of(state),
                        state.mapping(table -> change.fallbacks().stream()
                                .filter(fallback -> fallback.number() == table.number())
                                .findAny()
                                .flatMap(fallback -> pinned(rules, table, fallback, stayed(state, fallback.target())))
                                .orElse(table)))
                .and(Merge.after(change));
    }

    /**
     * Whether the table that bore a name still does, so that whatever has its new name is another's. It has moved if its
     * name is free, or that of the first in a line of tables that each take the name of the next. A ring cannot tell.
     */
    private boolean stayed(SourceState state, TableName former) {
        Map<TableName, TableName> predecessors = new HashMap<>();
        change.fallbacks()
                .forEach(fallback -> state.all().stream()
                        .filter(table -> table.number() == fallback.number())
                        .forEach(table -> predecessors.put(table.target(), fallback.target())));
        TableName first = former;
        for (Set<TableName> seen = new HashSet<>(); predecessors.containsKey(first); first = predecessors.get(first)) {
            if (!seen.add(first)) {
                return false;
            }
        }
        return exists(former) && exists(first);
    }

    private boolean exists(TableName table) {
        return !target.catalog()
                .describe(List.of(table), target.designer().engine())
                .isEmpty();
    }

    private Optional<TableState> pinned(
            Rules rules, TableState table, PendingChange.Fallback fallback, boolean stayed) {
        Map<String, String> wanted = Rules.targetNames(rules.over(List.of(table)), table.shape());
        return (stayed ? Stream.of(fallback.target()) : inOrder(table.target(), fallback.target()))
                .flatMap(name ->
                        target.catalog().describe(List.of(name), table.shape().engine()).stream())
                .findFirst()
                .map(found -> rules.bind(
                        table,
                        true,
                        table.binding()
                                .pins()
                                .placed(
                                        found.name(),
                                        Stream.concat(
                                                        columns(wanted, fallback.columns(), found).stream()
                                                                .map(pin -> keepingValues(pin, rules, table)),
                                                        table.binding().pins().rules().stream())
                                                .toList())));
    }

    private static ColumnRule keepingValues(ColumnRule pin, Rules rules, TableState table) {
        return pin.giving(Rules.effect(rules.over(List.of(table)), table.name(), pin.column(), pin.column())
                .flatMap(ColumnRule::value)
                .filter(any -> !pin.drop()));
    }

    /** Columns that had a place choose first, so that a new one never takes it from them. */
    private List<ColumnRule> columns(Map<String, String> wanted, Map<String, String> former, Table found) {
        Set<String> free = found.columns().stream().map(Column::name).collect(Collectors.toCollection(HashSet::new));
        List<ColumnRule> pins = new ArrayList<>();
        wanted.entrySet().stream()
                .filter(column -> !column.getValue().isEmpty())
                .sorted(Comparator.comparing(column -> !former.containsKey(column.getKey())))
                .forEach(column -> {
                    String earlier = former.getOrDefault(column.getKey(), "");
                    // A former name that no column has taken over is still there only if the rename was what failed.
                    Optional<String> place = (change.course() == PendingChange.Course.CUT_SHORT
                                            && !wanted.containsValue(earlier)
                                    ? Stream.of(earlier, column.getValue())
                                    : inOrder(column.getValue(), earlier))
                            .filter(free::contains)
                            .findFirst();
                    place.ifPresent(free::remove);
                    if (!place.equals(Optional.of(column.getValue()))) {
                        pins.add(Pins.rule(column.getKey(), place.isEmpty(), place, Optional.empty()));
                    }
                });
        return pins;
    }

    /** Both may exist, as after a swap of names. */
    private <T> Stream<T> inOrder(T designed, T former) {
        return change.course() == PendingChange.Course.PASSED_OVER
                ? Stream.of(former, designed)
                : Stream.of(designed, former);
    }
}
