package org.crossdock.task;

import java.util.List;
import java.util.Optional;
import org.crossdock.spi.schema.TableName;

/** Selects the tables that match an include and no exclude. */
public record TableFilter(List<TablePattern> include, List<TablePattern> exclude) {
    public TableFilter {
        include = Patterns.of(include);
        exclude = Patterns.of(exclude);
    }

    public boolean selects(TableName table) {
        return includedBy(table).isPresent() && excludedBy(table).isEmpty();
    }

    public Optional<TablePattern> includedBy(TableName table) {
        return Patterns.of(include).match(table);
    }

    public Optional<TablePattern> excludedBy(TableName table) {
        return Patterns.of(exclude).match(table);
    }

    public boolean reaches(String namespace) {
        return include.stream().anyMatch(pattern -> pattern.matchesNamespace(namespace));
    }
}
