package org.crossdock.spi;

import java.util.List;
import java.util.Optional;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.jspecify.annotations.Nullable;

/** A read-only look at a server, for one thread at a time. */
public interface Browser extends Server {
    /** The name under which {@link Catalog#describe} gives this server's own view of its tables. */
    String engine();

    ServerReport report();

    /** The statements that would create the table. */
    String definition(TableName table);

    /** Rows as text for display, a long value cut short. A null stands for NULL. */
    List<List<@Nullable String>> page(Table table, Optional<Order> order, long offset, int limit);

    record Order(String column, boolean descending) {}
}
