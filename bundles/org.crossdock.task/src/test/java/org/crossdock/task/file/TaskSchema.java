package org.crossdock.task.file;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The task file as a JSON Schema, for editors. The checks between keys are not in it. */
final class TaskSchema {
    private TaskSchema() {}

    static String json() {
        List<String> members = new ArrayList<>(List.of(
                member("$schema", text("http://json-schema.org/draft-07/schema#")),
                member("title", text("Crossdock task"))));
        members.addAll(describe(TaskKeys.ROOT));
        return object(members) + "\n";
    }

    private static List<String> describe(Key.Kind kind) {
        if (kind instanceof Key.Section section) {
            return List.of(
                    member("type", text("object")),
                    member("additionalProperties", "false"),
                    member(
                            "required",
                            array(section.keys().stream().filter(Key::required).map(key -> text(key.name())))),
                    member(
                            "properties",
                            object(section.keys().stream()
                                    .map(TaskSchema::property)
                                    .toList())));
        }
        if (kind instanceof Key.Items list) {
            String item = object(describe(list.item()));
            List<String> several = List.of(member("type", text("array")), member("items", item));
            // A lone value counts as a list of one.
            return list.item() instanceof Key.Section
                    ? several
                    : List.of(member("anyOf", array(Stream.of(object(several), item))));
        }
        if (kind instanceof Key.Whole range) {
            return List.of(
                    member("type", text("integer")),
                    member("minimum", Long.toString(range.min())),
                    member("maximum", Long.toString(range.max())));
        }
        if (kind instanceof Key.Choice choice) {
            return List.of(member("enum", array(choice.values().stream().flatMap(TaskSchema::spellings))));
        }
        return List.of(member(
                "type", kind instanceof Key.Flag ? text("boolean") : array(Stream.of(text("string"), text("number")))));
    }

    /** Without quotes, YAML makes a number of 1, and its older version a flag of off. */
    private static Stream<String> spellings(String word) {
        return Stream.concat(
                Stream.of(text(word)),
                word.matches("\\d+") ? Stream.of(word) : Values.asFlag(word).map(String::valueOf).stream());
    }

    private static String property(Key key) {
        List<String> members = new ArrayList<>(List.of(member("description", text(key.help()))));
        key.fallback()
                .map(value -> key.kind() instanceof Key.Flag || key.kind() instanceof Key.Whole ? value : text(value))
                .ifPresent(value -> members.add(member("default", value)));
        members.addAll(describe(key.kind()));
        return member(key.name(), object(members));
    }

    private static String object(List<String> members) {
        return members.size() == 1 && !members.get(0).contains("\n")
                ? "{" + members.get(0) + "}"
                : "{\n" + String.join(",\n", members).indent(2) + "}";
    }

    private static String array(Stream<String> items) {
        return items.collect(joining(", ", "[", "]"));
    }

    private static String member(String name, String json) {
        return text(name) + ": " + json;
    }

    private static String text(String plain) {
        return '"' + plain.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }
}
