package org.crossdock.task;

import java.util.List;
import java.util.Optional;
import org.crossdock.spi.schema.TableName;

/** A migration, as its file states it. */
public record Task(String name, Mode mode, List<SourceSpec> sources, ServerSpec target, TableFilter tables, List<Route> routes, CopyOptions copy) {
    /** Where a table goes: by the first route that matches, or else under its own name. */
    public TableName route(TableName table) {
        return routeFor(table).map(route -> route.apply(table)).orElse(table);
    }

    public Optional<Route> routeFor(TableName table) {
        return routes.stream().filter(route -> route.from().matches(table)).findFirst();
    }
}
