package org.crossdock.spi;

import java.util.Collection;
import java.util.List;
import org.crossdock.spi.schema.Counter;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.schema.TableSummary;

/** What a database holds. */
public interface Catalog {
    /** The MySQL databases or PostgreSQL schemas, without the server's own and Crossdock's. */
    List<String> namespaces();

    List<TableSummary> tables(String namespace);

    /** Describes those of the tables that exist, with the value types in which they are read for the given engine. */
    List<Table> describe(Collection<TableName> names, String forEngine);

    /** Names the views, routines and triggers of a namespace, such as "view shop.totals". */
    List<String> otherObjects(String namespace);

    /** The next value of each sequence or auto-increment column of the tables. */
    List<Counter> counters(Collection<Table> tables);
}
