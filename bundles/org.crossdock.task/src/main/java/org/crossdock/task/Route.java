package org.crossdock.task;

import org.crossdock.spi.schema.TableName;

/** Sends the tables that match to another name, in which a star stands for the table's own namespace or name. */
public record Route(TablePattern from, TablePattern to) {
    public TableName apply(TableName table) {
        return new TableName(Glob.fill(to.namespace(), table.namespace()), Glob.fill(to.name(), table.name()));
    }
}
