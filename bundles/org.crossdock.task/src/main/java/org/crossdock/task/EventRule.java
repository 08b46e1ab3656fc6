package org.crossdock.task;

import java.util.List;
import java.util.Optional;

/**
 * Keeps some changes of the tables that match out of the stream. Each list that is not empty is a test of its own.
 *
 * @param stop the changes of schema before which the task waits for a decision
 * @param oldRow a condition that a row must meet before a change, for {@code ignore} to count
 * @param newRow likewise after it
 */
public record EventRule(
        TablePattern table,
        List<EventKind> ignore,
        List<EventKind> only,
        List<EventKind> stop,
        List<Regex> ignoreSql,
        List<Regex> onlySql,
        Optional<String> oldRow,
        Optional<String> newRow) {
    public EventRule on(TablePattern tables) {
        return new EventRule(tables, ignore, only, stop, ignoreSql, onlySql, oldRow, newRow);
    }

    /** Whether it drops such an event whatever its rows hold. */
    public boolean drops(Event event) {
        return !hasConditions() && event.isAmong(ignore)
                || !only.isEmpty() && !event.isAmong(only)
                || event.matches(ignoreSql)
                || !onlySql.isEmpty() && !event.statements().isEmpty() && !event.matches(onlySql);
    }

    /** Whether it drops those of such events that meet its conditions. */
    public boolean dropsSome(Event event) {
        return hasConditions() && event.isAmong(ignore);
    }

    public boolean stops(Event event) {
        return event.isAmong(stop);
    }

    private boolean hasConditions() {
        return oldRow.isPresent() || newRow.isPresent();
    }
}
