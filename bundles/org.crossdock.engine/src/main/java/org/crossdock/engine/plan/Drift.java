package org.crossdock.engine.plan;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.crossdock.engine.progress.Phase;
import org.crossdock.engine.state.Entries;
import org.crossdock.engine.state.Request;
import org.crossdock.engine.state.SourceState;
import org.crossdock.engine.state.TableState;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.ForeignKey;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.task.Event;
import org.crossdock.task.EventKind;
import org.crossdock.task.Task;

/**
 * The ways in which a target table may come to differ from its source on purpose.
 *
 * @param missing whether it may lack rows
 * @param extra whether it may keep rows that the source no longer has
 * @param different whether it may keep values that the source no longer has
 * @param untruncated whether it keeps its rows when the source is truncated, which counts only once that may have happened
 */
public record Drift(boolean missing, boolean extra, boolean different, boolean untruncated) {
    public static final String RISK_OF_COPY =
            "Under the task's rules, a new copy may lose rows that the target has, or bring some that were left out.";
    public static final Drift NONE = new Drift(false, false, false, false);

    /** By the table's own rules. */
    public static Drift of(Task task, TableName table) {
        if (!task.mode().streams()) {
            return NONE;
        }
        Predicate<EventKind> drops = kind -> mayDrop(task, table, kind);
        boolean lacks =
                drops.test(EventKind.INSERT) || task.copy().conditionFor(table).isPresent();
        boolean keeps = drops.test(EventKind.DELETE);
        // An update may have changed the key.
        boolean stale = drops.test(EventKind.UPDATE);
        return new Drift(lacks || stale, keeps || stale, stale || keeps && lacks, drops.test(EventKind.TRUNCATE_TABLE));
    }

    /** As far as it can have gone. A TRUNCATE is counted among the changes of schema even if it is left out. */
    public Drift soFar(TableState table) {
        boolean kept = untruncated && table.changes().ddl() > 0;
        return new Drift(missing, extra || kept, different || kept && missing, false);
    }

    public boolean mayKeepRows() {
        return extra || untruncated;
    }

    /** Where the source does not log cascades, one that is left out leaves the rows that it reached as they were. */
    static Drift withCascades(Task task, Table table, Map<TableName, Table> all) {
        Set<TableName> ancestors = new HashSet<>();
        addAncestors(table, all, ancestors);
        Drift own = of(task, table.name());
        if (ancestors.stream().anyMatch(parent -> mayDrop(task, parent, EventKind.UPDATE))) {
            return new Drift(true, true, true, false);
        }
        return ancestors.stream().anyMatch(parent -> mayDrop(task, parent, EventKind.DELETE))
                ? new Drift(own.missing, true, true, false)
                : own;
    }

    /** The tables that would newly wait for a copy which could undo what the rules did to them, and which nobody has asked for. */
    public static List<TableName> undoneUnasked(
            Task task, SourceState before, SourceState after, Map<String, String> stored) {
        Map<TableName, Table> all =
                Table.byName(before.tables().stream().map(TableState::shape).toList());
        Set<Integer> waiting = Set.copyOf(Entries.numbersOf(after.waiting()));
        Collection<Request> requests = Request.readAll(stored).values();
        // Before the stream no event has been left out, but a later copy's condition would pass over rows that changed
        // in between.
        Predicate<TableState> hasDrifted = before.phase().compareTo(Phase.COPY) > 0
                ? table -> !withCascades(task, table.shape(), all).soFar(table).equals(NONE)
                : table -> task.copy().conditionFor(table.name()).isPresent();
        return before.tables().stream()
                .filter(table -> waiting.contains(table.number())
                        && table.owner() == TableState.Owner.OURS
                        && task.tables().selects(table.name())
                        && !requests.contains(new Request.CopyAgain(before.id(), table.name()))
                        && hasDrifted.test(table))
                .map(TableState::name)
                .toList();
    }

    /** What forbids the way from one state to the other, in which more tables wait. */
    public static List<Problem> checkWaiting(
            Task task, SourceState before, SourceState after, Map<String, String> stored) {
        return undoneUnasked(task, before, after, stored).stream()
                .map(
                        table -> new Problem(
                                Problem.Code.STATE_MISMATCH,
                                table.toString(),
                                before.phase() == Phase.COPY
                                        ? "It must be copied again, after a change of schema or with a table whose cascades reach it, and under its condition it would then lack the other rows that changed meanwhile."
                                        : "It must be copied again, after a failover or because a table whose cascades reach it has left the stream. "
                                                + RISK_OF_COPY,
                                "Use copy-again (Copy Table Again) for it to accept that, or exclude it to leave its target as it is."))
                .toList();
    }

    private static void addAncestors(Table table, Map<TableName, Table> all, Set<TableName> reached) {
        for (ForeignKey key : table.foreignKeys()) {
            Table parent = all.get(key.parent());
            if (key.acts() && parent != null && reached.add(key.parent())) {
                addAncestors(parent, all, reached);
            }
        }
    }

    static boolean mayDrop(Task task, TableName table, EventKind kind) {
        Event event = ChangeFilter.event(kind, table);
        return task.rules().eventsFor(table).stream().anyMatch(rule -> rule.drops(event) || rule.dropsSome(event));
    }
}
