package org.crossdock.engine.plan;

import java.util.Arrays;
import org.crossdock.spi.data.Rows;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableSummary;
import org.crossdock.spi.source.Scan;
import org.crossdock.spi.target.TableMapping;

/**
 * How one table travels.
 *
 * @param whole the source table with every column, as its log has it; the mapping leaves out those that are dropped
 * @param kept where the mapping's columns stand in a row of the whole table
 */
public record TablePlan(TableSummary size, Table whole, int[] kept, Scan scan, TableMapping mapping, ValueGuard guard) {
    /** A logged row as the mapping has it. */
    public byte[] narrow(byte[] row) {
        return mapping.source() == whole ? row : Rows.project(row, kept);
    }

    /** What must not change under a task. */
    String shape() {
        return shapeOf(whole) + " into "
                + mapping.target().stored().stream().map(Column::name).toList() + " from " + Arrays.toString(kept)
                + scan.filter().map(" where "::concat).orElse("")
                + scan.column().map(" by "::concat).orElse("");
    }

    static String shapeOf(Table table) {
        return table.columns().stream()
                        .map(column -> column.name() + " " + column.declaration())
                        .toList() + " key " + table.key();
    }
}
