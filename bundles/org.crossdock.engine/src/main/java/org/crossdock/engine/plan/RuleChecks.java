package org.crossdock.engine.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.source.Source;
import org.crossdock.task.ColumnRule;
import org.crossdock.task.CopyOptions;
import org.crossdock.task.EventKind;
import org.crossdock.task.EventRule;
import org.crossdock.task.RowRule;
import org.crossdock.task.RuleSet;
import org.crossdock.task.TablePattern;

/** Checks a task's rules against the tables that they are for. */
public final class RuleChecks {
    private RuleChecks() {}

    /** What keeps a stream from following the rules of these tables exactly. */
    public static List<Problem> checkStream(Source source, List<TablePlan> tables) {
        List<Problem> problems = new ArrayList<>();
        for (TablePlan plan : tables) {
            Table table = plan.whole();
            ChangeFilter filter = plan.filter();
            boolean mayMiss = filter.drift().missing();
            if (mayMiss
                    && table.key().isEmpty()
                    && (filter.carries(EventKind.UPDATE) || filter.carries(EventKind.DELETE))) {
                problems.add(
                        new Problem(
                                Problem.Code.BAD_TASK,
                                table.name().toString(),
                                "It has no key, and under its rules an update or a delete may be of a row that the target lacks.",
                                "Give it a key, use a filter under rows, or have an event rule ignore its updates and deletes."));
            } else if (mayMiss && filter.carries(EventKind.UPDATE)
                    || filter.columnsOfChanges().anyMatch(column -> !table.key().contains(column))) {
                problems.addAll(source.changeLog().checkWholeRows(table.name()));
            }
        }
        return problems;
    }

    /** A mistyped pattern would let through rows, changes or a column that its rule was meant to keep out. */
    static List<Problem> checkUsed(
            RuleSet rules, List<CopyOptions.ScanRule> scans, List<Table> tables, boolean allowsUnmatched) {
        if (allowsUnmatched) {
            // A mapping that has tables and no column would leave their values as they are.
            return checkColumns(
                    rules.columns().stream()
                            .filter(rule -> rule.maps()
                                    && tables.stream().map(Table::name).anyMatch(rule.table()::matches))
                            .toList(),
                    tables);
        }
        List<Problem> problems = new ArrayList<>();
        BiConsumer<String, Stream<TablePattern>> check = (list, patterns) -> patterns.filter(
                        pattern -> tables.stream().noneMatch(table -> pattern.matches(table.name())))
                .forEach(pattern -> problems.add(new Problem(
                        Problem.Code.BAD_TASK,
                        "Pattern " + pattern,
                        "No selected table matches this rule of " + list + ".",
                        "Correct the rule, or remove it.")));
        check.accept("copy.tables", scans.stream().map(CopyOptions.ScanRule::table));
        check.accept("rows", rules.rows().stream().map(RowRule::table));
        check.accept("events", rules.events().stream().map(EventRule::table));
        check.accept(
                "columns", rules.columns().stream().filter(ColumnRule::adds).map(ColumnRule::table));
        problems.addAll(checkColumns(
                rules.columns().stream().filter(rule -> !rule.adds()).toList(), tables));
        return problems;
    }

    /** The rules whose column none of their tables has. */
    public static List<Problem> checkColumns(List<ColumnRule> rules, List<Table> tables) {
        return rules.stream()
                .filter(rule -> tables.stream()
                        .filter(table -> rule.table().matches(table.name()))
                        .flatMap(table -> table.columns().stream())
                        .noneMatch(column -> column.name().equals(rule.column())))
                .map(rule -> new Problem(
                        Problem.Code.BAD_TASK,
                        rule.table() + ", column " + rule.column(),
                        "No selected table has the column that this rule names.",
                        "Correct the rule, or remove it."))
                .toList();
    }
}
