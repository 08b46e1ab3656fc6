package org.crossdock.engine.plan;

import java.util.List;
import java.util.function.Predicate;
import org.crossdock.spi.data.RowSink;
import org.crossdock.spi.data.Rows;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableSummary;
import org.crossdock.spi.source.Scan;
import org.crossdock.spi.source.SnapshotReader;
import org.crossdock.spi.target.Claim;
import org.crossdock.spi.target.TableMapping;

/**
 * How one table travels. Rows are read as the scan's table has them, and written and compared as the mapping's source has.
 *
 * @param whole the source table with every column, as its log has it; the scan leaves out those that are dropped
 * @param kept where the scan's columns stand in a row of the whole table
 * @param design the target table as Crossdock would make it
 */
public record TablePlan(
        TableSummary size,
        Table whole,
        int[] kept,
        Scan scan,
        TableMapping mapping,
        Table design,
        ValueGuard guard,
        ValueMap values,
        ChangeFilter filter) {
    /** A logged row as the mapping has it. */
    public byte[] narrow(byte[] row) {
        return values.row(scan.table() == whole ? row : Rows.project(row, kept));
    }

    /** The number of values in a mapped row. */
    public int width() {
        return mapping.source().stored().size();
    }

    /** The rows that the target is to have once it is up to date. The copy's own scan may take fewer. */
    public Scan lastingScan() {
        return new Scan(scan.table(), filter.where(), scan.column());
    }

    /** Whether the copy leaves out rows that a change would bring. */
    public boolean copiesPart() {
        return !scan.filter().equals(filter.where());
    }

    /** Gives the mapped rows of one of its scans that have these mapped keys. */
    public void lookUp(SnapshotReader reader, Scan among, List<byte[]> keys, RowSink sink) {
        reader.lookUp(
                among,
                keys.stream().flatMap(key -> values.readKey(key).stream()).toList(),
                values.into(sink));
    }

    public TablePlan with(TableMapping other, Table otherDesign) {
        return new TablePlan(size, whole, kept, scan, other, otherDesign, guard, values, filter);
    }

    /** For a shard, with the test deciding whether the unclaimed rows count as its own. */
    public TablePlan takingUnclaimed(Predicate<Claim> test) {
        return with(mapping.with(mapping.claim().map(claim -> claim.takingUnclaimed(test.test(claim)))), design);
    }
}
