package org.crossdock.engine.copy;

import org.crossdock.engine.lane.Lane;
import org.crossdock.spi.source.Snapshot;
import org.crossdock.spi.source.SnapshotReader;
import org.crossdock.spi.target.RowWriter;
import org.crossdock.spi.target.SchemaWriter;
import org.jspecify.annotations.Nullable;

/** One thread's connections to the target, each opened when first needed. */
final class Worker implements AutoCloseable {
    private final Lane lane;
    private final int number;
    private @Nullable RowWriter rows;
    private @Nullable SchemaWriter schema;

    Worker(Lane lane, int number) {
        this.lane = lane;
        this.number = number;
    }

    SnapshotReader reader(Snapshot snapshot) {
        return snapshot.readers().get(number);
    }

    RowWriter rows() {
        if (rows == null) {
            rows = lane.openRowWriter();
        }
        return rows;
    }

    SchemaWriter schema() {
        if (schema == null) {
            schema = lane.target().openSchemaWriter();
        }
        return schema;
    }

    @Override
    public void close() {
        if (rows != null) {
            rows.close();
        }
        if (schema != null) {
            schema.close();
        }
    }
}
