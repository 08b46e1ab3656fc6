package org.crossdock.task;

import java.util.List;
import java.util.Set;
import org.crossdock.spi.schema.TableName;

/**
 * A change on the source, as event rules see it.
 *
 * @param kinds several where one statement does several things
 * @param statements the ways to write a change of schema; none for a change of a row
 */
public record Event(Set<EventKind> kinds, List<String> statements) {
    public static Event of(EventKind kind, String... statements) {
        return new Event(Set.of(kind), List.of(statements));
    }

    /** TRUNCATE TABLE, CREATE TABLE or DROP TABLE. */
    public static Event of(EventKind kind, TableName table) {
        return of(kind, kind.name().replace('_', ' ') + " " + table);
    }

    boolean isAmong(List<EventKind> listed) {
        return kinds.stream().anyMatch(kind -> listed.stream().anyMatch(kind::is));
    }

    boolean matches(List<Regex> patterns) {
        return patterns.stream().anyMatch(pattern -> statements.stream().anyMatch(pattern.ignoringCase()::occursIn));
    }
}
