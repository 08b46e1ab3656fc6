package org.crossdock.task.formats.gravity;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.crossdock.task.EventKind;
import org.crossdock.task.Mode;
import org.crossdock.task.file.Fragment;
import org.crossdock.task.formats.read.Setting;
import org.crossdock.task.formats.write.Events;
import org.crossdock.task.formats.write.Names;
import org.crossdock.task.formats.write.Options;
import org.crossdock.task.formats.write.TableChoice;
import org.crossdock.task.formats.write.Tables;

/** Translates a pipeline's filters, in their order. To Gravity a copied row is an insert. */
final class GravityFilters {
    private record Renamed(Tables tables, String to) {}

    private final Options task;
    private final TableChoice choice;
    private final Mode mode;
    private final List<Renamed> renamed = new ArrayList<>();

    GravityFilters(Options task, TableChoice choice, Mode mode) {
        this.task = task;
        this.choice = choice;
        this.mode = mode;
    }

    void translate(Setting filter) {
        Setting type = filter.key("type").require();
        Setting config = filter.key("config");
        Optional<String> kind = type.as(
                text -> Setting.oneOf(text, List.of("reject", "accept", "delete-dml-column", "rename-dml-column")));
        if (kind.isEmpty()) {
            config.noEffect("The type of the filter is refused.");
            return;
        }
        GravityMatch match = new GravityMatch(config);
        if (match.operationsKey().isGiven() && match.statementsKey().isGiven()) {
            match.statementsKey().refuse("Beside match-dml-op it matches nothing.", "Make two filters of them.");
        }
        switch (kind.get()) {
            case "reject" -> reject(type, match);
            case "accept" -> accept(type, match);
            case "delete-dml-column" -> {
                Setting columns = config.key("columns").require();
                columns.each(name -> name).forEach(name -> column(match, name, Optional.empty(), type, columns));
            }
            default -> rename(type, config, match);
        }
    }

    private void reject(Setting type, GravityMatch match) {
        if (!match.operationsKey().isGiven() && !match.statementsKey().isGiven()) {
            choice.exclude(match.tables("tables.exclude"), type);
            return;
        }
        for (Tables tables : match.tables("events")) {
            if (match.operationsKey().isGiven()) {
                task.ignore(tables, match.operations(), type, match.operationsKey());
            } else {
                task.add("events", tables.rule().with("ignore-sql", match.statements()), type, match.statementsKey());
            }
            if (mode.copies() && match.operations().contains(EventKind.INSERT)) {
                task.copyNoRows(tables, match.operationsKey());
            }
        }
    }

    private void accept(Setting type, GravityMatch match) {
        match.tables("tables");
        type.became("tables");
        if (!match.namespace().equals(Names.ALL)) {
            choice.requireNamespace(List.of(match.namespace()));
        }
        if (!match.names().isEmpty()) {
            choice.exclude(List.of(new Tables(Names.ALL, Names.noneOf(match.names()))));
        }
        Setting events = match.operationsKey().isGiven() ? match.operationsKey() : match.statementsKey();
        if (events.isGiven()) {
            task.add(
                    "events",
                    match.operationsKey().isGiven()
                            ? Tables.ALL.rule().with("only", Events.words(match.operations()))
                            : Tables.ALL
                                    .rule()
                                    .with("only", Events.words(List.of(EventKind.DDL)))
                                    .with("only-sql", match.statements()),
                    events);
            if (mode.copies() && !match.operations().contains(EventKind.INSERT)) {
                task.copyNoRows(Tables.ALL, events);
            }
        }
    }

    private void rename(Setting type, Setting config, GravityMatch match) {
        Setting from = config.key("from").require();
        Setting to = config.key("to").require();
        List<String> before = from.each(name -> name);
        List<String> after = to.each(name -> name);
        if (before.size() != after.size()) {
            to.refuse("It does not have as many names as from.", "Give each column one new name.");
        }
        for (int i = 0; i < Math.min(before.size(), after.size()); i++) {
            column(match, before.get(i), Optional.of(after.get(i)), type, from);
        }
        to.became("columns");
    }

    /** Renames the column, or else drops it. */
    private void column(GravityMatch match, String name, Optional<String> newName, Setting type, Setting origin) {
        match.refuseEvents("A rule for a column holds for all changes of a table.");
        for (Tables tables : match.tables("columns")) {
            if (renamed.stream()
                    .anyMatch(earlier ->
                            earlier.to().equals(name) && earlier.tables().mayOverlap(tables))) {
                origin.refuse(
                        "It names a column by what an earlier filter renamed it to.",
                        "Say in one step what becomes of the source's column.");
            }
            Fragment.Keys rule = tables.rule().with("column", name);
            task.add(
                    "columns",
                    newName.isPresent() ? rule.with("rename", newName) : rule.with("drop", "true"),
                    type,
                    origin);
            newName.ifPresent(to -> renamed.add(new Renamed(tables, to)));
        }
    }
}
