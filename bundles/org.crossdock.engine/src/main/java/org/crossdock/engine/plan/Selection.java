package org.crossdock.engine.plan;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.crossdock.spi.Catalog;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.schema.TableSummary;
import org.crossdock.task.Task;

/** Finds the tables of a source that a task selects, and notices when they change. */
public record Selection(Task task, Catalog catalog) {
    static final String START_AGAIN = "reset the task, drop its target tables and run it again.";

    List<TableSummary> tables() {
        return candidates().stream()
                .filter(table -> task.tables().selects(table.name()))
                .toList();
    }

    /** Every table of the namespaces that the task reaches. */
    List<TableSummary> candidates() {
        return catalog.namespaces().stream()
                .filter(task.tables()::reaches)
                .flatMap(namespace -> catalog.tables(namespace).stream())
                .toList();
    }

    /** Fails if a table came, went or changed its shape since the plan was made. */
    public void requireUnchanged(SourcePlan plan) {
        List<TableName> names = plan.wholeTables().stream().map(Table::name).toList();
        CrossdockException.throwIfAny(differences(names, tables()));
        Map<TableName, Table> now = Table.byName(
                catalog.describe(names, plan.tables().get(0).mapping().target().engine()));
        CrossdockException.throwIfAny(plan.wholeTables().stream()
                .filter(table ->
                        !TablePlan.shapeOf(table).equals(TablePlan.shapeOf(now.getOrDefault(table.name(), table))))
                .map(table -> reshaped(table.name()))
                .toList());
    }

    static List<Problem> differences(List<TableName> before, List<TableSummary> selected) {
        Set<TableName> gone = new LinkedHashSet<>(before);
        List<Problem> problems = new ArrayList<>();
        for (TableSummary table : selected) {
            if (!gone.remove(table.name())) {
                problems.add(new Problem(
                        Problem.Code.STATE_MISMATCH,
                        table.name().toString(),
                        "The task selects this table now, but did not when it began.",
                        "Exclude the table and move it with a task of its own, or " + START_AGAIN));
            }
        }
        gone.forEach(name -> problems.add(new Problem(
                Problem.Code.STATE_MISMATCH,
                name.toString(),
                "The task began with this table, which is now gone from the source or no longer selected.",
                "Put it back, or " + START_AGAIN)));
        return problems;
    }

    static Problem reshaped(TableName table) {
        return new Problem(
                Problem.Code.STATE_MISMATCH,
                table.toString(),
                "The table's columns, key, rules or route have changed since the task began.",
                "Undo the change, or " + START_AGAIN);
    }
}
