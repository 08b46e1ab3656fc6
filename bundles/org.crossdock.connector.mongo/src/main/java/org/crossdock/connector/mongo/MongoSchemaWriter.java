package org.crossdock.connector.mongo;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.schema.Counter;
import org.crossdock.spi.schema.Index;
import org.crossdock.spi.schema.SchemaObject;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.target.SchemaWriter;

/** Creates collections and views, and builds indexes after the load. */
record MongoSchemaWriter(Link link) implements SchemaWriter {
    /** As many as a server runs at once unless it is told otherwise. */
    private static final int BUILDS = 3;

    @Override
    public void create(List<Table> tables) {
        tables.forEach(
                table -> Errors.unless(Errors.NAMESPACE_EXISTS, () -> Commands.run(link, Commands.create(table))));
    }

    /** A build is one pass over the documents on one core. */
    @Override
    public List<List<Index>> indexGroups(Table table) {
        List<Index> indexes = table.indexes().stream()
                .filter(index -> index.kind() != Index.Kind.PRIMARY)
                .toList();
        return List.copyOf(indexes.stream()
                .collect(Collectors.groupingBy(index -> indexes.indexOf(index) % BUILDS))
                .values());
    }

    @Override
    public void buildIndexes(Table table, List<Index> group) {
        Commands.run(
                link,
                Commands.createIndexes(
                        table,
                        group.stream()
                                .map(index -> Json.parse(index.definition()))
                                .toList()));
    }

    @Override
    public void dropIndexes(Table table, List<Index> indexes) {
        indexes.forEach(index -> Errors.unless(
                Errors.NO_INDEX, () -> Commands.run(link, Commands.dropIndex(table.name(), index.name()))));
    }

    @Override
    public void finish(List<Table> tables) {}

    @Override
    public Map<SchemaObject.Id, String> define(List<SchemaObject> objects, Consumer<String> notes) {
        Map<SchemaObject.Id, String> refusals = new HashMap<>();
        for (SchemaObject view : objects) {
            try {
                view.statements()
                        .forEach(statement -> Errors.unless(
                                Errors.NAMESPACE_EXISTS,
                                () -> link.write(view.id().name().namespace(), Json.parse(statement))));
            } catch (CrossdockException failure) {
                if (failure.problems().get(0).retriable()) {
                    throw failure;
                }
                refusals.put(view.id(), failure.problems().get(0).cause());
            }
        }
        return refusals;
    }

    @Override
    public void advance(List<Counter> counters) {}

    @Override
    public void close() {}
}
