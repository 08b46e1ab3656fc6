package org.crossdock.engine.verify;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.crossdock.engine.stream.Fold;
import org.crossdock.engine.track.Halt;
import org.crossdock.spi.Problem;
import org.crossdock.spi.data.Cursor;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.target.TableMapping;
import org.crossdock.spi.target.Write;

/** The writes that make one target table equal to its source. */
final class Repair implements AutoCloseable {
    private static final int BATCH_BYTES = 4 << 20;

    private final Pair pair;
    private final Halt stopped;
    private final Map<Side, Shelf> rows = new EnumMap<>(Side.class);
    private long kept;

    Repair(Pair pair, Halt stopped) {
        this.pair = pair;
        this.stopped = stopped;
    }

    void add(Mismatch mismatch) {
        if (pair.expects(mismatch)) {
            return;
        }
        if (mismatch.side() == Side.TARGET && pair.mayHoldOthersRows()) {
            kept += mismatch.copies();
        } else {
            rows.computeIfAbsent(mismatch.side(), side -> new Shelf())
                    .add(mismatch.row(), mismatch.copies(), mismatch.target() == null ? 0 : 1);
        }
    }

    /** With the indexes that the target table really has. */
    TableMapping mapping() {
        TableMapping planned = pair.plan().mapping();
        return new TableMapping(
                planned.source(), planned.target().withIndexes(pair.received().indexes()), true, planned.claim());
    }

    /** What the writes leave as it is. */
    List<Problem> omissions() {
        return kept == 0
                ? List.of()
                : List.of(new Problem(
                        Problem.Code.STATE_MISMATCH,
                        pair.state().target().toString(),
                        "It may hold rows that the task did not bring, so a repair deletes none of its extra rows.",
                        "Delete those that should go by hand."));
    }

    /** Every row that goes or gives up a unique value does so before any comes. */
    void write(BiConsumer<TableMapping, Write> out) {
        Table extra = pair.keyed(Side.TARGET);
        TableMapping asFound =
                new TableMapping(extra, extra, true, pair.plan().mapping().claim());
        fold(Side.TARGET, asFound, write -> out.accept(asFound, write));
        TableMapping mapping = mapping();
        for (boolean deletes : List.of(true, false)) {
            fold(Side.SOURCE, mapping, write -> {
                if (write instanceof Write.DeleteKeys == deletes) {
                    out.accept(mapping, write);
                }
            });
        }
    }

    private void fold(Side side, TableMapping mapping, Consumer<Write> writes) {
        Shelf shelf = rows.get(side);
        if (shelf == null) {
            return;
        }
        // A shard's missing row may still be in the ledger.
        Fold[] fold = {Fold.of(mapping, mapping.claim().isEmpty())};
        shelf.forEach((row, numbers) -> {
            for (long copy = 0; copy < numbers[0]; copy++) {
                if (side == Side.TARGET) {
                    fold[0].delete(row);
                } else {
                    pair.plan().guard().check(new Cursor(row));
                    if (numbers[1] == 0) {
                        fold[0].insert(row);
                    } else {
                        fold[0].update(row, row);
                    }
                }
                if (fold[0].bytes() >= BATCH_BYTES) {
                    stopped.check();
                    fold[0].drain(writes);
                    fold[0] = fold[0].fresh();
                }
            }
        });
        fold[0].drain(writes);
    }

    @Override
    public void close() {
        rows.values().forEach(Shelf::close);
    }
}
