package org.crossdock.engine.state;

import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.ValueType;
import org.crossdock.spi.target.Alteration;
import org.crossdock.task.StreamOptions;

/**
 * What is stored about a table that shares its target with others.
 *
 * @param id stands for it in the ledger
 * @param places where the columns of its design go, for those that do not go under their own names; empty for nowhere
 * @param released whether the merged table may take a shape without regard to it, until it next changes
 * @param steps how many changes of schema it has made since all shards were last alike
 * @param latest the last of those
 */
public record Shard(long id, Map<String, String> places, boolean released, int steps, Latest latest) {

    /**
     * A shard's change of schema.
     *
     * @param verdict what the task says to do with it; to apply it, once the merged table has taken it in
     * @param fills what its rows got in each new column, by place; none once the merged table has taken it in
     */
    public record Latest(String cause, StreamOptions.SchemaPolicy verdict, Map<String, Filling> fills) {}

    /** A fill that can be compared and stored. */
    public record Filling(ValueType type, String hex) {
        public static Filling of(Alteration.Fill fill) {
            return new Filling(fill.type(), HexFormat.of().formatHex(fill.value()));
        }

        public Alteration.Fill fill() {
            return new Alteration.Fill(type, HexFormat.of().parseHex(hex));
        }
    }

    public Shard {
        places = places.entrySet().stream()
                .filter(place -> !place.getKey().equals(place.getValue()))
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    public static Shard fresh() {
        return new Shard(
                UUID.randomUUID().getLeastSignificantBits() >>> 1,
                Map.of(),
                false,
                0,
                new Latest("", StreamOptions.SchemaPolicy.APPLY, Map.of()));
    }

    public String place(String column) {
        return places.getOrDefault(column, column);
    }

    /** With other places and steps, and its latest change taken in. */
    public Shard settled(Map<String, String> nextPlaces, int nextSteps) {
        return new Shard(
                id,
                nextPlaces,
                released,
                nextSteps,
                new Latest(latest.cause(), StreamOptions.SchemaPolicy.APPLY, Map.of()));
    }

    public Shard release() {
        return new Shard(id, places, true, steps, latest);
    }

    /** After a change of its own. A column that it kept stays in its place, until all shards give it the new name. */
    public Shard changed(Alteration change, String cause, StreamOptions.SchemaPolicy verdict) {
        boolean ignored = verdict == StreamOptions.SchemaPolicy.IGNORE;
        Set<String> taken = change.before().columns().stream()
                .map(column -> place(column.name()))
                .collect(Collectors.toCollection(HashSet::new));
        Map<String, String> next = new HashMap<>();
        Map<String, Filling> fills = new HashMap<>();
        for (Column column : change.after().columns()) {
            String former = change.formerNames().get(column.name());
            String place = former != null ? place(former) : ignored ? "" : column.name();
            while (former == null && !ignored && !taken.add(place)) {
                place += "_next";
            }
            next.put(column.name(), place);
            Alteration.Fill fill = change.fills().get(column.name());
            if (fill != null && !ignored) {
                fills.put(place, Filling.of(fill));
            }
        }
        return new Shard(id, next, false, steps + 1, new Latest(cause, verdict, fills));
    }

    void write(Fields out) {
        out.with("id", id)
                .withMap("places", places)
                .with("released", released)
                .with("steps", steps)
                .with("cause", latest.cause())
                .with("verdict", latest.verdict())
                .withList(
                        "fills",
                        latest.fills().entrySet(),
                        (item, fill) -> Shapes.writeType(
                                item.with("place", fill.getKey())
                                        .with("value", fill.getValue().hex()),
                                fill.getValue().type()));
    }

    static Shard read(Fields in) {
        return new Shard(
                in.number("id"),
                in.map("places"),
                in.flag("released"),
                (int) in.number("steps"),
                new Latest(
                        in.text("cause"),
                        StreamOptions.SchemaPolicy.valueOf(in.text("verdict")),
                        in.list("fills", Function.identity()).stream()
                                .collect(Collectors.toMap(
                                        item -> item.text("place"),
                                        item -> new Filling(Shapes.readType(item), item.text("value"))))));
    }
}
