package org.crossdock.engine.merge;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.crossdock.engine.connect.Servers;
import org.crossdock.engine.lane.Lane;
import org.crossdock.engine.plan.Blueprint;
import org.crossdock.engine.plan.ObjectPlan;
import org.crossdock.engine.plan.Peers;
import org.crossdock.engine.plan.Rules;
import org.crossdock.engine.plan.Selection;
import org.crossdock.engine.plan.Shards;
import org.crossdock.engine.state.Entries;
import org.crossdock.engine.state.Shard;
import org.crossdock.engine.state.SourceState;
import org.crossdock.engine.state.TableState;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.target.Target;
import org.crossdock.task.Task;

/** Finds the shards of a merged table in a task's state, and designs them. */
record Roster(Peers peers, Target target, Map<String, String> stored) {

    static Roster of(Lane lane) {
        return new Roster(
                lane.plan().peers(), lane.target(), lane.journal().store().read());
    }

    Task task() {
        return peers.task();
    }

    /** With the shapes that their streams have come to. */
    List<Member> members(TableName table) {
        return members(table, (selection, tables) -> tables);
    }

    /** With the shapes that their sources' catalogs show now. One that is gone from there is left out. */
    List<Member> present(TableName table) {
        return members(table, (selection, tables) -> {
            Map<TableName, Table> now =
                    selection.describe(tables.stream().map(TableState::name).toList());
            return tables.stream()
                    .filter(state -> now.containsKey(state.name()))
                    .map(state -> state.withShape(requireNonNull(now.get(state.name())), ""))
                    .toList();
        });
    }

    /** For a shard that may come: those that it should be like. */
    List<Shards.Named> examples(TableName table) {
        return present(table).stream()
                .map(member -> new Shards.Named(member.name(), member.design()))
                .toList();
    }

    private List<Member> members(TableName table, BiFunction<Selection, List<TableState>, List<TableState>> shaping) {
        List<Member> members = new ArrayList<>();
        for (SourceState state : Entries.readAll(stored)) {
            if (state.all().stream().anyMatch(shard -> shard.target().equals(table))) {
                Selection selection = selection(state);
                List<TableState> tables = shaping.apply(selection, shardsOf(table, state, selection));
                members.addAll(Member.of(state, tables, blueprint(selection, tables)));
            }
        }
        return members;
    }

    /** The types and other objects that the table needs. */
    List<ObjectPlan> objects(TableName table) {
        return Entries.readAll(stored).stream()
                .map(state -> Map.entry(selection(state), shardsOf(table, state, selection(state))))
                .filter(source -> !source.getValue().isEmpty())
                .map(source -> blueprint(source.getKey(), source.getValue()).objects())
                .toList();
    }

    /** One that has been the only table in its target is taken for a shard too. */
    private static List<TableState> shardsOf(TableName table, SourceState state, Selection selection) {
        return state.all().stream()
                .filter(shard -> shard.target().equals(table)
                        && selection.task().tables().selects(shard.name()))
                .map(shard -> shard.shard().isPresent() ? shard : shard.withShard(Shard.fresh()))
                .toList();
    }

    /** Whatever is wrong with a design, its source's plan says. */
    private Blueprint blueprint(Selection selection, List<TableState> tables) {
        return new Blueprint(selection.task(), target, selection.source(), tables, new ArrayList<>());
    }

    private Selection selection(SourceState state) {

        return new Selection(
                Rules.of(task(), state.id(), stored).over(state.all()),
                peers.source(Servers.spec(task(), state.id()).server()),
                target.designer().engine());
    }
}
