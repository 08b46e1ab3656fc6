package org.crossdock.engine.stream;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.crossdock.spi.data.Rows;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Index;
import org.crossdock.spi.schema.ValueType;
import org.crossdock.spi.target.TableMapping;
import org.crossdock.spi.target.Write;
import org.jspecify.annotations.Nullable;

/** Keeps the last state of each key. */
final class KeyedFold implements Fold {
    /** Keys of these kinds are the same to a server only if their bytes are. */
    private static final Set<ValueType.Kind> LITERAL = Set.of(
            ValueType.Kind.INTEGER,
            ValueType.Kind.UUID,
            ValueType.Kind.DATE,
            ValueType.Kind.DATETIME,
            ValueType.Kind.INSTANT);

    private static final int SAMPLE = 1000;

    private final Rules rules;
    private Map<Key, Net> rows = new HashMap<>();

    /** The same in the order of their coming, which is also their order in memory, and so far quicker to go through. */
    private List<Net> nets = new ArrayList<>();

    private long bytes;
    private boolean partial;

    /**
     * How a table's changes are folded.
     *
     * @param replaces whether changed rows are all deleted and then inserted. That lets unique values move between
     *     rows, under whatever collation, in any order
     * @param independent whether rows with different keys can never collide
     * @param sorts whether the bytes of keys say something of their order. Other rows stay in the order of their coming
     */
    record Rules(int[] keyPlaces, boolean exact, boolean replaces, boolean independent, boolean sorts) {
        static Rules of(TableMapping table, boolean exact) {
            List<Index> uniques = table.target().indexes().stream()
                    .filter(index -> index.kind() != Index.Kind.PLAIN)
                    .toList();
            boolean replaces = uniques.size() != 1
                    || !uniques.get(0).portable()
                    || !uniques.get(0)
                            .columns()
                            .equals(table.keys().target().columns().stream()
                                    .map(Column::name)
                                    .toList());
            boolean literal = table.source().keyColumns().stream()
                    .allMatch(column -> LITERAL.contains(column.type().kind()));
            boolean sorts = table.source().keyColumns().stream()
                    .noneMatch(column -> column.type().equals(ValueType.DOCUMENT));
            return new Rules(table.keyPlaces(), exact, replaces, literal && !replaces, sorts);
        }
    }

    private static final class Net {
        private final Key key;
        private final boolean existed;
        private byte @Nullable [] row;

        Net(Key key, boolean existed) {
            this.key = key;
            this.existed = existed;
        }
    }

    KeyedFold(Rules rules) {
        this.rules = rules;
    }

    @Override
    public Fold fresh() {
        return new KeyedFold(rules);
    }

    @Override
    public void insert(byte[] row) {
        put(keyOf(row), !rules.exact(), row);
    }

    @Override
    public void delete(byte[] before) {
        put(keyOf(before), true, null);
    }

    @Override
    public boolean update(byte[] before, byte[] after) {
        Key from = keyOf(before);
        Key to = before == after ? from : keyOf(after);
        boolean moves = !from.equals(to);
        byte[] row = after;
        if (!Rows.isWhole(row)) {
            partial = true;
            Net earlier = rows.get(from);
            row = earlier == null || earlier.row == null ? row : Rows.overlay(earlier.row, row);
            if (!Rows.isWhole(row) && (moves || rules.replaces())) {
                return false;
            }
        }
        if (moves) {
            put(from, true, null);
        }
        put(to, !moves || !rules.exact(), row);
        return true;
    }

    private void put(Key key, boolean existed, byte @Nullable [] row) {
        Net net = rows.get(key);
        if (net == null) {
            net = new Net(key, existed);
            rows.put(key, net);
            nets.add(net);
            bytes += key.bytes().length + ROW_OVERHEAD;
        }
        bytes += (row == null ? 0 : row.length) - (net.row == null ? 0 : net.row.length);
        net.row = row;
    }

    private Key keyOf(byte[] row) {
        return new Key(Rows.project(row, rules.keyPlaces()));
    }

    @Override
    public int size() {
        return rows.size();
    }

    @Override
    public long bytes() {
        return bytes;
    }

    /**
     * Keys that cut the rows into about equal parts, which may be written in any order. There are none if a row took
     * values from another's, since the same changes folded in other batches would then tie the parts together.
     */
    List<Key> cuts(int parts) {
        if (!rules.independent() || partial) {
            return List.of();
        }
        List<Key> sample = rows.keySet().stream().limit(SAMPLE).sorted().toList();
        return IntStream.range(1, parts)
                .mapToObj(part -> sample.get(part * sample.size() / parts))
                .toList();
    }

    @Override
    public void drain(Consumer<Write> writes) {
        write(key -> true, writes);
        rows = new HashMap<>();
        nets = new ArrayList<>();
    }

    /** Gives the writes for some of the keys. Several threads may call it at once. */
    void write(Predicate<Key> wanted, Consumer<Write> writes) {
        List<Net> chosen = new ArrayList<>();
        for (Net net : nets) {
            if (wanted.test(net.key)) {
                chosen.add(net);
            }
        }
        if (rules.sorts()) {
            // So that the target visits each page once.
            chosen.sort((one, other) -> one.key.compareTo(other.key));
        }
        List<byte[]> deleted = new ArrayList<>();
        List<byte[]> patched = new ArrayList<>();
        List<byte[]> overwritten = new ArrayList<>();
        List<byte[]> inserted = new ArrayList<>();
        for (Net net : chosen) {
            if (net.existed && (net.row == null || rules.replaces())) {
                deleted.add(net.key.bytes());
            }
            if (net.row != null) {
                (partial && !Rows.isWhole(net.row)
                                ? patched
                                : net.existed && !rules.replaces() ? overwritten : inserted)
                        .add(net.row);
            }
        }
        give(deleted, Write.DeleteKeys::new, writes);
        give(patched, Write.Patch::new, writes);
        give(overwritten, Write.Upsert::new, writes);
        give(inserted, Write.Insert::new, writes);
    }

    private static void give(List<byte[]> rows, Function<List<byte[]>, Write> write, Consumer<Write> writes) {
        if (!rows.isEmpty()) {
            writes.accept(write.apply(rows));
        }
    }
}
