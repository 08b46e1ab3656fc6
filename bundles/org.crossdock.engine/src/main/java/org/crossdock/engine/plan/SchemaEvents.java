package org.crossdock.engine.plan;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Index;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.task.Event;
import org.crossdock.task.EventKind;
import org.crossdock.task.EventRule;
import org.crossdock.task.StreamOptions;
import org.crossdock.task.Task;

/** Tells event rules what a change does to a table. */
public final class SchemaEvents {
    private static final Pattern ALTER = Pattern.compile("(?is)(\\s|/\\*.*?\\*/)*+ALTER\\b");

    private SchemaEvents() {}

    /** What the task's event rules say of a change to a source table. */
    public static StreamOptions.SchemaPolicy verdict(Task task, TableName table, Event event) {
        List<EventRule> rules = task.rules().eventsFor(table);
        if (rules.stream().anyMatch(rule -> rule.drops(event))) {
            return StreamOptions.SchemaPolicy.IGNORE;
        }
        return rules.stream().anyMatch(rule -> rule.stops(event))
                ? StreamOptions.SchemaPolicy.STOP
                : StreamOptions.SchemaPolicy.APPLY;
    }

    /** @param statement the source's own; empty if it is not known */
    public static Event dropped(TableName table, String statement) {
        return event(Set.of(EventKind.DROP_TABLE), List.of("DROP TABLE " + table), statement);
    }

    public static Event renamed(TableName table, String statement) {
        return event(Set.of(EventKind.RENAME_TABLE), List.of("RENAME TABLE " + table), statement);
    }

    /** @param formerNames for each column that was there before, the name that it had */
    public static Event altered(
            TableName table, Table before, Table after, Map<String, String> formerNames, String statement) {
        Set<EventKind> kinds = EnumSet.noneOf(EventKind.class);
        List<String> plain = new ArrayList<>();
        BiConsumer<EventKind, String> clause = (kind, column) -> {
            kinds.add(kind);
            plain.add("ALTER TABLE " + table + " " + kind.name().replace('_', ' ') + " " + column);
        };
        for (Column column : after.columns()) {
            Optional<Column> was =
                    Optional.ofNullable(formerNames.get(column.name())).flatMap(before::column);
            if (was.isEmpty()) {
                clause.accept(EventKind.ADD_COLUMN, column.name());
            } else if (!was.get().name().equals(column.name())) {
                clause.accept(EventKind.RENAME_COLUMN, was.get().name() + " TO " + column.name());
            }
            was.filter(old -> !old.type().equals(column.type())
                            || !old.declaration().equals(column.declaration())
                            || old.nullable() != column.nullable())
                    .ifPresent(old -> clause.accept(EventKind.MODIFY_COLUMN, column.name()));
        }
        before.columns().stream()
                .map(Column::name)
                .filter(name -> !formerNames.containsValue(name))
                .forEach(name -> clause.accept(EventKind.DROP_COLUMN, name));
        if (kinds.isEmpty() && !ALTER.matcher(statement).lookingAt()) {
            BiConsumer<EventKind, String> index = (kind, name) -> {
                kinds.add(kind);
                plain.add(kind.name().replace('_', ' ') + " " + name + " ON " + table);
            };
            indexesOnlyIn(after, before).forEach(name -> index.accept(EventKind.CREATE_INDEX, name));
            indexesOnlyIn(before, after).forEach(name -> index.accept(EventKind.DROP_INDEX, name));
        }
        return kinds.isEmpty()
                ? event(Set.of(EventKind.ALTER_TABLE), List.of("ALTER TABLE " + table), statement)
                : event(kinds, plain, statement);
    }

    private static Stream<String> indexesOnlyIn(Table table, Table other) {
        return table.indexes().stream()
                .filter(index -> !other.indexes().contains(index))
                .map(Index::name);
    }

    private static Event event(Set<EventKind> kinds, List<String> plain, String statement) {
        return new Event(
                kinds,
                Stream.concat(plain.stream(), Stream.of(statement.strip()).filter(sql -> !sql.isEmpty()))
                        .toList());
    }
}
