package org.crossdock.task;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.TableName;

/** The rules of a task, or those that one source has beside them. */
public record RuleSet(
        TableFilter tables, List<Route> routes, List<ColumnRule> columns, List<RowRule> rows, List<EventRule> events) {
    public static final RuleSet NONE = new RuleSet(TableFilter.NONE, List.of(), List.of(), List.of(), List.of());

    /** These rules ahead of the others, and these tables in place of theirs if any are named. */
    public RuleSet before(RuleSet others) {
        return new RuleSet(
                tables.include().isEmpty() ? others.tables : tables,
                both(routes, others.routes),
                both(columns, others.columns),
                both(rows, others.rows),
                both(events, others.events));
    }

    static <T> List<T> both(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    /** The routes that have the same claim to decide where a table goes. More than one is a conflict. */
    public List<Route> routesFor(TableName table) {
        List<Route> matching =
                routes.stream().filter(route -> route.from().matches(table)).toList();
        return Stream.of(
                        matching.stream().filter(Route::first).limit(1),
                        matching.stream().filter(route -> !route.takesNamespaces()))
                .map(Stream::toList)
                .filter(level -> !level.isEmpty())
                .findFirst()
                .orElse(matching);
    }

    public Optional<Problem> conflict(TableName table) {
        return Optional.of(routesFor(table))
                .filter(rivals -> rivals.size() > 1)
                .map(rivals -> new Problem(
                        Problem.Code.BAD_TASK,
                        table.toString(),
                        "The routes " + rivals.get(0) + " and " + rivals.get(1)
                                + " both match it, and neither goes first.",
                        "Narrow one of them, or give one first: true."));
    }

    /** The conditions that a table's rows must all meet. */
    public List<String> conditionsFor(TableName table) {
        return rows.stream()
                .filter(rule -> rule.table().matches(table))
                .map(RowRule::where)
                .distinct()
                .sorted()
                .toList();
    }

    public List<EventRule> eventsFor(TableName table) {
        return events.stream().filter(rule -> rule.table().matches(table)).toList();
    }

    RuleSet ignoringCase() {
        return new RuleSet(
                new TableFilter(folded(tables.include()), folded(tables.within()), folded(tables.exclude())),
                routes.stream()
                        .map(route -> new Route(route.from().ignoringCase(), route.to(), route.first()))
                        .toList(),
                columns.stream()
                        .map(rule -> rule.on(rule.table().ignoringCase()))
                        .toList(),
                rows.stream()
                        .map(rule -> new RowRule(rule.table().ignoringCase(), rule.where()))
                        .toList(),
                events.stream()
                        .map(rule -> rule.on(rule.table().ignoringCase()))
                        .toList());
    }

    private static List<TablePattern> folded(List<TablePattern> patterns) {
        return patterns.stream().map(TablePattern::ignoringCase).toList();
    }

    /** With the columns that are filled from the source's id given their value. */
    RuleSet from(String sourceId) {
        return new RuleSet(
                tables,
                routes,
                columns.stream()
                        .map(rule -> rule.giving(rule.value()
                                .map(value -> value instanceof ValueRule.ShardName name
                                                && name.part() == ValueRule.ShardName.Part.SOURCE
                                        ? name.from(sourceId, "Source " + sourceId)
                                        : value)))
                        .toList(),
                rows,
                events);
    }
}
