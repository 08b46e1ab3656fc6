package org.crossdock.engine.inline;

import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.crossdock.engine.stream.Fold;
import org.crossdock.spi.data.RowFormat;
import org.crossdock.spi.data.RowSink;
import org.crossdock.spi.target.RowWriter;
import org.crossdock.spi.target.TableMapping;
import org.crossdock.spi.target.Write;

/** A writer that keeps hold of what it writes, for the check. It copies nothing, and never waits for the checker. */
final class Recorder implements RowWriter {
    private final RowWriter writer;
    private final CheckQueue queue;
    private Written batch;

    Recorder(RowWriter writer, Stretch stretch, CheckQueue queue) {
        this.writer = writer;
        this.queue = queue;
        batch = new Written(stretch);
    }

    @Override
    public void apply(TableMapping mapping, Write write) {
        if (batch.stretch.isTransactional()) {
            writer.apply(mapping, write);
            keep(mapping, write);
        } else {
            // The checker may read it as soon as it is written.
            keep(mapping, write);
            publish(() -> writer.apply(mapping, write));
        }
    }

    private void keep(TableMapping mapping, Write write) {
        int table = batch.stretch.placeOf(mapping);
        List<byte[]> rows = rowsOf(write);
        if (!batch.stretch.tables().get(table).hasKey()) {
            batch.keylessRows += rows.size();
            return;
        }
        long bytes = Fold.ROW_OVERHEAD * Math.max(1L, rows.size());
        for (byte[] row : rows) {
            bytes += row.length;
        }
        batch.rows += rows.size();
        queue.add(batch, new Written.Step(table, write), bytes);
    }

    private static List<byte[]> rowsOf(Write write) {
        if (write instanceof Write.Insert insert) {
            return insert.rows();
        } else if (write instanceof Write.Upsert upsert) {
            return upsert.rows();
        } else if (write instanceof Write.Patch patch) {
            return patch.rows();
        } else if (write instanceof Write.DeleteKeys delete) {
            return delete.keys();
        } else if (write instanceof Write.DeleteCopies delete) {
            return delete.rows();
        } else if (write instanceof Write.UpdateRow update) {
            return List.of(update.row());
        }
        return write instanceof Write.DeleteCascading delete ? List.of(delete.key()) : List.of();
    }

    @Override
    public void commit(Map<String, String> state) {
        publish(() -> writer.commit(state));
    }

    private void publish(Runnable commit) {
        Written whole = batch;
        batch = new Written(whole.stretch);
        queue.commit(whole, commit);
    }

    @Override
    public void markAs(String origin) {
        writer.markAs(origin);
    }

    @Override
    public void load(TableMapping table, RowFormat format, Consumer<RowSink> reader) {
        throw new UnsupportedOperationException("A stream loads nothing.");
    }

    @Override
    public long count(TableMapping table) {
        return writer.count(table);
    }

    @Override
    public void close() {
        queue.forget(batch);
        writer.close();
    }
}
