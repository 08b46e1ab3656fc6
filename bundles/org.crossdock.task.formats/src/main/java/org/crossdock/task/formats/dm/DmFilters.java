package org.crossdock.task.formats.dm;

import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.crossdock.task.EventKind;
import org.crossdock.task.Mode;
import org.crossdock.task.Regex;
import org.crossdock.task.file.Fragment;
import org.crossdock.task.file.TaskKeys;
import org.crossdock.task.formats.read.Setting;
import org.crossdock.task.formats.write.Events;
import org.crossdock.task.formats.write.Names;
import org.crossdock.task.formats.write.Options;
import org.crossdock.task.formats.write.Tables;

/** Translates the filters of binlog events, and those by expression. */
record DmFilters(Options source, Mode mode) {
    /** The events that Crossdock tells apart, by DM's names. */
    static final Map<String, EventKind> KINDS = Stream.of(EventKind.values())
            .filter(kind -> kind != EventKind.ADD_COLUMN)
            .collect(Collectors.toMap(DmFilters::nameOf, kind -> kind, (first, second) -> first, LinkedHashMap::new));

    private static final String NOT_CARRIED = "(create|alter) (database|schema)|(create|drop) view";
    private static final String DROP_DATABASE = "drop (database|schema)";

    static String nameOf(EventKind kind) {
        String word = TaskKeys.word(kind).replace('-', ' ');
        return kind == EventKind.DML || kind == EventKind.DDL ? "all " + word : word;
    }

    void ofSource(Setting config, boolean taskIsCaseSensitive) {
        Setting filters = config.key("filters");
        Setting caseSensitive = config.key("case-sensitive");
        if (filters.isGiven() && caseSensitive.flag(false) != taskIsCaseSensitive) {
            caseSensitive.refuse(
                    "The source's filters and the task differ in whether case counts.",
                    "Set case-sensitive alike in both.");
        }
        caseSensitive.noEffect("The task's own key decides.");
        filters.items().forEach(rule -> whileStreaming(rule, this::events));
    }

    void ofInstance(Setting instance, DmSections sections) {
        sections.named(instance.key("filter-rules"), "filters").forEach(rule -> whileStreaming(rule, this::events));
        sections.named(instance.key("expression-filters"), "expression-filter")
                .forEach(rule -> whileStreaming(rule, this::expression));
    }

    private void whileStreaming(Setting rule, Consumer<Setting> translation) {
        if (mode.streams()) {
            translation.accept(rule);
        } else {
            rule.noEffect("The task does not stream.");
        }
    }

    /**
     * The events that a list names.
     *
     * @param dropDatabase whether that is one of them
     */
    private record Matched(Set<EventKind> kinds, boolean dropDatabase) {
        /** The first entry that covers an event decides, and one that starts with none decides against it. */
        static Matched by(Setting events) {
            Set<EventKind> decided = EnumSet.noneOf(EventKind.class);
            Set<EventKind> kinds = EnumSet.noneOf(EventKind.class);
            List<Boolean> onDatabase = new ArrayList<>();
            for (String entry : events.each(Matched::known)) {
                boolean matches = !entry.startsWith("none");
                String name = entry.replace("none", "all");
                Stream.of(EventKind.values())
                        .filter(kind -> name.equals("all") || KINDS.containsKey(name) && kind.is(KINDS.get(name)))
                        .filter(kind -> decided.add(kind) && matches)
                        .forEach(kinds::add);
                if (name.matches("all|all ddl|" + DROP_DATABASE)) {
                    onDatabase.add(matches);
                }
            }
            return new Matched(kinds, !onDatabase.isEmpty() && onDatabase.get(0));
        }

        private static String known(String event) {
            String name = event.toLowerCase(Locale.ROOT);
            return name.matches("all|none( dml| ddl)?|" + NOT_CARRIED + "|" + DROP_DATABASE)
                    ? name
                    : Setting.oneOf(name, KINDS.keySet());
        }
    }

    private void events(Setting rule) {
        Setting events = rule.key("events");
        Setting patterns = rule.key("sql-pattern");
        Setting action = rule.key("action").require();
        Tables tables = DmPatterns.of(rule, "events");
        Matched matched = Matched.by(events);
        Set<EventKind> kinds = EnumSet.noneOf(EventKind.class);
        kinds.addAll(matched.kinds());
        List<Object> sql = new ArrayList<>(patterns.each(Regex::of));
        boolean forSchema = !DmPatterns.isForTables(rule);
        Fragment.Keys ours = tables.rule();
        switch (action.choice("Ignore", "Do", "Error")) {
            case "Ignore" -> {
                if (forSchema && matched.dropDatabase() && !kinds.contains(EventKind.DROP_TABLE)) {
                    sql.add(Events.DROP_DATABASE);
                }
                ours = ours.with("ignore", unlessEmpty(kinds).map(Events::words))
                        .with("ignore-sql", unlessEmpty(sql).map(Events::texts));
            }
            case "Do" -> {
                ours = kinds.isEmpty()
                        ? ours.with("ignore", Events.words(List.of(EventKind.DML, EventKind.DDL)))
                        : ours.with("only", Events.words(kinds))
                                .with("only-sql", unlessEmpty(sql).map(Events::texts));
                if (forSchema && !matched.dropDatabase() && kinds.contains(EventKind.DROP_TABLE)) {
                    ours = ours.with("ignore-sql", Events.texts(List.of(Events.DROP_DATABASE)));
                }
            }
            default -> {
                if (forSchema && matched.dropDatabase()) {
                    kinds.add(EventKind.DROP_TABLE);
                }
                if (!sql.isEmpty()
                        || kinds.contains(EventKind.DDL)
                        || !kinds.stream().allMatch(EventKind::canBeHeld)) {
                    action.refuse(
                            "Crossdock cannot stop at a row, a CREATE TABLE, a TRUNCATE or a pattern of SQL.",
                            "Name the other kinds of DDL one by one.");
                }
                ours = ours.with("stop", unlessEmpty(kinds).map(Events::words));
            }
        }
        if (ours.equals(tables.rule())) {
            Stream.of(events, patterns, action)
                    .forEach(key -> key.noEffect("The rule names nothing that Crossdock would carry over."));
        } else {
            source.add(
                    "events",
                    ours,
                    Stream.of(events, patterns, action).filter(Setting::isGiven).toArray(Setting[]::new));
        }
    }

    private static <T extends Collection<?>> Optional<T> unlessEmpty(T items) {
        return Optional.of(items).filter(any -> !any.isEmpty());
    }

    private void expression(Setting rule) {
        Setting schema = rule.key("schema");
        Setting table = rule.key("table");
        Tables tables = new Tables(Names.literal(schema.required()), Names.literal(table.required()));
        condition(tables, EventKind.INSERT, rule.keys("insert-value-expr"));
        condition(tables, EventKind.UPDATE, rule.keys("update-old-value-expr", "update-new-value-expr"));
        condition(tables, EventKind.DELETE, rule.keys("delete-value-expr"));
        Stream.of(schema, table).forEach(key -> key.became("events"));
    }

    private void condition(Tables tables, EventKind kind, List<Setting> keys) {
        Setting[] given = keys.stream().filter(Setting::isGiven).toArray(Setting[]::new);
        Fragment.Keys rule = tables.rule().with("ignore", Events.words(List.of(kind)));
        for (Setting key : given) {
            rule = rule.with(key.name().matches("(?i)(delete|update-old)-.*") ? "old" : "new", key.required());
        }
        if (given.length > 0) {
            source.add("events", rule, given);
        }
    }
}
