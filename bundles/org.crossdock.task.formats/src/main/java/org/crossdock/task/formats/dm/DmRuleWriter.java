package org.crossdock.task.formats.dm;

import static java.util.Objects.requireNonNull;
import static org.crossdock.task.formats.dm.DmWriter.take;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.crossdock.task.EventKind;
import org.crossdock.task.TablePattern;
import org.crossdock.task.file.Fragment;
import org.crossdock.task.formats.read.Setting;
import org.crossdock.task.formats.write.Events;

/** Writes a task's rules as DM's named ones. Sources that have the same rule share it. */
final class DmRuleWriter {
    private final Map<String, Map<Fragment, String>> sections = new LinkedHashMap<>();
    private final Set<String> targets = new HashSet<>();
    private int sources;
    private boolean manyToOne;

    /** Whether several tables may go into one. */
    boolean mayMerge() {
        return sources > 1 || manyToOne;
    }

    String name(String section, Fragment rule) {
        Map<Fragment, String> named = sections.computeIfAbsent(section, any -> new LinkedHashMap<>());
        named.putIfAbsent(rule, section + "-" + (named.size() + 1));
        return requireNonNull(named.get(rule));
    }

    Fragment.Keys addSectionsTo(Fragment.Keys task) {
        Fragment.Keys whole = task;
        for (var section : sections.entrySet()) {
            whole = whole.with(
                    section.getKey(),
                    new Fragment.Keys(section.getValue().entrySet().stream()
                            .map(rule -> Map.entry(rule.getValue(), rule.getKey()))
                            .toList()));
        }
        return whole;
    }

    Fragment.Keys addRulesTo(Fragment.Keys instance, Setting source, Setting task) {
        sources++;
        Function<String, List<Setting>> rules = key -> Stream.of(source, task)
                .flatMap(owner -> owner.key(key).items().stream())
                .toList();
        if (source.key("tables").isGiven()) {
            task.key("tables")
                    .keys("include", "within", "exclude")
                    .forEach(key -> key.noEffect("The source has its own."));
        }
        List<Setting> routes = rules.apply("routes");
        List<Setting> columns = rules.apply("columns");
        List<Setting> events = rules.apply("events");
        return instance.with(
                        "block-allow-list",
                        name(
                                "block-allow-list",
                                tables((source.key("tables").isGiven() ? source : task).key("tables"))))
                .with(
                        "route-rules",
                        names(
                                "routes",
                                routes.stream().flatMap(route -> route(route, routes.size() == 1, columns).stream())))
                .with(
                        "column-mapping-rules",
                        names("column-mappings", columns.stream().flatMap(rule -> mapping(rule, columns).stream())))
                .with(
                        "filter-rules",
                        names(
                                "filters",
                                events.stream()
                                        .filter(rule -> !hasCondition(rule))
                                        .flatMap(DmRuleWriter::filters)))
                .with(
                        "expression-filters",
                        names(
                                "expression-filter",
                                events.stream()
                                        .filter(DmRuleWriter::hasCondition)
                                        .flatMap(DmRuleWriter::expressions)));
    }

    private Optional<Fragment> names(String section, Stream<Fragment.Keys> rules) {
        return listed(rules.map(rule -> Fragment.of(name(section, rule))));
    }

    private static Optional<Fragment> listed(Stream<? extends Fragment> items) {
        return Optional.of(items.<Fragment>map(item -> item).distinct().toList())
                .filter(list -> !list.isEmpty())
                .map(Fragment.Items::new);
    }

    private static List<DmHalf.Pair> patterns(Setting list) {
        list.equivalent("It is written.");
        return list.each(DmHalf.Pair::of);
    }

    /** DM reads ignore-dbs only without do-dbs, and ignore-tables only without do-tables. */
    private static Fragment tables(Setting tables) {
        List<DmHalf.Pair> include = patterns(tables.key("include"));
        List<DmHalf.Pair> within = patterns(tables.key("within"));
        List<DmHalf.Pair> exclude = patterns(tables.key("exclude"));
        Predicate<List<DmHalf.Pair>> whole =
                list -> list.stream().allMatch(pair -> pair.table().isAll());
        if (!whole.test(within)) {
            tables.key("within").lacks("DM narrows a list of tables only by databases.");
        }
        if (whole.test(include) && within.isEmpty()) {
            return Fragment.Keys.NONE.with("do-dbs", schemas(include)).with("ignore-tables", entries(exclude));
        }
        if (!exclude.isEmpty() && !(whole.test(exclude) && within.isEmpty())) {
            tables.key("exclude")
                    .refuse(
                            "In DM, a list of tables to include wins over one to leave out.",
                            "Include either whole databases, or just the tables to migrate.");
        }
        return Fragment.Keys.NONE
                .with("do-dbs", schemas(exclude.isEmpty() && within.isEmpty() ? include : within))
                .with("ignore-dbs", schemas(exclude))
                .with("do-tables", entries(include));
    }

    private static Optional<Fragment> schemas(List<DmHalf.Pair> patterns) {
        return listed(patterns.stream().map(pair -> Fragment.of(pair.schema().text())));
    }

    private static Optional<Fragment> entries(List<DmHalf.Pair> patterns) {
        return listed(patterns.stream()
                .map(pair -> Fragment.Keys.NONE
                        .with("db-name", pair.schema().text())
                        .with("tbl-name", pair.table().text())));
    }

    private Optional<Fragment.Keys> route(Setting route, boolean alone, List<Setting> columns) {
        if (alone) {
            take(route.key("first"));
        } else {
            route.key("first").lacks("In DM, the order of routes does not count.");
        }
        String pattern = take(route.key("from")).orElseThrow();
        take(route.key("to"));
        return route.key("from")
                .as(DmHalf.Pair::of)
                .flatMap(from -> route.key("to").as(text -> {
                    DmHalf.Pair to = DmHalf.Pair.of(text);
                    Optional<String> schema = to.schema().isAll()
                            ? from.schema().name()
                            : to.schema().name();
                    if (schema.isEmpty()
                            || to.table().name().isEmpty() && !to.table().isAll()) {
                        throw Setting.objection(
                                "DM routes to one database, and to one table or each table's own name.",
                                "Write a route for each name.");
                    }
                    manyToOne |= from.schema().name().isEmpty()
                            || from.table().name().isEmpty() && !to.table().isAll()
                            || !targets.add(text);
                    Fragment.Keys rule = from.rule(true)
                            .with("target-schema", schema)
                            .with("target-table", to.table().name());
                    for (Setting column : columns) {
                        if (column.key("fill").isGiven()
                                && column.key("table").required().equals(pattern)) {
                            rule = extract(rule, column);
                        }
                    }
                    return rule;
                }));
    }

    private static Fragment.Keys extract(Fragment.Keys route, Setting column) {
        String part = column.key("fill").required().replace("namespace", "schema");
        column.key("fill").warn("DM fills this column, but does not add it.", "Create the target table with it first.");
        column.keys("table", "key", "type").forEach(DmWriter::take);
        return route.with(
                "extract-" + part,
                Fragment.Keys.NONE
                        .with(part + "-regexp", take(column.key("extract")).orElse("(.*)"))
                        .with("target-column", take(column.key("column"))));
    }

    private static Optional<Fragment.Keys> mapping(Setting rule, List<Setting> columns) {
        Setting partition = rule.key("partition-id");
        Setting table = rule.key("table");
        String column = take(rule.key("column")).orElseThrow();
        take(table);
        Optional<Setting> value = rule.keys("partition-id", "prefix", "suffix").stream()
                .filter(Setting::isPresent)
                .findFirst();
        if (value.isPresent()
                && columns.stream()
                                .filter(other -> !other.key("fill").isGiven()
                                        && other.key("table").text().equals(table.text()))
                                .count()
                        > 1) {
            table.refuse("DM maps only one column of a table.", "Keep one rule for it.");
        }
        return value.flatMap(key -> table.as(pattern -> {
            key.warn("DM takes column mappings only before version 6.6.", "Use such a version.");
            List<Setting> arguments =
                    key == partition ? partition.keys("instance", "namespace", "table", "separator") : List.of(key);
            return DmHalf.Pair.of(pattern)
                    .rule(false)
                    .with("expression", key == partition ? "partition id" : "add " + key.name())
                    .with("source-column", column)
                    .with("target-column", column)
                    .with(
                            "arguments",
                            new Fragment.Items(arguments.stream()
                                    .map(argument -> Fragment.of(argument.exactText()))
                                    .toList()));
        }));
    }

    private static boolean hasCondition(Setting rule) {
        return rule.key("old").isGiven() || rule.key("new").isGiven();
    }

    private static List<String> events(Setting kinds) {
        kinds.equivalent("It is written.");
        return kinds.each(word -> Setting.oneOf(
                DmFilters.nameOf(EventKind.valueOf(word.toUpperCase(Locale.ROOT).replace('-', '_'))),
                DmFilters.KINDS.keySet()));
    }

    /** Each of our keys is a test of its own, as each of DM's rules is. */
    private static Stream<Fragment.Keys> filters(Setting rule) {
        take(rule.key("table"));
        Fragment.Keys tables = rule.key("table")
                .as(pattern -> DmHalf.Pair.of(pattern).rule(false))
                .orElse(Fragment.Keys.NONE);
        List<Fragment.Keys> filters = new ArrayList<>();
        for (String[] keys : new String[][] {{"ignore", "Ignore"}, {"only", "Do"}, {"stop", "Error"}}) {
            List<String> events = new ArrayList<>(events(rule.key(keys[0])));
            if (events.contains("drop table")) {
                events.add("drop database");
            }
            if (keys[0].equals("only") && events.contains("create table")) {
                events.add("create database");
            }
            listed(events.stream().map(Fragment::of))
                    .ifPresent(list -> filters.add(tables.with("events", list).with("action", keys[1])));
            Setting sql = rule.key(keys[0] + "-sql");
            sql.equivalent("It is written.");
            listed(sql.each(Fragment::of).stream())
                    .ifPresent(list -> filters.add(tables.with(
                                    "events",
                                    Optional.of(Events.texts(List.of("all"))).filter(any -> keys[0].equals("only")))
                            .with("sql-pattern", list)
                            .with("action", keys[1])));
        }
        return filters.stream();
    }

    private static Stream<Fragment.Keys> expressions(Setting rule) {
        take(rule.key("table"));
        Optional<String> before = take(rule.key("old"));
        Optional<String> after = take(rule.key("new"));
        List<String> events = events(rule.key("ignore"));
        return rule
                .key("table")
                .as(pattern -> TablePattern.parse(pattern)
                        .exactName()
                        .orElseThrow(() -> Setting.objection(
                                "DM's conditions are each for one table.", "Write a rule for each table.")))
                .stream()
                .map(table ->
                        Fragment.Keys.NONE.with("schema", table.namespace()).with("table", table.name()))
                .flatMap(table -> events.stream()
                        .map(event -> event.equals("update")
                                ? table.with("update-old-value-expr", before).with("update-new-value-expr", after)
                                : table.with(event + "-value-expr", before.or(() -> after))));
    }
}
