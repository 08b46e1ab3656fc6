package org.crossdock.engine.plan;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.crossdock.spi.data.Rows;
import org.crossdock.spi.source.Change;

/** Names the rows that changes touch, by their mapped keys. */
public final class ChangedKeys {
    private final Cascades cascades;
    private final List<int[]> keyPlaces;
    private final List<TablePlan> tables;

    public ChangedKeys(List<TablePlan> tables) {
        this.tables = tables;
        cascades = new Cascades(tables);
        keyPlaces = tables.stream()
                .map(table -> table.whole().places(table.whole().key()))
                .toList();
    }

    /** @param unnamed takes each table in which the change may have touched rows that cannot be named */
    public void of(int table, Change change, Consumer<byte[]> keys, Consumer<Integer> unnamed) {
        if (cascades.reachesChildren(table, change)) {
            Set<Integer> descendants = new HashSet<>();
            cascades.addDescendants(table, descendants);
            descendants.forEach(unnamed);
        }
        int[] places = keyPlaces.get(table);
        Consumer<byte[]> keyOf =
                row -> tables.get(table).values().key(Rows.project(row, places)).ifPresent(keys);
        if (places.length == 0 || change instanceof Change.Truncate) {
            unnamed.accept(table);
        } else if (change instanceof Change.Insert insert) {
            keyOf.accept(insert.row());
        } else if (change instanceof Change.Update update) {
            keyOf.accept(update.before());
            keyOf.accept(Rows.overlay(update.before(), update.after()));
        } else if (change instanceof Change.Delete delete) {
            keyOf.accept(delete.before());
        }
    }
}
