package org.crossdock.engine.plan;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.crossdock.spi.data.Command;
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
        int[] places = keyPlaces.get(table);
        rowsOf(
                table,
                change,
                row -> {
                    if (places.length == 0) {
                        unnamed.accept(table);
                    } else {
                        tables.get(table)
                                .values()
                                .key(Rows.project(row, places))
                                .ifPresent(keys);
                    }
                },
                unnamed);
    }

    /** Likewise, but gives the rows as they were logged, before and after. That names them in a table with no key too. */
    public void rowsOf(int table, Change change, Consumer<byte[]> rows, Consumer<Integer> unnamed) {
        if (cascades.reachesChildren(table, change)) {
            below(table).forEach(unnamed);
        }
        if (change instanceof Change.Insert insert) {
            rows.accept(insert.row());
        } else if (change instanceof Change.Update update) {
            rows.accept(update.before());
            rows.accept(Rows.overlay(update.before(), update.after()));
        } else if (change instanceof Change.Delete delete) {
            rows.accept(delete.before());
        } else if (change instanceof Change.Replay replay && replay.command().effect() != Command.Effect.REPLACES_ALL) {
            replay.command().rows().forEach(rows);
        } else {
            unnamed.accept(table);
        }
    }

    /** The tables that a cascade from this one can reach. */
    public Set<Integer> below(int table) {
        Set<Integer> descendants = new HashSet<>();
        cascades.addDescendants(table, descendants);
        return descendants;
    }
}
