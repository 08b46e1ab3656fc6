package org.crossdock.engine.stream;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.crossdock.engine.plan.TablePlan;
import org.crossdock.engine.progress.ChangeCounts;
import org.crossdock.spi.data.Command;
import org.crossdock.spi.data.Cursor;
import org.crossdock.spi.data.Rows;
import org.crossdock.spi.data.ValueText;
import org.crossdock.spi.source.Change;
import org.crossdock.spi.target.Write;

/** One table's part of a batch: writes that must keep their order, and then a fold. */
final class TableBatch {
    private final TablePlan table;
    private final Fold fold;
    private final List<Write> earlier = new ArrayList<>();
    private long earlierRows;
    private long earlierBytes;
    private long inserts;
    private long updates;
    private long deletes;
    private long truncations;

    TableBatch(TablePlan table, Fold fold) {
        this.table = table;
        this.fold = fold;
    }

    /** Folds a change. If it is a command, or foreign keys must act on it, it is instead returned as a write that follows all before it. */
    Optional<Write> add(Change change, boolean cascades) {
        if (change instanceof Change.Insert insert) {
            inserts++;
            fold.insert(checked(whole(table.narrow(insert.row()))));
        } else if (change instanceof Change.Update update) {
            updates++;
            byte[] before = before(update.before());
            byte[] after = checked(table.narrow(Rows.overlay(update.before(), update.after())));
            if (cascades) {
                return Optional.of(alone(new Write.UpdateRow(keyOf(before), after, true), after));
            }
            if (!fold.update(before, after)) {
                follow(alone(new Write.UpdateRow(keyOf(before), after, false), after));
            }
        } else if (change instanceof Change.Delete delete) {
            deletes++;
            if (cascades) {
                byte[] key = keyOf(before(delete.before()));
                return Optional.of(alone(new Write.DeleteCascading(key), key));
            }
            fold.delete(before(delete.before()));
        } else if (change instanceof Change.Replay replay) {
            Command command = replay.command();
            updates += command.effect() == Command.Effect.WRITES ? 1 : 0;
            deletes += command.effect() == Command.Effect.DELETES ? 1 : 0;
            truncations += command.effect() == Command.Effect.REPLACES_ALL ? 1 : 0;
            earlierBytes += command.bytes();
            return Optional.of(new Write.Replay(command));
        } else {
            countTruncation();
            follow(new Write.DeleteAll());
        }
        return Optional.empty();
    }

    void countTruncation() {
        truncations++;
    }

    private Write alone(Write write, byte[] row) {
        earlierBytes += row.length + Fold.ROW_OVERHEAD;
        return write;
    }

    private void follow(Write write) {
        earlierRows += fold.size() + 1;
        fold.drain(earlier::add);
        earlier.add(write);
    }

    private byte[] keyOf(byte[] row) {
        return Rows.project(row, table.mapping().keyPlaces());
    }

    private byte[] before(byte[] logged) {
        return fold instanceof KeylessFold ? whole(table.narrow(logged)) : table.narrow(logged);
    }

    private byte[] checked(byte[] row) {
        table.guard().check(new Cursor(row));
        return row;
    }

    private byte[] whole(byte[] row) {
        if (!Rows.isWhole(row)) {
            throw table.filter()
                    .partlyLogged(
                            ValueText.identify(table.mapping().source(), row),
                            "The source logged only a part of this row.");
        }
        return row;
    }

    long rows() {
        return earlierRows + fold.size();
    }

    long bytes() {
        return earlierBytes + fold.bytes();
    }

    ChangeCounts counts() {
        return new ChangeCounts(inserts, updates, deletes, truncations);
    }

    /** Keys that cut it into at most so many parts that do not depend on each other. */
    List<Key> cuts(int parts) {
        return earlier.isEmpty() && fold instanceof KeyedFold keyed ? keyed.cuts(parts) : List.of();
    }

    /** Gives the writes in their order, and forgets them. */
    void drain(Consumer<Write> writes) {
        earlier.forEach(writes);
        earlier.clear();
        fold.drain(writes);
    }

    /** Gives the writes for some of the keys, of a table that could be cut. */
    void write(Predicate<Key> wanted, Consumer<Write> writes) {
        ((KeyedFold) fold).write(wanted, writes);
    }
}
