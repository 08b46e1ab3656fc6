package org.crossdock.engine.verify;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.crossdock.engine.plan.Drift;
import org.crossdock.engine.plan.TablePlan;
import org.crossdock.engine.state.TableState;
import org.crossdock.spi.data.RowFormat;
import org.crossdock.spi.data.RowSink;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Index;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.schema.TableSummary;
import org.crossdock.spi.schema.ValueType.Kind;
import org.crossdock.spi.source.Chunk;
import org.crossdock.spi.source.Scan;
import org.crossdock.spi.source.SnapshotReader;

/**
 * A source table and its target, ready to be compared.
 *
 * @param received the target table as it is read, with the columns that receive values in the order of the source's
 * @param own for a shard, the condition for its rows in the target
 * @param schema how the target table departs from its design
 * @param mayHoldOthersRows whether no row may be deleted for lack of a twin in the source
 */
record Pair(
        TableState state,
        TableSummary size,
        TablePlan plan,
        Table received,
        Optional<String> own,
        List<String> schema,
        boolean mayHoldOthersRows) {
    TableName name() {
        return state.name();
    }

    Scan scan(Side side) {
        return side == Side.SOURCE ? plan.lastingScan() : new Scan(received, own, Optional.empty());
    }

    Table table(Side side) {
        return side == Side.SOURCE ? plan.mapping().source() : received;
    }

    /** Gives rows as {@link #table} has them. */
    void read(Side side, SnapshotReader reader, Chunk chunk, RowSink sink) {
        reader.read(
                scan(side),
                chunk,
                RowFormat.VALUES,
                side == Side.SOURCE ? plan.values().into(sink) : sink);
    }

    void lookUp(Side side, SnapshotReader reader, List<byte[]> keys, RowSink sink) {
        if (side == Side.SOURCE) {
            plan.lookUp(reader, scan(side), keys, sink);
        } else {
            reader.lookUp(new Scan(keyed(side), own, Optional.empty()), keys, sink);
        }
    }

    Digester digester(Side side) {
        return new Digester(
                table(side),
                table(side == Side.SOURCE ? Side.TARGET : Side.SOURCE),
                plan.mapping().keyPlaces());
    }

    /** Whether the task was told to add to the rows that the target table had, or has a filter that may have left the row so. */
    boolean expects(Mismatch mismatch) {
        Drift drift = plan.filter().drift().soFar(state);
        return switch (mismatch.kind()) {
            case MISSING -> drift.missing();
            case EXTRA -> drift.extra() || state.owner() == TableState.Owner.SHARED;
            case DIFFERENT -> drift.different();
        };
    }

    /** The side's table under the source's key, or with none if that does not tell its rows apart. */
    Table keyed(Side side) {
        if (side == Side.SOURCE) {
            return table(side);
        }
        List<Column> columns = received.stored();
        List<Index.Part> key = Arrays.stream(plan.mapping().keyPlaces())
                .mapToObj(place -> new Index.Part(columns.get(place).name(), false))
                .toList();
        Index wanted = new Index("", Index.Kind.PRIMARY, key, true, "");
        boolean unique = received.indexes().stream()
                .anyMatch(index -> index.kind() != Index.Kind.PLAIN
                        && index.portable()
                        && Set.copyOf(index.columns()).equals(Set.copyOf(wanted.columns())));
        return received.withIndexes(unique ? List.of(wanted) : List.of());
    }

    /** Whether a key that was read on this side can be looked up on both. */
    boolean findsByKey(Side origin) {
        List<Column> from = keyed(Side.SOURCE).keyColumns();
        List<Column> to = keyed(Side.TARGET).keyColumns();
        return !to.isEmpty()
                && IntStream.range(0, to.size())
                        .allMatch(i -> origin == Side.SOURCE
                                ? Form.layout(from.get(i).type())
                                        == Form.layout(to.get(i).type())
                                : takesAll(from.get(i), to.get(i)));
    }

    /** A server may refuse even to look for a value that its column cannot hold. */
    private boolean takesAll(Column source, Column target) {
        return table(Side.SOURCE).engine().equals(received.engine())
                ? source.type().equals(target.type()) && source.declaration().equals(target.declaration())
                : source.type().equals(target.type()) && source.type().kind() == Kind.INTEGER
                        || source.type().kind() == Kind.TEXT && target.type().kind() == Kind.TEXT;
    }

    /** Whether equal fingerprints of the two servers mean equal rows. */
    boolean isDeclaredAlike() {
        Function<Side, List<String>> declarations =
                side -> table(side).stored().stream().map(Column::declaration).toList();
        return plan.values().isIdentity()
                && table(Side.SOURCE).engine().equals(received.engine())
                && declarations.apply(Side.SOURCE).equals(declarations.apply(Side.TARGET));
    }

    /** For tables that are declared alike: whether the source's ranges of the key cut the target just so, whatever its collations. */
    boolean sharesRanges() {
        List<Column> key = table(Side.SOURCE).keyColumns();
        return !key.isEmpty()
                && plan.scan().column().isEmpty()
                && key.stream().allMatch(column -> Form.layout(column.type()) != Kind.TEXT)
                && Arrays.equals(plan.mapping().keyPlaces(), received.places(received.key()))
                && Stream.of(Side.values())
                        .flatMap(side -> table(side).keyIndex().orElseThrow().parts().stream())
                        .noneMatch(Index.Part::descending);
    }

    /** Differs once keys that were noted earlier no longer fit. */
    String keyLayout() {
        return Stream.of(Side.values())
                .flatMap(side -> keyed(side).keyColumns().stream())
                .map(column -> column.name() + " " + column.declaration())
                .collect(joining(", "));
    }
}
