package org.crossdock.engine.inline;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.crossdock.engine.connect.Servers;
import org.crossdock.engine.track.Halt;
import org.crossdock.engine.verify.ReadBack;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.source.SnapshotReader;
import org.crossdock.spi.source.Source;
import org.crossdock.task.Task;
import org.jspecify.annotations.Nullable;

/** The checker's own connections to the target, which are made when they are first needed and again after a failure. */
final class Mirror {
    private static final int MOST_KEYS_FOR_ONE_READER = 4000;

    private final Task task;
    private final String sourceEngine;
    private final Supplier<Servers> connecting;
    private final Map<CheckedTable, Known> known = new WeakHashMap<>();
    private volatile @Nullable Servers servers;
    private @Nullable Source source;
    private @Nullable SnapshotReader reader;
    private @Nullable SnapshotReader second;

    private record Known(List<Column> columns, Optional<ReadBack> readBack) {}

    Mirror(Task task, String sourceEngine, Supplier<Servers> connecting) {
        this.sourceEngine = sourceEngine;
        this.task = task;
        this.connecting = connecting;
    }

    SnapshotReader reader() {
        if (reader == null) {
            Servers opened = connecting.get();
            servers = opened;
            source = opened.source(task, task.target());
            reader = source.openLiveReader();
        }
        return reader;
    }

    /** The row under each key, or null. Several writers wrote a large batch, and one reader would fall behind them. */
    List<byte @Nullable []> read(ReadBack by, List<byte[]> keys) {
        SnapshotReader first = reader();
        if (keys.size() <= MOST_KEYS_FOR_ONE_READER) {
            return by.read(first, keys);
        }
        SnapshotReader other = second == null ? requireNonNull(source).openLiveReader() : second;
        second = other;
        int half = keys.size() / 2;
        List<byte @Nullable []> later = new ArrayList<>();
        Halt helper = new Halt();
        CompletableFuture<Void> reading = helper.start(
                "check-reader", () -> later.addAll(by.another().read(other, keys.subList(half, keys.size()))));
        List<byte @Nullable []> rows = new ArrayList<>(by.read(first, keys.subList(0, half)));
        reading.join();
        helper.rethrow();
        rows.addAll(later);
        return rows;
    }

    /** Looks those that are new up in the catalog. */
    void describe(Collection<CheckedTable> tables) {
        refresh(tables.stream().filter(table -> !known.containsKey(table)).toList());
    }

    /** Looks them up, all at once. Returns those whose columns are not as they were at the last look. */
    List<CheckedTable> refresh(List<CheckedTable> tables) {
        if (tables.isEmpty()) {
            return tables;
        }
        reader();
        Map<TableName, Table> found = Table.byName(requireNonNull(source)
                .catalog()
                .describe(tables.stream().map(CheckedTable::target).distinct().toList(), sourceEngine));
        List<CheckedTable> altered = new ArrayList<>();
        for (CheckedTable table : tables) {
            Optional<Table> now = Optional.ofNullable(found.get(table.target()));
            List<Column> columns = now.map(Table::columns).orElse(List.of());
            Known before = known.get(table);
            if (before == null || !before.columns().equals(columns)) {
                known.put(table, new Known(columns, now.flatMap(table::readBack)));
                altered.add(table);
            }
        }
        return altered;
    }

    /** For a table that is described. Empty if it cannot be read by its key. */
    Optional<ReadBack> readBack(CheckedTable table) {
        return requireNonNull(known.get(table)).readBack();
    }

    /** Any thread may call it, and a read in flight then fails. */
    void cut() {
        Optional.ofNullable(servers).ifPresent(Servers::close);
    }

    void reset() {
        cut();
        reader = null;
        second = null;
    }
}
