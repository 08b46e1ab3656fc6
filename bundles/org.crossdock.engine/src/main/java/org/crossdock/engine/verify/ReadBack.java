package org.crossdock.engine.verify;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.crossdock.engine.Verification.RowDifference;
import org.crossdock.engine.plan.TablePlan;
import org.crossdock.engine.state.TableState;
import org.crossdock.engine.stream.Key;
import org.crossdock.spi.data.Cursor;
import org.crossdock.spi.data.Rows;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.source.SnapshotReader;
import org.jspecify.annotations.Nullable;

/** Reads a target table by key, and compares it with rows that were written to it. For one thread. */
public final class ReadBack {
    private final Pair pair;
    private final Table target;
    private final int[] keyPlaces;
    private final Digester written;
    private final Digester found;

    private ReadBack(Pair pair) {
        this.pair = pair;
        target = pair.keyed(Side.TARGET);
        keyPlaces = pair.plan().mapping().keyPlaces();
        written = pair.digester(Side.SOURCE);
        found = pair.digester(Side.TARGET);
    }

    /**
     * Empty if the target has no unique index that takes the keys as they are written.
     *
     * @param mirrored the target table, as the catalog of a source describes it
     */
    public static Optional<ReadBack> of(TableState state, TablePlan plan, Table mirrored) {
        Table planned = Pairing.received(plan, mirrored, mirrored);
        // Someone may have given a column another type since the plan was made.
        Table received = planned.withColumns(planned.columns().stream()
                .map(column -> mirrored.column(column.name())
                        .filter(now -> !now.declaration().equals(column.declaration()))
                        .orElse(column))
                .toList());
        return Optional.of(new Pair(state, plan.size(), plan, received, Optional.empty(), List.of(), false))
                .filter(pair -> pair.findsByKey(Side.SOURCE))
                .map(ReadBack::new);
    }

    /** The same, for another thread. */
    public ReadBack another() {
        return new ReadBack(pair);
    }

    /** The row under each key, or null. */
    public List<byte @Nullable []> read(SnapshotReader reader, List<byte[]> keys) {
        Map<Key, byte[]> rows = new HashMap<>(2 * keys.size());
        int width = target.stored().size();
        reader.lookUp(target, keys, (batch, count) -> {
            for (int start = 0; start < batch.length(); ) {
                byte[] row = Rows.rowAt(batch.array(), start, width);
                rows.put(new Key(found.comparableKey(Rows.project(row, keyPlaces))), row);
                start += row.length;
            }
        });
        // A collation may have found other spellings too, which are other rows.
        List<byte @Nullable []> inOrder = new ArrayList<>(keys.size());
        keys.forEach(key -> inOrder.add(rows.get(new Key(written.comparableKey(key)))));
        return inOrder;
    }

    /** Null stands for no row. The values that the written row leaves out do not count. */
    public boolean isSame(byte @Nullable [] writtenRow, byte @Nullable [] foundRow) {
        if (writtenRow == null || foundRow == null) {
            return writtenRow == foundRow;
        }
        if (Arrays.equals(writtenRow, foundRow)) {
            return true;
        }
        Cursor one = new Cursor(writtenRow);
        Cursor other = new Cursor(foundRow);
        for (int place = 0; one.hasNext(); place++) {
            other.next();
            if (!one.next().isAbsent()
                    && !Arrays.equals(written.comparable(place, one), found.comparable(place, other))) {
                return false;
            }
        }
        return true;
    }

    public RowDifference describe(byte @Nullable [] writtenRow, byte @Nullable [] foundRow) {
        return new Samples(pair).describe(new Mismatch(writtenRow, foundRow, 1));
    }
}
