package org.crossdock.engine.inline;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.function.Supplier;
import org.crossdock.engine.connect.Servers;
import org.crossdock.engine.verify.ReadBack;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.source.SnapshotReader;
import org.crossdock.spi.source.Source;
import org.crossdock.task.Task;
import org.jspecify.annotations.Nullable;

/** The checker's own connections to the target, which are made when they are first needed and again after a failure. */
final class Mirror {
    private final Task task;
    private final String sourceEngine;
    private final Supplier<Servers> connecting;
    private final Map<CheckedTable, Optional<ReadBack>> readBacks = new WeakHashMap<>();
    private volatile @Nullable Servers servers;
    private @Nullable Source source;
    private @Nullable SnapshotReader reader;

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

    /** Looks up those that are new in the catalog, all at once. */
    void describe(Collection<CheckedTable> tables) {
        List<CheckedTable> unknown =
                tables.stream().filter(table -> !readBacks.containsKey(table)).toList();
        if (!unknown.isEmpty()) {
            reader();
            Map<TableName, Table> found = Table.byName(requireNonNull(source)
                    .catalog()
                    .describe(
                            unknown.stream()
                                    .map(CheckedTable::target)
                                    .distinct()
                                    .toList(),
                            sourceEngine));
            unknown.forEach(table -> readBacks.put(
                    table, Optional.ofNullable(found.get(table.target())).flatMap(table::readBack)));
        }
    }

    /** For a table that is described. Empty if it cannot be read by its key. */
    Optional<ReadBack> readBack(CheckedTable table) {
        return requireNonNull(readBacks.get(table));
    }

    /** Any thread may call it, and a read in flight then fails. */
    void cut() {
        Optional.ofNullable(servers).ifPresent(Servers::close);
    }

    void reset() {
        cut();
        reader = null;
    }
}
