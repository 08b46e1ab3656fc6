package org.crossdock.connector.postgres;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.crossdock.connector.postgres.PgSurveyor.Found;
import org.crossdock.connector.postgres.PgSurveyor.Sighting;
import org.crossdock.spi.schema.Inheritance;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.source.SchemaChange;

/**
 * A look at all of a feed's tables, for the changes that no row follows.
 *
 * @param changes they hold for every transaction that commits at the position or later
 * @param tables all those of the database
 * @param nanos how long it took
 */
record PgSurvey(
        Map<Long, Sighting> sightings, List<SchemaChange> changes, long position, Set<String> tables, long nanos) {
    static PgSurvey take(PgSurveyor surveyor, List<PgFollowed> followed) {
        long start = System.nanoTime();
        Set<String> tables = surveyor.allTables();
        Map<Long, Sighting> sightings = surveyor.look(PgFollowed.memos(followed));
        List<SchemaChange> changes = changes(followed, sightings);
        long position = changes.isEmpty() ? 0 : Lsn.of(PgChangeLog.end(surveyor.session()));
        return new PgSurvey(sightings, changes, position, tables, System.nanoTime() - start);
    }

    /** Where several tables change, their foreign keys go first and come last, each by a survey of its own. */
    private static List<SchemaChange> changes(List<PgFollowed> followed, Map<Long, Sighting> sightings) {
        Map<TableName, TableName> moves = new LinkedHashMap<>();
        Map<TableName, TableName> storedNames = new HashMap<>();
        for (PgFollowed table : followed) {
            requireNonNull(sightings.get(table.memo.oid()))
                    .table()
                    .map(Found::name)
                    .filter(name -> !name.equals(table.shape.name()))
                    .ifPresent(name -> {
                        moves.put(table.shape.name(), name);
                        storedNames.put(name, table.shape.name());
                    });
        }
        List<SchemaChange> changes = new ArrayList<>();
        List<PgTransition> ways = new ArrayList<>();
        for (PgFollowed table : followed) {
            Sighting sighting = requireNonNull(sightings.get(table.memo.oid()));
            if (sighting.table().isEmpty()) {
                changes.add(new SchemaChange.Dropped(table.number));
            }
            table.obscurity(sighting)
                    .ifPresentOrElse(
                            changes::add,
                            () -> table.transition(sighting)
                                    .ifPresent(way -> ways.add(new PgTransition(
                                            way.table(),
                                            way.stored(),
                                            way.then(),
                                            referring(way.shown(), storedNames),
                                            way.now()))));
        }
        boolean several = ways.stream().filter(PgTransition::alters).count() > 1;
        List<SchemaChange> unlinked =
                several ? ways.stream().flatMap(way -> way.unlinked().stream()).toList() : List.of();
        if (!unlinked.isEmpty()) {
            return unlinked;
        }
        List<PgTransition> keyless =
                ways.stream().map(PgTransition::withoutNewKeys).toList();
        (several && keyless.stream().anyMatch(PgTransition::alters) ? keyless : ways)
                .forEach(way -> changes.add(way.settled()));
        Map<TableName, Integer> numbers = followed.stream()
                .collect(Collectors.toMap(
                        table -> table.shape.name(), table -> table.number, (one, other) -> one, HashMap::new));
        Moves.inTurn(
                moves, name -> new TableName(name.namespace(), "crossdock_moved_" + numbers.get(name)), (from, to) -> {
                    int number = requireNonNull(numbers.remove(from));
                    numbers.put(to, number);
                    changes.add(new SchemaChange.Renamed(number, to));
                });
        return changes;
    }

    /** Tables are renamed after they are altered, so a shape names the others as they were stored. */
    private static Table referring(Table table, Map<TableName, TableName> names) {
        Inheritance inheritance = table.inheritance();
        return table.moved(
                        table.name(),
                        table.foreignKeys().stream()
                                .map(key -> key.to(names.getOrDefault(key.parent(), key.parent()), key.parentColumns()))
                                .toList())
                .withInheritance(new Inheritance(
                        inheritance.parents().stream()
                                .map(parent -> names.getOrDefault(parent, parent))
                                .toList(),
                        inheritance.columns(),
                        inheritance.checks()));
    }
}
