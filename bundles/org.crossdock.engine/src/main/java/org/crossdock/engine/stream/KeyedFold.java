package org.crossdock.engine.stream;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.crossdock.spi.data.Rows;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Index;
import org.crossdock.spi.target.TableMapping;
import org.crossdock.spi.target.Write;
import org.jspecify.annotations.Nullable;

/** Keeps the last state of each key. */
final class KeyedFold implements Fold {
    private final int[] keyPlaces;
    private final boolean exact;

    /**
     * Whether changed rows are all deleted and then inserted. That lets unique values move between rows, under
     * whatever collation, in any order.
     */
    private final boolean replaces;

    private Map<Key, Net> rows = new HashMap<>();

    private static final class Net {
        private final boolean existed;
        private byte @Nullable [] row;

        Net(boolean existed) {
            this.existed = existed;
        }
    }

    KeyedFold(TableMapping table, boolean exact) {
        this.exact = exact;
        keyPlaces = table.keyPlaces();
        List<Index> uniques = table.target().indexes().stream()
                .filter(index -> index.kind() != Index.Kind.PLAIN)
                .toList();
        replaces = uniques.size() != 1
                || !uniques.get(0).portable()
                || !uniques.get(0)
                        .columns()
                        .equals(table.keys().target().columns().stream()
                                .map(Column::name)
                                .toList());
    }

    @Override
    public void insert(byte[] row) {
        net(keyOf(row), !exact).row = row;
    }

    @Override
    public void delete(byte[] before) {
        net(keyOf(before), true).row = null;
    }

    @Override
    public boolean update(byte[] before, byte[] after) {
        Key from = keyOf(before);
        Key to = keyOf(after);
        boolean moves = !from.equals(to);
        byte[] row = after;
        if (!Rows.isWhole(row)) {
            Net earlier = rows.get(from);
            row = earlier == null || earlier.row == null ? row : Rows.overlay(earlier.row, row);
            if (!Rows.isWhole(row) && (moves || replaces)) {
                return false;
            }
        }
        if (moves) {
            net(from, true).row = null;
        }
        net(to, !moves || !exact).row = row;
        return true;
    }

    private Net net(Key key, boolean existed) {
        return rows.computeIfAbsent(key, absent -> new Net(existed));
    }

    private Key keyOf(byte[] row) {
        return new Key(Rows.project(row, keyPlaces));
    }

    @Override
    public void drain(Consumer<Write> writes) {
        List<byte[]> deleted = new ArrayList<>();
        List<byte[]> inserted = new ArrayList<>();
        List<byte[]> overwritten = new ArrayList<>();
        List<Write> patches = new ArrayList<>();
        // In about the order of the key, so that the target visits each page once.
        rows.entrySet().stream().sorted(Map.Entry.comparingByKey()).forEach(entry -> {
            Net net = entry.getValue();
            if (net.existed && (net.row == null || replaces)) {
                deleted.add(entry.getKey().bytes());
            }
            if (net.row != null && !Rows.isWhole(net.row)) {
                patches.add(new Write.UpdateRow(entry.getKey().bytes(), net.row, false));
            } else if (net.row != null) {
                (net.existed && !replaces ? overwritten : inserted).add(net.row);
            }
        });
        rows = new HashMap<>();
        if (!deleted.isEmpty()) {
            writes.accept(new Write.DeleteKeys(deleted));
        }
        patches.forEach(writes);
        if (!overwritten.isEmpty()) {
            writes.accept(new Write.Upsert(overwritten));
        }
        if (!inserted.isEmpty()) {
            writes.accept(new Write.Insert(inserted));
        }
    }
}
