package org.crossdock.task.formats.gravity;

import java.util.List;
import java.util.stream.Stream;
import org.crossdock.task.EventKind;
import org.crossdock.task.Regex;
import org.crossdock.task.file.Fragment;
import org.crossdock.task.formats.read.Setting;
import org.crossdock.task.formats.write.Events;
import org.crossdock.task.formats.write.Names;
import org.crossdock.task.formats.write.Tables;

/** The matchers of a filter or a route. All that are given must hold. */
final class GravityMatch {
    private static final List<String> MATCHERS =
            List.of("match-schema", "match-table", "match-table-regex", "match-dml-op", "match-ddl-regex");

    private final Setting schema;
    private final Setting globs;
    private final Setting regexes;
    private final Setting operations;
    private final Setting statements;

    GravityMatch(Setting owner) {
        schema = owner.key("match-schema");
        globs = owner.key("match-table");
        regexes = owner.key("match-table-regex");
        operations = owner.key("match-dml-op");
        statements = owner.key("match-ddl-regex");
        owner.members().stream()
                .filter(key -> key.name().startsWith("match") && !MATCHERS.contains(key.name()))
                .forEach(key -> key.refuse("Gravity has no such matcher.", "Use " + String.join(", ", MATCHERS) + "."));
        if (globs.isGiven() && regexes.isGiven()) {
            regexes.refuse(
                    "Crossdock matches a table's name against a glob or a regular expression, and not both at once.",
                    "Keep one of them.");
        }
        Stream.of(schema, globs)
                .filter(key -> key.isPresent() && !key.isGiven())
                .forEach(key -> key.refuse("An empty matcher matches no table.", "Write * for all of them."));
    }

    Names namespace() {
        return schema.as(Names::glob).orElse(Names.ALL);
    }

    /** Empty for all. */
    List<Names> names() {
        return globs.isGiven() ? globs.each(Names::glob) : regexes.each(Names::containing);
    }

    /** The tables that match, which go into the given key of ours. */
    List<Tables> tables(String ours) {
        Stream.of(schema, globs, regexes).filter(Setting::isGiven).forEach(key -> key.became(ours));
        return (names().isEmpty() ? List.of(Names.ALL) : names())
                .stream().map(name -> new Tables(namespace(), name)).toList();
    }

    Setting operationsKey() {
        return operations;
    }

    List<EventKind> operations() {
        return operations.each(word -> EventKind.valueOf(Setting.oneOf(word, List.of("INSERT", "UPDATE", "DELETE"))));
    }

    Setting statementsKey() {
        return statements;
    }

    /** Ours ignore case unless told. */
    Fragment statements() {
        return Events.texts(statements.each(regex -> Regex.of("(?-i)" + regex)));
    }

    void refuseEvents(String cause) {
        Stream.of(operations, statements).forEach(key -> key.lacks(cause));
    }
}
