package org.crossdock.spi;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.crossdock.spi.schema.Counter;
import org.crossdock.spi.schema.Field;
import org.crossdock.spi.schema.SchemaObject;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.schema.TableSummary;

/** What a database holds. */
public interface Catalog {
    /** The MySQL databases or PostgreSQL schemas, without the server's own and Crossdock's. */
    List<String> namespaces();

    List<TableSummary> tables(String namespace);

    /** The table whose online change of schema a table of this name would serve, such as gh-ost's copy of it. */
    default Optional<TableName> servedBy(TableName helper) {
        return Optional.empty();
    }

    /** Describes those of the tables that exist, each once, with the value types in which they are read for the given engine. */
    List<Table> describe(Collection<TableName> names, String forEngine);

    /** Names the views, routines and triggers of a namespace, such as "view shop.totals", which another engine cannot take. */
    List<String> otherObjects(String namespace);

    /**
     * What these namespaces hold besides the descriptions of their tables, for a server of the same engine. What that needs
     * from other namespaces is among it, and more may be.
     */
    List<SchemaObject> objects(Collection<String> namespaces);

    /** The next value of each of these objects of the kind SEQUENCE. */
    List<Counter> sequenceCounters(Collection<TableName> sequences);

    /** The next value of each sequence or auto-increment column of the tables. */
    List<Counter> counters(Collection<Table> tables);

    /** The described table with a further column for each of these fields of its documents. */
    default Table withFields(Table table, List<Field> fields) {
        throw new Lacking(table.engine())
                .refusal("read a field as a column", "Remove field from the rule.")
                .exception();
    }

    /** Fields that a sample of the table's documents has. */
    default List<Field> proposeFields(TableName table) {
        return List.of();
    }
}
