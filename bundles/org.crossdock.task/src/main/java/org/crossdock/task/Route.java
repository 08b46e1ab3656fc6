package org.crossdock.task;

import org.crossdock.spi.schema.TableName;

/**
 * Sends the tables that match to another name, in which a star stands for the table's own namespace or name.
 *
 * @param first whether it decides before all routes that are not so marked, and before later ones that are
 */
public record Route(TablePattern from, TablePattern to, boolean first) {
    public Route(TablePattern from, TablePattern to) {
        this(from, to, false);
    }

    public TableName apply(TableName table) {
        return new TableName(Glob.fill(to.namespace(), table.namespace()), Glob.fill(to.name(), table.name()));
    }

    boolean takesNamespaces() {
        return from.name().equals("*");
    }

    @Override
    public String toString() {
        return from + " → " + to;
    }
}
