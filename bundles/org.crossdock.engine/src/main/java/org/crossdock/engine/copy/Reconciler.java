package org.crossdock.engine.copy;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.crossdock.engine.lane.Lane;
import org.crossdock.engine.plan.ChangedKeys;
import org.crossdock.engine.plan.Drift;
import org.crossdock.engine.plan.TablePlan;
import org.crossdock.engine.state.Entries;
import org.crossdock.engine.state.SourceState;
import org.crossdock.engine.state.TableState;
import org.crossdock.engine.stream.LogScan;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.data.Cursor;
import org.crossdock.spi.data.RowSink;
import org.crossdock.spi.source.Change;
import org.crossdock.spi.source.Position;
import org.crossdock.spi.source.Reshape;
import org.crossdock.spi.source.Scan;
import org.crossdock.spi.source.SnapshotReader;
import org.crossdock.spi.source.Subscription;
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

    private final Map<Integer, Predicate<byte[]>> copyConditions = new HashMap<>();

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
            to = scan(
                    (table, change) -> {
                        requireReachable(table, change);
                        return isOfEarlierRows(table, change);
                    },
                    whole::add,
                    (table, keys) -> {
                        if (!whole.contains(table)) {
                            writer.apply(plan(table).mapping(), new Write.DeleteKeys(keys));
                            writer.commit(Map.of());
                        }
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
        reload(reader, this::isOfEarlierRows, TablePlan::scan);
        if (lane.plan().tables().stream().anyMatch(TablePlan::copiesPart)) {
            reload(reader, this::bringsUncopiedRow, TablePlan::lastingScan);
        }
    }

    private boolean isOfEarlierRows(int table, Change change) {
        return !whole.contains(table);
    }

    /** The stream will begin after this change, and the copy's own condition may leave its row out. */
    private boolean bringsUncopiedRow(int table, Change change) {
        Change kept = plan(table).copiesPart() ? plan(table).filter().apply(change) : null;
        return kept instanceof Change.Insert || kept instanceof Change.Update;
    }

    /** Without a key, a row that the copy's condition leaves out cannot be read by itself. */
    private void requireReachable(int table, Change change) {
        if (plan(table).whole().key().isEmpty()
                && plan(table).copiesPart()
                && plan(table).filter().apply(change) instanceof Change.Insert insert
                && !copyConditions.computeIfAbsent(table, this::copyCondition).test(insert.row())) {
            throw new Problem(
                            Problem.Code.STATE_MISMATCH,
                            plan(table).whole().name().toString(),
                            "It has no key, and since the copy began it got rows that its condition under copy.tables may leave out. Neither the copy nor the stream would bring them.",
                            "Exclude the table; or give it a key or a wider condition, reset the task, drop its target tables and run it again.")
                    .exception();
        }
    }

    /** Whether a logged row is sure to meet it. */
    private Predicate<byte[]> copyCondition(int table) {
        try {
            return lane.log()
                    .condition(plan(table).whole(), plan(table).scan().filter().orElseThrow())::holds;
        } catch (CrossdockException beyondTheStream) {
            if (beyondTheStream.problems().get(0).retriable()) {
                throw beyondTheStream;
            }
            return row -> false;
        }
    }

    private TablePlan plan(int table) {
        return lane.plan().tables().get(table);
    }

    private void reload(SnapshotReader reader, BiPredicate<Integer, Change> wanted, Function<TablePlan, Scan> among) {
        try (RowWriter writer = lane.openRowWriter()) {
            scan(wanted, unnamed -> {}, (number, keys) -> {
                TablePlan table = plan(number);
                RowSink overwriting = Copier.overwriting(table, writer);
                for (int first = 0; first < keys.size(); first += LOOK_UP_KEYS) {
                    lane.halt().check();
                    table.lookUp(
                            reader,
                            among.apply(table),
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

    /** Hands over the keys of the wanted changes, notes the tables whose changes have none, and returns how far it read. */
    private Position scan(
            BiPredicate<Integer, Change> wanted, Consumer<Integer> unnamed, BiConsumer<Integer, List<byte[]>> action) {
        Keys keys = new Keys(wanted, unnamed, action);
        // Keys from just past the snapshot do no harm: their rows are read again as the snapshot has them.
        Position reached = LogScan.read(lane.log(), from, to, lane.halt(), keys);
        keys.flush();
        return reached;
    }

    private final class Keys implements LogScan.Reader {
        private final BiPredicate<Integer, Change> wanted;
        private final BiConsumer<Integer, List<byte[]>> action;
        private final Map<Integer, Set<ByteBuffer>> changed = new HashMap<>();
        private final Consumer<Integer> unnamed;

        private long bytes;

        Keys(BiPredicate<Integer, Change> wanted, Consumer<Integer> unnamed, BiConsumer<Integer, List<byte[]>> action) {
            this.wanted = wanted;
            this.unnamed = unnamed;
            this.action = action;
        }

        @Override
        public void change(int table, Change change) {
            changedKeys.of(table, change, wanted.test(table, change) ? key -> add(table, key) : key -> {}, unnamed);
        }

        private void add(int table, byte[] key) {
            if (changed.computeIfAbsent(table, number -> new LinkedHashSet<>()).add(ByteBuffer.wrap(key))) {
                bytes += key.length + KEY_OVERHEAD;
            }
            if (bytes > KEY_BYTES) {
                flush();
            }
        }

        @Override
        public Subscription subscription() {
            return lane.subscription(lane.journal().read());
        }

        @Override
        public void reshape(Reshape reshape) {
            if (!reshape.changes().isEmpty()) {
                SourceState state = lane.journal().read();
                List<TableState> changed = reshape.changes().stream()
                        .map(change -> state.tables().get(change.table()))
                        .toList();
                SourceState next = state.detaching(changed::contains);
                CrossdockException.throwIfAny(Drift.checkWaiting(
                        lane.selection().task(),
                        state,
                        next,
                        lane.journal().store().read()));
                lane.journal().write(Entries.between(Optional.of(state), next));
                throw Lane.changedUnderCopy(changed.get(0).name()).exception();
            }
        }

        void flush() {

            changed.forEach((table, keys) ->
                    action.accept(table, keys.stream().map(ByteBuffer::array).toList()));
            changed.clear();
            bytes = 0;
        }
    }
}
