package org.crossdock.task;

import java.util.List;
import org.crossdock.spi.schema.TableName;

/** Selects the tables that match an include and no exclude. */
public record TableFilter(List<TablePattern> include, List<TablePattern> exclude) {
    public boolean selects(TableName table) {
        return include.stream().anyMatch(pattern -> pattern.matches(table))
                && exclude.stream().noneMatch(pattern -> pattern.matches(table));
    }

    public boolean reaches(String namespace) {
        return include.stream().anyMatch(pattern -> pattern.matchesNamespace(namespace));
    }
}
