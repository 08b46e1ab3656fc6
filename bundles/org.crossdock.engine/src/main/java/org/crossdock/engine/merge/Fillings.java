package org.crossdock.engine.merge;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.crossdock.engine.state.Merge;
import org.crossdock.engine.state.Shard;
import org.crossdock.engine.state.TableState;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.target.Alteration;
import org.crossdock.spi.target.Claim;
import org.crossdock.spi.target.Merging;

/**
 * What the rows of each shard get in the columns that it has just added. The first shard's value fills the whole merged table,
 * and lagging shards write the default, so each later shard sets its own rows.
 */
final class Fillings {
    /** For each column that is new to the merged table. */
    private final Map<String, Shard.Filling> firsts = new HashMap<>();

    private final List<String> earlier = new ArrayList<>();
    private final List<String> later = new ArrayList<>();
    private final Merge before;
    private final Union union;
    private boolean missRows;

    /** @param shards with their changes not yet taken in */
    Fillings(String task, Merging merging, Table found, Merge before, Union union, List<Member> shards) {
        this.before = before;
        this.union = union;
        for (Member member : shards) {
            Function<List<String>, Claim> claim = key -> Merge.claim(task, member.table(), key);
            member.shard().latest().fills().forEach((place, value) -> {
                String name = union.laterName(place);
                Optional<Column> present = before.design().column(place).flatMap(any -> found.column(place));
                String first = present.isPresent()
                        ? before.fills().getOrDefault(place, "")
                        : firsts.computeIfAbsent(name, any -> value).hex();
                if (present.isPresent()) {
                    earlier.add(merging.filling(claim.apply(before.key()), found, present.get(), value.fill()));
                } else if (!first.equals(value.hex())) {
                    later.add(merging.filling(
                            claim.apply(union.leader().placedKey()),
                            union.design(),
                            union.design().column(name).orElseThrow(),
                            value.fill()));
                }
                missRows |= member.table().owner() == TableState.Owner.SHARED && !first.equals(value.hex());
            });
        }
    }

    Map<String, Alteration.Fill> forAlteration() {
        return firsts.entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, fill -> fill.getValue().fill()));
    }

    /** A column that is there is filled first, since the alteration may make it NOT NULL. */
    List<String> around(List<String> alters) {
        return Stream.of(earlier, alters, later).flatMap(List::stream).toList();
    }

    /** The first value of each column that was added, now or before. */
    Map<String, String> remembered() {
        Map<String, String> fills = new HashMap<>();
        union.formerNames()
                .forEach((name, former) ->
                        Optional.ofNullable(before.fills().get(former)).ifPresent(hex -> fills.put(name, hex)));
        firsts.forEach((name, value) -> fills.put(name, value.hex()));
        return fills;
    }

    Optional<String> objection() {
        return Optional.of(
                        "Its shards gave their rows different values, and nothing tells whose the rows from before the task are.")
                .filter(any -> missRows);
    }
}
