package org.crossdock.engine.stream;

import java.util.Map;
import org.crossdock.engine.lane.Lane;
import org.crossdock.spi.source.Change;
import org.crossdock.spi.target.RowWriter;

/** Applies changes that were kept aside to a lane's tables, in any number of transactions and with no checkpoint. */
public final class Replay implements AutoCloseable {
    private static final int BATCH_BYTES = 8 << 20;

    private final Lane lane;
    private final RowWriter writer;
    private Batch batch;

    public Replay(Lane lane) {
        this.lane = lane;
        writer = lane.openRowWriter();
        batch = new Batch(lane);
    }

    public void add(Change change, int table) {
        if (change instanceof Change.Truncate) {
            // Nothing is counted here, so a verification would not know of one that was left out.
            batch.addUnfiltered(table, change);
        } else {
            batch.add(table, change);
        }
        if (batch.bytes() >= BATCH_BYTES) {
            lane.halt().check();
            commit();
        }
    }

    public void commit() {
        batch.write(writer);
        writer.commit(Map.of());
        batch = batch.next();
    }

    @Override
    public void close() {
        writer.close();
    }
}
