package org.crossdock.engine;

import java.util.List;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableSummary;

/**
 * The plan of a task.
 *
 * @param omissions what is not carried over, by name
 * @param problems what would make a run refuse
 */
public record Preview(List<PlannedTable> tables, List<String> omissions, List<Problem> problems) {
    /**
     * One table's way.
     *
     * @param target its columns bear the names that the task gives them, and dropped ones are left out
     * @param statements what creates the target table; none where it exists already
     */
    public record PlannedTable(
            String sourceId, TableSummary size, Table source, Table target, List<String> statements) {}
}
