package org.crossdock.task.formats.dm;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.crossdock.task.Regex;
import org.crossdock.task.file.Fragment;
import org.crossdock.task.formats.read.Setting;
import org.crossdock.task.formats.write.Names;
import org.crossdock.task.formats.write.Options;
import org.crossdock.task.formats.write.TableChoice;
import org.crossdock.task.formats.write.Tables;

/** Translates an instance's block and allow list, routes and column mappings. */
record DmRules(Options source, DmSections sections) {
    void translate(Setting instance, TableChoice tables) {
        Setting newer = instance.key("block-allow-list");
        Setting older = instance.key("black-white-list");
        if (newer.isGiven()) {
            older.noEffect("As in DM, block-allow-list wins.");
        }
        sections.named(newer.isGiven() ? newer : older, "block-allow-list", "black-white-list").stream()
                .limit(1)
                .forEach(list -> select(list, tables));
        Stream.of("dm_heartbeat", "metrics_schema", "inspection_schema").forEach(tables::spare);
        sections.named(instance.key("route-rules"), "routes").forEach(this::route);
        List<Setting> mappings = sections.named(instance.key("column-mapping-rules"), "column-mappings").stream()
                .sorted(Comparator.comparing(rule -> !DmPatterns.isForTables(rule)))
                .toList();
        mappings.forEach(this::mapping);
        mappings.stream()
                .filter(rule -> !DmPatterns.isForTables(rule))
                .forEach(rule -> refuseIfShadowed(rule, mappings));
    }

    private static void select(Setting list, TableChoice tables) {
        Setting doDbs = list.key("do-dbs");
        Setting ignoreDbs = list.key("ignore-dbs");
        Setting doTables = list.key("do-tables");
        Setting ignoreTables = list.key("ignore-tables");
        if (doDbs.isGiven()) {
            tables.requireNamespace(doDbs.each(DmPatterns::names), doDbs);
            ignoreDbs.noEffect("DM does not read it beside do-dbs.");
        } else {
            tables.exclude(
                    ignoreDbs.each(DmPatterns::names).stream().map(Tables::in).toList(), ignoreDbs);
        }
        if (doTables.isGiven()) {
            tables.require(listed(doTables, "tables"));
            ignoreTables.noEffect("In DM, do-tables wins, and all other tables are left out anyway.");
        } else {
            tables.exclude(listed(ignoreTables, "tables.exclude"));
        }
    }

    private static List<Tables> listed(Setting list, String ours) {
        List<Tables> tables = new ArrayList<>();
        for (Setting entry : list.items()) {
            tables.add(
                    new Tables(DmPatterns.required(entry.key("db-name")), DmPatterns.required(entry.key("tbl-name"))));
            entry.keys("db-name", "tbl-name").forEach(key -> key.became(ours));
        }
        return tables;
    }

    private void route(Setting rule) {
        Tables from = DmPatterns.of(rule, "routes");
        if (DmPatterns.isForTables(rule) && from.name().equals(Names.ALL)) {
            // With a plain star it would rank as a route for the namespace.
            from = new Tables(from.namespace(), Names.matching(".*"));
        }
        Setting schema = rule.key("target-schema");
        Setting table = rule.key("target-table");
        source.add(
                "routes",
                from.routeTo(new Tables(
                        Names.literal(schema.required()),
                        table.as(Names::literal).orElse(Names.ALL))),
                schema);
        table.text().ifPresent(any -> table.became("routes"));
        extract(rule, from, "table", "table");
        extract(rule, from, "schema", "namespace");
        extract(rule, from, "source", "source");
    }

    private void extract(Setting route, Tables tables, String theirs, String ours) {
        Setting extract = route.key("extract-" + theirs);
        if (extract.isGiven()) {
            Setting regex = extract.key(theirs + "-regexp");
            Setting column = extract.key("target-column");
            source.add(
                    "columns",
                    tables.rule()
                            .with("column", column.required())
                            .with("fill", ours)
                            .with("extract", regex.require().as(Regex::of))
                            .with("key", "true"),
                    regex,
                    column);
        }
    }

    private void mapping(Setting rule) {
        Setting expression = rule.key("expression").require();
        Setting column = rule.key("target-column");
        Setting arguments = rule.key("arguments").require();
        List<String> given = arguments.items().stream().map(Setting::exactText).toList();
        Fragment.Keys ours = DmPatterns.of(rule, "columns").rule().with("column", column.required());
        String kind = expression.choice("partition id", "add prefix", "add suffix");
        if (kind.equals("partition id") && (given.size() == 3 || given.size() == 4)) {
            source.add("columns", ours.with("partition-id", partitionId(given)), expression, column, arguments);
        } else if (!kind.equals("partition id") && given.size() == 1) {
            source.add(
                    "columns", ours.with(kind.substring("add ".length()), given.get(0)), expression, column, arguments);
        } else {
            arguments.refuse(
                    "Their number does not fit the expression.",
                    "Give one for a prefix or a suffix, and three or four for a partition id.");
        }
        rule.noEffect("DM reads and writes target-column alone.", "source-column");
    }

    private static Fragment partitionId(List<String> arguments) {
        List<String> names = List.of("instance", "namespace", "table", "separator");
        Fragment.Keys keys = Fragment.Keys.NONE;
        for (int i = 0; i < arguments.size(); i++) {
            keys = keys.with(names.get(i), Optional.of(arguments.get(i)).filter(text -> !text.isEmpty()));
        }
        return keys;
    }

    /** DM gives a table one mapping, where Crossdock gives one to each column. */
    private static void refuseIfShadowed(Setting forSchema, List<Setting> mappings) {
        Setting column = forSchema.key("target-column");
        if (mappings.stream()
                .anyMatch(other -> DmPatterns.isForTables(other)
                        && !other.key("target-column").text().equals(column.text())
                        && DmPatterns.of(other, "columns").mayOverlap(DmPatterns.of(forSchema, "columns")))) {
            column.refuse(
                    "In DM, a mapping of another column for some of these tables would replace this one. Crossdock would apply both.",
                    "Give this rule a table-pattern.");
        }
    }
}
