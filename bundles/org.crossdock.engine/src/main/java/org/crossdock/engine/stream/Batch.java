package org.crossdock.engine.stream;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.crossdock.engine.plan.Cascades;
import org.crossdock.engine.plan.SourcePlan;
import org.crossdock.engine.plan.TablePlan;
import org.crossdock.engine.progress.ChangeCounts;
import org.crossdock.engine.state.TableState;
import org.crossdock.spi.Problem;
import org.crossdock.spi.data.Cursor;
import org.crossdock.spi.data.Rows;
import org.crossdock.spi.data.ValueText;
import org.crossdock.spi.schema.ForeignKey;
import org.crossdock.spi.source.Change;
import org.crossdock.spi.target.RowWriter;
import org.crossdock.spi.target.TableMapping;
import org.crossdock.spi.target.Write;

/** Takes the changes of many transactions, and writes their net effect into one transaction of the target. */
final class Batch {
    private final List<TablePlan> tables;
    private final List<TableState> states;
    private final RowWriter writer;
    private final Cascades cascades;
    private final List<Fold> folds;
    private final BitSet keyless = new BitSet();
    private final BitSet pending = new BitSet();
    private final Map<Integer, ChangeCounts> counts = new HashMap<>();

    /** Cascading deletes from one table, which follow all that was written and precede all that is folded. */
    private List<byte[]> cascading = new ArrayList<>();

    private int cascadingTable;

    Batch(SourcePlan plan, RowWriter writer) {
        tables = plan.tables();
        states = plan.state().tables();
        this.writer = writer;
        cascades = new Cascades(tables);
        folds = IntStream.range(0, tables.size())
                .mapToObj(i -> Fold.of(
                        tables.get(i).mapping(),
                        plan.state().mode().copies() && states.get(i).owner() == TableState.Owner.OURS))
                .toList();
        IntStream.range(0, tables.size())
                .filter(table -> folds.get(table) instanceof KeylessFold)
                .forEach(keyless::set);
    }

    void add(int number, Change change) {
        TablePlan table = tables.get(number);
        Fold fold = folds.get(number);
        boolean cascade = cascades.reachesChildren(number, change);
        if (change instanceof Change.Insert insert) {
            fold.insert(checked(table, whole(table, table.narrow(insert.row()))));
            count(number, new ChangeCounts(1, 0, 0, 0));
        } else if (change instanceof Change.Update update) {
            update(
                    number,
                    before(number, update.before()),
                    checked(table, table.narrow(Rows.overlay(update.before(), update.after()))),
                    cascade);
            count(number, new ChangeCounts(0, 1, 0, 0));
        } else if (change instanceof Change.Delete delete) {
            count(number, new ChangeCounts(0, 0, 1, 0));
            if (cascade) {
                deleteCascading(number, before(number, delete.before()));
                return;
            }
            fold.delete(before(number, delete.before()));
        } else {
            states.get(number).requireOurs();
            flush();
            writer.apply(table.mapping(), new Write.DeleteAll());
            count(number, new ChangeCounts(0, 0, 0, 1));
        }
        pending.set(number);
    }

    private void update(int number, byte[] before, byte[] after, boolean cascade) {
        if (cascade || !folds.get(number).update(before, after)) {
            TableMapping mapping = tables.get(number).mapping();
            flush();
            writer.apply(mapping, new Write.UpdateRow(Rows.project(before, mapping.keyPlaces()), after, cascade));
            if (cascade) {
                requireCascaded(number);
            }
        }
    }

    private void deleteCascading(int number, byte[] before) {
        if (!pending.isEmpty() || cascadingTable != number) {
            flush();
        }
        cascadingTable = number;
        cascading.add(Rows.project(before, tables.get(number).mapping().keyPlaces()));
    }

    /** Another engine compares text by other rules, so its foreign keys may not find the children that the source's did. */
    private void requireCascaded(int parent) {
        Set<Integer> descendants = new HashSet<>();
        cascades.addDescendants(parent, descendants);
        for (int number : descendants) {
            TableMapping child = tables.get(number).mapping();
            for (ForeignKey key : child.target().foreignKeys()) {
                if (key.acts()
                        && !child.source().engine().equals(child.target().engine())
                        && child.target().columns().stream()
                                .anyMatch(column ->
                                        column.type().isText() && key.columns().contains(column.name()))) {
                    writer.apply(child, new Write.RequireParents(key));
                }
            }
        }
    }

    private byte[] before(int number, byte[] logged) {
        TablePlan table = tables.get(number);
        return keyless.get(number) ? whole(table, table.narrow(logged)) : table.narrow(logged);
    }

    private static byte[] checked(TablePlan table, byte[] row) {
        table.guard().check(new Cursor(row));
        return row;
    }

    private static byte[] whole(TablePlan table, byte[] row) {
        if (!Rows.isWhole(row)) {
            throw new Problem(
                            Problem.Code.LOG_EVENT,
                            table.whole().name() + ", "
                                    + ValueText.identify(table.mapping().source(), row),
                            "The source logged only a part of this row.",
                            "Have every session log whole rows (binlog_row_image=FULL, or REPLICA IDENTITY FULL for a table with no key), then copy the table again.")
                    .exception();
        }
        return row;
    }

    private void count(int number, ChangeCounts more) {
        counts.merge(number, more, ChangeCounts::plus);
    }

    /** Writes all that was added. */
    void flush() {
        if (!cascading.isEmpty()) {
            writer.apply(tables.get(cascadingTable).mapping(), new Write.DeleteCascading(cascading));
            cascading = new ArrayList<>();
            requireCascaded(cascadingTable);
        }
        pending.stream()
                .forEach(number -> folds.get(number)
                        .drain(write -> writer.apply(tables.get(number).mapping(), write)));
        pending.clear();
    }

    /** The changes added since the last call, by table. */
    Map<Integer, ChangeCounts> takeCounts() {
        Map<Integer, ChangeCounts> taken = Map.copyOf(counts);
        counts.clear();
        return taken;
    }
}
