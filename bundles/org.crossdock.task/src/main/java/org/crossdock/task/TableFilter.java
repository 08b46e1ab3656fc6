package org.crossdock.task;

import java.util.List;
import java.util.Optional;
import org.crossdock.spi.schema.TableName;

/** Selects the tables that match an include, one of the within patterns if there are any, and no exclude. */
public record TableFilter(List<TablePattern> include, List<TablePattern> within, List<TablePattern> exclude) {
    public static final TableFilter NONE = new TableFilter(List.of(), List.of());

    public TableFilter(List<TablePattern> include, List<TablePattern> exclude) {
        this(include, List.of(), exclude);
    }

    public TableFilter {
        within = Patterns.of(within);
        include = Patterns.of(include);
        exclude = Patterns.of(exclude);
    }

    public boolean selects(TableName table) {
        return includedBy(table).isPresent() && excludedBy(table).isEmpty();
    }

    public Optional<TablePattern> includedBy(TableName table) {
        return Patterns.of(include)
                .match(table)
                .filter(any ->
                        within.isEmpty() || Patterns.of(within).match(table).isPresent());
    }

    public Optional<TablePattern> excludedBy(TableName table) {
        return Patterns.of(exclude).match(table);
    }

    public boolean reaches(String namespace) {
        return include.stream().anyMatch(pattern -> pattern.matchesNamespace(namespace))
                && (within.isEmpty() || within.stream().anyMatch(pattern -> pattern.matchesNamespace(namespace)));
    }
}
