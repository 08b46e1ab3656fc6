package org.crossdock.connector.mongo;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.crossdock.spi.target.Lease;
import org.crossdock.spi.target.RowWriter;
import org.crossdock.spi.target.SchemaEditor;
import org.crossdock.spi.target.SchemaWriter;
import org.crossdock.spi.target.TableDesigner;
import org.crossdock.spi.target.Target;

/** A MongoDB deployment that is written. */
final class MongoTarget extends MongoServer implements Target {
    private final Map<String, MongoState> states = new ConcurrentHashMap<>();

    MongoTarget(Link link) {
        super(link);
    }

    @Override
    public TableDesigner designer() {
        return new MongoDesigner(link);
    }

    @Override
    public MongoState state(String task) {
        return states.computeIfAbsent(task, name -> new MongoState(link, name));
    }

    @Override
    public SchemaWriter openSchemaWriter() {
        return new MongoSchemaWriter(link);
    }

    @Override
    public SchemaEditor openSchemaEditor() {
        return new MongoSchemaEditor(link);
    }

    @Override
    public RowWriter openRowWriter(Lease lease) {
        return new MongoRowWriter(link, state(lease.task()), lease);
    }

    @Override
    public void close() {
        states.values().forEach(MongoState::unlock);
        super.close();
    }
}
