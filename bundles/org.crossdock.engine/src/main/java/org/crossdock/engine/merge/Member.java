package org.crossdock.engine.merge;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.crossdock.engine.plan.Blueprint;
import org.crossdock.engine.plan.Outline;
import org.crossdock.engine.plan.Shards;
import org.crossdock.engine.progress.ShardWait;
import org.crossdock.engine.state.Entries;
import org.crossdock.engine.state.Shard;
import org.crossdock.engine.state.SourceState;
import org.crossdock.engine.state.TableState;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.target.Merging;

/**
 * A shard with its design, which has the shard's own names for the columns.
 *
 * @param followed false while it waits for a copy
 * @param key the design's columns by which its rows are written
 */
record Member(String sourceId, TableState table, Shard shard, boolean followed, Table design, List<String> key) {

    /** Of these tables of a source, which need not be marked as shards yet. */
    static List<Member> of(SourceState source, List<TableState> tables, Blueprint blueprint) {
        List<Integer> followed = Entries.numbersOf(source.tables());
        return IntStream.range(0, tables.size())
                .mapToObj(i -> new Member(
                        source.id(),
                        tables.get(i),
                        tables.get(i).shard().orElseThrow(),
                        followed.contains(tables.get(i).number()),
                        blueprint.design(i),
                        blueprint.key(i)))
                .toList();
    }

    /** Once the merged table departs from its design, it counts as the user's. */
    Member adopted() {
        return new Member(sourceId, table.asShard(shard, true), shard, followed, design, key);
    }

    ShardWait.Awaited name() {
        return new ShardWait.Awaited(sourceId, table.name());
    }

    Member with(Shard next) {
        return new Member(sourceId, table.withShard(next), next, followed, design, key);
    }

    /** With each column moved on from its place to another. */
    Member moved(UnaryOperator<String> later, int steps) {
        return with(shard.settled(
                design.columns().stream()
                        .map(Column::name)
                        .collect(Collectors.toMap(name -> name, name -> later.apply(shard.place(name)))),
                steps));
    }

    /** Under the merged table's names. */
    Table placed() {
        return Shards.placed(design, shard::place);
    }

    List<String> placedKey() {
        return key.stream().map(shard::place).toList();
    }

    /** Under its own names, without the columns that go nowhere. */
    Outline outline(Merging merging) {
        return Outline.of(Shards.placed(design, name -> shard.place(name).isEmpty() ? "" : name), merging);
    }
}
