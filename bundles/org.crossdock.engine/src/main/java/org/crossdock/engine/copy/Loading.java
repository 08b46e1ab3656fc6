package org.crossdock.engine.copy;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.crossdock.engine.plan.TablePlan;
import org.crossdock.spi.data.RowFormat;
import org.crossdock.spi.data.RowSink;
import org.crossdock.spi.source.Chunk;
import org.crossdock.spi.source.SnapshotReader;
import org.crossdock.spi.target.Claim;
import org.crossdock.spi.target.RowWriter;
import org.crossdock.spi.target.TableDesigner;
import org.crossdock.task.CopyOptions;

/** How a table's chunks get into the target. */
record Loading(TablePlan table, CopyOptions options, TableDesigner designer) {
    /** Chunks by where the rows are stored, if the source gains by that and the target does not mind. */
    Optional<List<Chunk>> byPlace(SnapshotReader reader, long chunkRows) {
        return !table.mapping().adopted() && designer.loadsInAnyOrder()
                ? reader.splitIfScattered(table.scan(), table.size().rows(), chunkRows)
                : Optional.empty();
    }

    RowFormat format() {
        return table.guard().isNeeded()
                        || table.mapping().claim().isPresent()
                        || !table.values().isIdentity()
                        || upserts()
                        || !options.bulk()
                ? RowFormat.VALUES
                : designer.copyFormat(table.mapping());
    }

    void write(RowWriter writer, Consumer<RowSink> reading) {
        if (upserts()) {
            reading.accept(Copier.overwriting(table, writer));
        } else {
            writer.load(table.mapping(), format(), reading);
        }
    }

    private boolean upserts() {
        return table.mapping().adopted()
                && table.mapping().claim().stream().allMatch(Claim::takesUnclaimed)
                && options.existing() == CopyOptions.Existing.UPSERT
                && !table.whole().key().isEmpty()
                && !designer.loadOverwrites();
    }
}
