package org.crossdock.task.file;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.crossdock.task.TablePattern;

/** Finds the rules whose keys do not go together. */
record RuleCheck(TaskText text, TaskCheck check) {
    /** Of the top of the file, or of one source. */
    void under(KeyPath owner) {
        text.items(owner.key("routes")).forEach(this::route);
        text.items(owner.key("columns")).forEach(this::column);
        text.items(owner.key("events")).forEach(this::event);
        repeatedColumns(owner.key("columns"));
    }

    private void route(KeyPath route) {
        KeyPath to = route.key("to");
        if (text.value(to).filter(TablePattern::hasRegex).isPresent()) {
            report(to, "A route cannot lead to a regular expression.", "Write a name, with * for the table's own.");
        }
    }

    private void column(KeyPath rule) {
        long mappings = Stream.of(any(rule, "prefix", "suffix"), any(rule, "partition-id"), any(rule, "fill"))
                .filter(given -> given)
                .count();
        boolean changes = mappings > 0 || any(rule, "rename", "type", "field");
        if (any(rule, "as") && !any(rule, "field")) {
            report(
                    rule,
                    "The key as needs field.",
                    "Give the path under field, or use type for the column's type in the target.");
        } else if (changes && check.isOn(rule.key("drop"))) {
            report(
                    rule,
                    "The rule drops a column and also renames, retypes or fills it.",
                    "Keep either drop, or the other keys.");
        } else if (!changes && !any(rule, "drop")) {
            report(
                    rule,
                    "The rule does nothing.",
                    "Give it rename, type, prefix, suffix, partition-id, fill or drop: true.");
        } else if (mappings > 1) {
            report(
                    rule,
                    "The rule gives the column its values in more than one way.",
                    "Keep either prefix and suffix, or partition-id, or fill.");
        } else if (any(rule, "fill") ? any(rule, "rename") : any(rule, "extract") || check.isOn(rule.key("key"))) {
            report(
                    rule,
                    "The keys extract and key need fill, and rename does not go with it.",
                    "Give a filled column its name under column.");
        } else if (any(rule, "partition-id") && !any(rule.key("partition-id"), "instance", "namespace", "table")) {
            report(rule, "The partition id has no part.", "Give it instance, namespace or table.");
        } else if (mappings > 0 && check.isOn(KeyPath.of("stream.two-way"))) {
            report(
                    rule,
                    "With two-way, the opposite task could not undo what this rule does to values.",
                    "Remove the rule, or two-way.");
        }
    }

    private void event(KeyPath rule) {
        if (Stream.of("ignore", "only", "stop", "ignore-sql", "only-sql")
                .allMatch(key -> text.items(rule.key(key)).isEmpty())) {
            report(rule, "The rule does nothing.", "Give it ignore, only, stop, ignore-sql or only-sql.");
        } else if (any(rule, "old") && !ignoresNoneBut(rule, "update", "delete")) {
            report(rule.key("old"), "Only an update or a delete has an old row.", "Put just those under ignore.");
        } else if (any(rule, "new") && !ignoresNoneBut(rule, "insert", "update")) {
            report(rule.key("new"), "Only an insert or an update has a new row.", "Put just those under ignore.");
        }
    }

    private boolean ignoresNoneBut(KeyPath rule, String... kinds) {
        List<KeyPath> ignored = text.items(rule.key("ignore"));
        return !ignored.isEmpty()
                && ignored.stream().allMatch(item -> Stream.of(kinds).anyMatch(kind -> check.is(item, kind)));
    }

    private void repeatedColumns(KeyPath rules) {
        Map<List<String>, Integer> seen = new HashMap<>();
        for (KeyPath rule : text.items(rules)) {
            List<String> subject = Stream.of("table", "column")
                    .flatMap(key -> text.value(rule.key(key)).stream())
                    .toList();
            if (subject.size() == 2 && seen.putIfAbsent(subject, text.line(rule)) != null) {
                report(
                        rule,
                        "The rule at line " + seen.get(subject)
                                + " is for the same column, and only the first would count.",
                        "Make one rule of them.");
            }
        }
    }

    private boolean any(KeyPath rule, String... keys) {
        return Stream.of(keys).map(rule::key).anyMatch(text::has);
    }

    private void report(KeyPath place, String cause, String remedy) {
        check.report(text.line(place), cause, remedy);
    }
}
