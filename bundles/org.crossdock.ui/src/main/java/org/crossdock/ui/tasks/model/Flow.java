package org.crossdock.ui.tasks.model;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.crossdock.engine.progress.Amounts;
import org.crossdock.task.ColumnRule;
import org.crossdock.task.Route;
import org.crossdock.task.RuleSet;
import org.crossdock.task.ServerSpec;
import org.crossdock.task.SourceSpec;
import org.crossdock.task.TableFilter;
import org.crossdock.task.TablePattern;
import org.crossdock.task.Task;
import org.crossdock.task.file.KeyPath;
import org.crossdock.ui.connections.Connection;
import org.crossdock.ui.kit.Icon;

/** A task as boxes in columns, from its sources through its rules to its target, and the lines between them. */
public record Flow(List<Flow.Stage> stages, Set<Flow.Line> lines) {
    public static final Flow EMPTY = new Flow(List.of(), Set.of());
    static final int MOST_BOXES = 5;
    private static final KeyPath TABLES = KeyPath.of("tables");

    public record Stage(String title, List<Box> boxes) {}

    /** @param place the part of the task that a click leads to */
    public record Box(String id, Icon icon, String title, String detail, KeyPath place) {}

    public record Line(Box from, Box to) {}

    /** Draws on the real tables where the routing is complete, and else on the patterns. */
    public static Flow of(Task task, Routing routing, BiFunction<String, ServerSpec, Connection> connections) {
        Map<String, Box> sources = new LinkedHashMap<>();
        for (SourceSpec source : task.sources()) {
            sources.put(
                    source.id(),
                    server(connections.apply(source.id(), source.server()), Sources.LIST.item(sources.size())));
        }
        List<ColumnRule> columnRules = Stream.concat(
                        task.sources().stream().map(SourceSpec::rules), Stream.of(task.rules()))
                .flatMap(rules -> rules.columns().stream())
                .toList();
        List<Box> ends = new ArrayList<>();
        if (!columnRules.isEmpty()) {
            String columns = columnRules.stream()
                    .map(ColumnRule::column)
                    .distinct()
                    .limit(10)
                    .collect(joining(", "));
            ends.add(new Box(
                    "columns",
                    Icon.RANGE,
                    Amounts.count(columnRules.size(), "column rule"),
                    columns,
                    KeyPath.of("columns")));
        }
        ends.add(server(connections.apply("target", task.target()), Sources.TARGET));
        List<List<Box>> starts = routing.complete() && !routing.taken().isEmpty()
                ? byTables(task, routing, sources)
                : byPatterns(task, sources);
        List<String> titles = new ArrayList<>(List.of("Sources", "Tables", "Routes", "Columns", "Target"));
        if (columnRules.isEmpty()) {
            titles.remove("Columns");
        }
        List<List<Box>> ways = starts.stream()
                .map(way -> Stream.concat(way.stream(), ends.stream()).toList())
                .toList();
        return join(titles, ways, List.copyOf(sources.values()));
    }

    private static Box server(Connection connection, KeyPath place) {
        return new Box(
                place.toString(),
                connection.icon(),
                connection.name(),
                connection.server().address().toString().replaceFirst("//.*@", "//"),
                place);
    }

    private static List<List<Box>> byTables(Task task, Routing routing, Map<String, Box> sources) {
        List<Routing.Row> taken = routing.taken();
        Map<Optional<Route>, Box> rules = new HashMap<>();
        taken.stream()
                .collect(Collectors.groupingBy(Routing.Row::route))
                .forEach((route, rows) -> rules.put(
                        route, rule(task, route, Amounts.count(rows.size(), "table") + Routing.merging(rows))));
        List<List<Box>> ways = new ArrayList<>();
        taken.stream()
                .collect(Collectors.groupingBy(
                        row -> List.of(row.sourceId(), row.table().name().namespace()),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .forEach((origin, rows) -> {
                    String detail = Amounts.count(rows.size(), "table") + ", "
                            + Amounts.bytes(rows.stream()
                                    .mapToLong(row -> row.table().bytes())
                                    .sum());
                    Box namespace = new Box(origin.toString(), Icon.NAMESPACE, origin.get(1), detail, TABLES);
                    rows.stream()
                            .map(Routing.Row::route)
                            .distinct()
                            .forEach(route -> ways.add(List.of(
                                    requireNonNull(sources.get(origin.get(0))),
                                    namespace,
                                    requireNonNull(rules.get(route)))));
                });
        return ways;
    }

    private static List<List<Box>> byPatterns(Task task, Map<String, Box> sources) {
        return task.sources().stream()
                .flatMap(source ->
                        byPatterns(task, source.rules().before(task.rules()), requireNonNull(sources.get(source.id()))))
                .toList();
    }

    private static Stream<List<Box>> byPatterns(Task task, RuleSet own, Box source) {
        TableFilter filter = own.tables();
        String first = filter.include().stream()
                .findFirst()
                .map(TablePattern::toString)
                .orElse("");
        Box tables = new Box(
                filter.toString(),
                Icon.TABLE,
                filter.include().size() == 1
                        ? first
                        : Amounts.count(filter.include().size(), "pattern"),
                filter.exclude().isEmpty()
                        ? "nothing excluded"
                        : Amounts.count(filter.exclude().size(), "exclusion"),
                TABLES);
        List<Box> rules = own.routes().isEmpty()
                ? List.of(rule(task, Optional.empty(), "no routes"))
                : own.routes().stream()
                        .map(route -> rule(task, Optional.of(route), "from " + route.from()))
                        .toList();
        return rules.stream().map(rule -> List.of(source, tables, rule));
    }

    private static Box rule(Task task, Optional<Route> route, String detail) {
        KeyPath place = route.map(rule -> placeOf(task, rule)).orElse(KeyPath.of("routes"));
        return new Box(
                place.toString(),
                Icon.TASK,
                route.map(rule -> "to " + rule.to()).orElse("Same names"),
                detail,
                place);
    }

    private static KeyPath placeOf(Task task, Route route) {
        for (int i = 0; i < task.sources().size(); i++) {
            int index = task.sources().get(i).rules().routes().indexOf(route);
            if (index >= 0) {
                return Sources.LIST.item(i).key("routes").item(index);
            }
        }
        return KeyPath.of("routes").item(task.routes().indexOf(route));
    }

    /** Each way has one box of each stage. Past the most that fit, the boxes of a stage share one. */
    private static Flow join(List<String> titles, List<List<Box>> ways, List<Box> sources) {
        List<Stage> stages = new ArrayList<>();
        Map<Box, Box> folded = new HashMap<>();
        for (int index = 0; index < titles.size(); index++) {
            int column = index;
            List<Box> boxes = column == 0
                    ? sources
                    : ways.stream().map(way -> way.get(column)).distinct().toList();
            if (boxes.size() > MOST_BOXES) {
                List<Box> rest = boxes.subList(MOST_BOXES - 1, boxes.size());
                Box more = new Box(
                        "more" + column,
                        Icon.RANGE,
                        Amounts.exact(rest.size()) + " more",
                        rest.stream().limit(10).map(Box::title).collect(joining(", ")),
                        rest.get(0).place());
                rest.forEach(box -> folded.put(box, more));
            }
            stages.add(new Stage(
                    titles.get(column),
                    boxes.stream()
                            .map(box -> folded.getOrDefault(box, box))
                            .distinct()
                            .toList()));
        }
        Set<Line> lines = new LinkedHashSet<>();
        for (List<Box> way : ways) {
            for (int index = 1; index < way.size(); index++) {
                lines.add(new Line(
                        folded.getOrDefault(way.get(index - 1), way.get(index - 1)),
                        folded.getOrDefault(way.get(index), way.get(index))));
            }
        }
        return new Flow(stages, lines);
    }
}
