package org.crossdock.engine.copy;

import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.crossdock.engine.lane.Lane;
import org.crossdock.engine.plan.ChangedKeys;
import org.crossdock.engine.plan.TablePlan;
import org.crossdock.engine.state.Entries;
import org.crossdock.engine.state.SourceState;
import org.crossdock.engine.state.TableState;
import org.crossdock.spi.data.Cursor;
import org.crossdock.spi.data.RowSink;
import org.crossdock.spi.source.Change;
import org.crossdock.spi.source.ChangeFeed;
import org.crossdock.spi.source.ChangeSink;
import org.crossdock.spi.source.Position;
import org.crossdock.spi.source.Reshape;
import org.crossdock.spi.source.SnapshotReader;
import org.crossdock.spi.target.RowWriter;
import org.crossdock.spi.target.Write;

/**
 * Brings chunks that were copied from earlier snapshots up to a later one. The log between the checkpoint and the later
 * snapshot names the rows that changed: they are deleted before the copy goes on, and read again after it. Both steps
 * can be repeated, so the checkpoint moves only once they are complete.
 */
final class Reconciler {
    private static final long KEY_BYTES = 16L << 20;
    private static final int KEY_OVERHEAD = 96;
    private static final int LOOK_UP_KEYS = 1000;

    private final Lane lane;
    private final Position from;

    private final ChangedKeys changedKeys;

    /** Tables whose changed rows cannot be named, or that have no rows from an earlier snapshot. */
    private final Set<Integer> whole = new HashSet<>();

    private Position to;

    Reconciler(Lane lane, Position from, Position to) {
        this.lane = lane;
        this.from = from;
        this.to = to;
        changedKeys = new ChangedKeys(lane.plan().tables());
    }

    /** Returns the state as it then is. */
    SourceState deleteChanged(SourceState state) {
        IntStream.range(0, state.tables().size())
                .filter(table -> state.tables().get(table).copied().isEmpty())
                .forEach(whole::add);
        try (RowWriter writer = lane.openRowWriter()) {
            // The second scan must go as far as this one went, to bring back every row that it deleted.
            to = scan(whole, (table, keys) -> {
                writer.apply(table.mapping(), new Write.DeleteKeys(keys));
                writer.commit(Map.of());
            });
        }
        return lane.journal()
                .markStale(
                        state,
                        whole.stream()
                                .filter(table ->
                                        !state.tables().get(table).copied().isEmpty())
                                .toList());
    }

    void reloadChanged(SnapshotReader reader) {
        try (RowWriter writer = lane.openRowWriter()) {
            scan(new HashSet<>(), (table, keys) -> {
                RowSink overwriting = Copier.overwriting(table, writer);
                for (int first = 0; first < keys.size(); first += LOOK_UP_KEYS) {
                    lane.halt().check();
                    table.lookUp(
                            reader,
                            table.scan(),
                            keys.subList(first, Math.min(keys.size(), first + LOOK_UP_KEYS)),
                            (rows, count) -> {
                                table.guard().check(new Cursor(rows));
                                overwriting.accept(rows, count);
                            });
                }
                writer.commit(Map.of());
            });
        }
    }

    /** Hands over the changed keys, notes the tables whose changes have none, and returns how far it read. */
    private Position scan(Set<Integer> unnamed, BiConsumer<TablePlan, List<byte[]>> action) {
        Comparator<Position> order = lane.log().order();
        Keys keys = new Keys(unnamed, action);
        while (order.compare(keys.reached, to) < 0) {
            keys.feedEnded = false;
            try (ChangeFeed feed =
                    lane.log().open(lane.subscription(lane.journal().read()), keys.reached)) {
                // Keys from just past the snapshot do no harm: their rows are read again as the snapshot has them.
                while (!keys.feedEnded && order.compare(keys.reached, to) < 0) {
                    lane.halt().check();
                    feed.read(keys);
                }
            }
        }
        keys.flush();
        return keys.reached;
    }

    private final class Keys implements ChangeSink {
        private final BiConsumer<TablePlan, List<byte[]>> action;
        private final Map<Integer, Set<ByteBuffer>> changed = new HashMap<>();
        private final Set<Integer> unnamed;
        private Position reached = from;
        private boolean feedEnded;
        private long bytes;

        Keys(Set<Integer> unnamed, BiConsumer<TablePlan, List<byte[]>> action) {
            this.unnamed = unnamed;
            this.action = action;
        }

        @Override
        public void change(int table, Change change) {
            changedKeys.of(table, change, key -> add(table, key), unnamed::add);
        }

        private void add(int table, byte[] key) {
            if (!whole.contains(table)
                    && changed.computeIfAbsent(table, number -> new LinkedHashSet<>())
                            .add(ByteBuffer.wrap(key))) {
                bytes += key.length + KEY_OVERHEAD;
            }
            if (bytes > KEY_BYTES) {
                flush();
            }
        }

        @Override
        public void commit(Position position, long ageMillis) {
            reached = position;
        }

        @Override
        public void reshape(Reshape reshape) {
            feedEnded = true;
            if (reshape.changes().isEmpty()) {
                reached = reshape.resumeAt();
            } else if (lane.log().order().compare(reached, to) < 0) {
                SourceState state = lane.journal().read();
                List<TableState> changed = reshape.changes().stream()
                        .map(change -> state.tables().get(change.table()))
                        .toList();
                lane.journal().write(Entries.between(Optional.of(state), state.detaching(changed::contains)));
                throw Lane.changedUnderCopy(changed.get(0).name()).exception();
            }
        }

        @Override
        public void tablesAppeared() {
            // They are looked for when the stream starts.
        }

        void flush() {
            changed.keySet().removeAll(whole);
            changed.forEach((table, keys) -> action.accept(
                    lane.plan().tables().get(table),
                    keys.stream().map(ByteBuffer::array).toList()));
            changed.clear();
            bytes = 0;
        }
    }
}
