package org.crossdock.spi.target;

import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.crossdock.spi.schema.Counter;
import org.crossdock.spi.schema.Index;
import org.crossdock.spi.schema.SchemaObject;
import org.crossdock.spi.schema.Table;

/** Changes the target's schema, for one thread at a time. After a kill, each step may be taken again. */
public interface SchemaWriter extends AutoCloseable {
    /** Creates tables with as little as loading them needs. */
    void create(List<Table> tables);

    /** The table's indexes still to build after the load, in groups that can be built at the same time. */
    List<List<Index>> indexGroups(Table table);

    void buildIndexes(Table table, List<Index> group);

    /**
     * Drops plain indexes of a table that exists, as its catalog described them, so that {@link #buildIndexes} can build them again.
     * One that the server needs, or that would not come back exactly as it is, stays in place.
     */
    void dropIndexes(Table table, List<Index> indexes);

    /** Adds what needs every table loaded and indexed, such as foreign keys. */
    void finish(List<Table> tables);

    /**
     * Makes objects in the given order. One that exists is left as it is.
     *
     * @param notes takes what a user should know of an object that was made
     * @return the server's reason for each that it refused
     */
    Map<SchemaObject.Id, String> define(List<SchemaObject> objects, Consumer<String> notes);

    /** Moves counters forward, never back. */
    void advance(List<Counter> counters);

    @Override
    void close();
}
