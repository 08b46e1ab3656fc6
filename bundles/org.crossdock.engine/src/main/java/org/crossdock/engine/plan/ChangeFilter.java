package org.crossdock.engine.plan;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.data.Rows;
import org.crossdock.spi.data.ValueText;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.source.Change;
import org.crossdock.spi.source.Condition;
import org.crossdock.spi.source.SchemaChange;
import org.crossdock.spi.source.Source;
import org.crossdock.task.Event;
import org.crossdock.task.EventKind;
import org.crossdock.task.EventRule;
import org.crossdock.task.Task;
import org.jspecify.annotations.Nullable;

/** Applies a table's event rules, and then its row filter, to its logged changes. */
public final class ChangeFilter {
    private final Source source;
    private final Table table;
    private final Optional<String> where;
    private final Drift drift;
    private final List<Test> conditions = new ArrayList<>();
    private final Set<EventKind> dropped = EnumSet.noneOf(EventKind.class);
    private final List<Sieve> sieves = new ArrayList<>();
    private final boolean passesAll;

    private record Test(String sql, Condition condition, int[] places) {}

    /** Drops the changes of a kind that meet its conditions. */
    private record Sieve(EventKind kind, List<Test> before, List<Test> after) {}

    /** Adds a problem for each condition that the stream could not compute. */
    ChangeFilter(Task task, Source source, Table table, Drift drift, List<Problem> problems) {
        this.source = source;
        this.table = table;
        this.drift = drift;
        List<String> lasting = task.rules().conditionsFor(table.name());
        where = task.mode().streams() ? CopyChecks.all(lasting.stream()) : CopyChecks.where(task, table.name());
        Function<Stream<String>, List<Test>> compiled =
                texts -> texts.flatMap(sql -> compile(sql, problems)).toList();
        if (task.mode().streams()) {
            conditions.addAll(compiled.apply(lasting.stream()));
            for (EventRule rule : task.rules().eventsFor(table.name())) {
                List<Test> before = compiled.apply(rule.oldRow().stream());
                List<Test> after = compiled.apply(rule.newRow().stream());
                for (EventKind kind :
                        List.of(EventKind.INSERT, EventKind.UPDATE, EventKind.DELETE, EventKind.TRUNCATE_TABLE)) {
                    if (rule.drops(event(kind, table.name()))) {
                        dropped.add(kind);
                    } else if (rule.dropsSome(event(kind, table.name()))) {
                        sieves.add(new Sieve(kind, before, after));
                    }
                }
            }
        }
        passesAll = conditions.isEmpty() && dropped.isEmpty() && sieves.isEmpty();
    }

    static Event event(EventKind kind, TableName table) {
        return kind.is(EventKind.DML) ? Event.of(kind) : Event.of(kind, table);
    }

    private Stream<Test> compile(String sql, List<Problem> problems) {
        try {
            Condition condition = source.changeLog().condition(table, sql);
            return Stream.of(new Test(sql, condition, table.places(condition.columns())));
        } catch (CrossdockException refusal) {
            problems.addAll(refusal.problems());
            return Stream.empty();
        }
    }

    /** What the rows of the source meet that the target is to have when it is up to date. */
    Optional<String> where() {
        return where;
    }

    public Drift drift() {
        return drift;
    }

    /** Whether other rows may meet the row filter after a change that left all values alone. Fails if it no longer suits the table. */
    public boolean isUpsetBy(SchemaChange.Altered change) {
        return conditions.stream().anyMatch(test -> {
            Condition after = source.changeLog().condition(change.shape(), test.sql());
            return !after.collations().equals(test.condition().collations())
                    || after.columns().stream()
                            .anyMatch(column ->
                                    !column.equals(change.formerNames().get(column)));
        });
    }

    boolean carries(EventKind kind) {
        return !dropped.contains(kind);
    }

    /** The columns that an update or a delete is judged by. */
    Stream<String> columnsOfChanges() {
        return Stream.concat(
                        conditions.stream(),
                        sieves.stream()
                                .filter(sieve -> sieve.kind() != EventKind.INSERT)
                                .flatMap(sieve -> Stream.concat(sieve.before().stream(), sieve.after().stream())))
                .flatMap(test -> test.condition().columns().stream());
    }

    /** What the target is to make of a change; null for nothing. A row that moves into the filter or out of it comes or goes. */
    public @Nullable Change apply(Change change) {
        if (passesAll) {
            return change;
        }
        if (change instanceof Change.Insert insert) {
            return keeps(EventKind.INSERT, insert.row(), insert.row()) && hold(conditions, insert.row())
                    ? change
                    : null;
        }
        if (change instanceof Change.Delete delete) {
            return keeps(EventKind.DELETE, delete.before(), delete.before()) && hold(conditions, delete.before())
                    ? change
                    : null;
        }
        if (change instanceof Change.Update update) {
            byte[] after = Rows.overlay(update.before(), update.after());
            if (!keeps(EventKind.UPDATE, update.before(), after)) {
                return null;
            }
            if (hold(conditions, update.before())) {
                return hold(conditions, after) ? change : new Change.Delete(update.before(), false);
            }
            return hold(conditions, after) ? new Change.Insert(after) : null;
        }
        return carries(EventKind.TRUNCATE_TABLE) ? change : null;
    }

    private boolean keeps(EventKind kind, byte[] before, byte[] after) {
        for (Sieve sieve : sieves) {
            if (sieve.kind() == kind && hold(sieve.before(), before) && hold(sieve.after(), after)) {
                return false;
            }
        }
        return carries(kind);
    }

    private boolean hold(List<Test> tests, byte[] row) {
        for (Test test : tests) {
            if (!Rows.isWhole(row) && !Rows.isWhole(Rows.project(row, test.places()))) {
                throw partlyLogged(
                        ValueText.identify(table, row),
                        "The source did not log the values of "
                                + String.join(", ", test.condition().columns()) + ", which a rule needs.");
            }
            if (!test.condition().holds(row)) {
                return false;
            }
        }
        return true;
    }

    /** The failure for a row of which the log has too few values. */
    public CrossdockException partlyLogged(String row, String cause) {
        return new Problem(
                        Problem.Code.LOG_EVENT,
                        table.name() + ", " + row,
                        cause,
                        "Have every session log whole rows ("
                                + source.changeLog().wholeRowsSetting() + "), then copy the table again.")
                .exception();
    }
}
