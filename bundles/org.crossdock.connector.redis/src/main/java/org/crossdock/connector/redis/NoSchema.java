package org.crossdock.connector.redis;

import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.crossdock.spi.schema.Counter;
import org.crossdock.spi.schema.Index;
import org.crossdock.spi.schema.SchemaObject;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.target.SchemaWriter;

/** Every database is there from the start, and has nothing but its keys. */
final class NoSchema implements SchemaWriter {
    @Override
    public void create(List<Table> tables) {}

    @Override
    public List<List<Index>> indexGroups(Table table) {
        return List.of();
    }

    @Override
    public void buildIndexes(Table table, List<Index> group) {}

    @Override
    public void dropIndexes(Table table, List<Index> indexes) {}

    @Override
    public void finish(List<Table> tables) {}

    @Override
    public Map<SchemaObject.Id, String> define(List<SchemaObject> objects, Consumer<String> notes) {
        return Map.of();
    }

    @Override
    public void advance(List<Counter> counters) {}

    @Override
    public void close() {}
}
