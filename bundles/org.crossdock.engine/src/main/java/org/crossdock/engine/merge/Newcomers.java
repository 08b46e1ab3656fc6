package org.crossdock.engine.merge;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.crossdock.engine.lane.Lane;
import org.crossdock.engine.plan.Shards;
import org.crossdock.engine.plan.TablePlan;
import org.crossdock.engine.progress.ShardWait;
import org.crossdock.engine.state.Entries;
import org.crossdock.engine.state.Merge;
import org.crossdock.engine.state.SourceState;
import org.crossdock.engine.state.TableState;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;

/** Tells which of the tables that come late to a source are shards, and whether their merged tables can take them. */
public final class Newcomers {
    private final Lane lane;
    private final Roster roster;
    private final List<SourceState> sources;
    private final List<TableState> known;
    private final Map<TableName, Merge> merges;
    private final Set<TableName> filled = new HashSet<>();
    private final Map<TableName, Long> coming;
    private final Map<TableName, List<Shards.Named>> examples = new HashMap<>();

    /** @param targets of the tables that are new to the task */
    public Newcomers(Lane lane, List<TableName> targets) {
        this.lane = lane;
        roster = Roster.of(lane);
        sources = Entries.readAll(roster.stored());
        known = sources.stream().flatMap(source -> source.all().stream()).toList();
        merges = Merge.readAll(roster.stored());
        known.forEach(table -> filled.add(table.target()));
        filled.addAll(merges.keySet());
        coming = targets.stream().collect(Collectors.groupingBy(table -> table, Collectors.counting()));
    }

    /** Whether the task has brought rows to this target table, or is about to. */
    public boolean isFilled(TableName table) {
        return filled.contains(table);
    }

    public TableState marked(TableState table) {
        if (isFilled(table.target())) {
            return Shards.joining(table, known);
        }
        return coming.getOrDefault(table.target(), 0L) > 1
                ? Shards.founding(table, lane.task(), lane.target().designer())
                : table;
    }

    /** The last of these new tables must be like a shard that the task has, or else like those that come before it. */
    public List<Problem> check(List<TableState> tables, List<TablePlan> plans) {
        TableState table = tables.get(tables.size() - 1);
        if (table.shard().isEmpty()) {
            return List.of();
        }
        List<Shards.Named> group = plans.stream()
                .filter(plan -> plan.design().name().equals(table.target()))
                .map(plan -> new Shards.Named(
                        new ShardWait.Awaited(lane.plan().id(), plan.whole().name()), plan.design()))
                .toList();
        List<Shards.Named> others = examples.computeIfAbsent(table.target(), roster::examples);
        List<List<Problem>> verdicts = (others.isEmpty() ? group.subList(0, 1) : others)
                .stream()
                        .map(other ->
                                Shards.check(lane.task(), lane.target().merging(), group.get(group.size() - 1), other))
                        .toList();
        return verdicts.contains(List.of()) ? Shards.checkSole(table.target(), sources) : verdicts.get(0);
    }

    /** For a table that has waited. In another shape it is let in, so that its merged table is settled anew. */
    public List<Problem> checkReturning(TableState earlier, Table shape) {
        return earlier
                .shard()
                .filter(any -> earlier.shape().equals(shape))
                .flatMap(shard -> Optional.ofNullable(merges.get(earlier.target()))
                        .map(merge -> merge.outsiders().get(Long.toString(shard.id()))))
                .stream()
                .map(conflict -> new Problem(
                        Problem.Code.SCHEMA,
                        earlier.name().toString(),
                        "It cannot be copied into " + earlier.target() + " yet. " + conflict,
                        "Make the shards alike on their sources."))
                .toList();
    }
}
