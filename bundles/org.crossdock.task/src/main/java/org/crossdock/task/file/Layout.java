package org.crossdock.task.file;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes fragments as YAML. */
final class Layout {
    private Layout() {}

    /** On one line. */
    static String inline(Fragment fragment, boolean inBrackets) {
        if (fragment instanceof Fragment.Items list) {
            return list.items().stream().map(item -> inline(item, true)).collect(joining(", ", "[", "]"));
        }
        if (fragment instanceof Fragment.Keys keys) {
            return keys.entries().stream()
                    .map(entry -> inlineEntry(entry.getKey(), entry.getValue()))
                    .collect(joining(", ", "{", "}"));
        }
        return Scalars.write(((Fragment.Value) fragment).text(), inBrackets);
    }

    static String inlineEntry(String key, Fragment value) {
        return Scalars.write(key, true) + ": " + inline(value, true);
    }

    /** As lines that start at the left margin. */
    static List<String> block(Fragment fragment) {
        if (isInline(fragment)) {
            return List.of(inline(fragment, false));
        }
        if (fragment instanceof Fragment.Items list) {
            return list.items().stream().flatMap(item -> item(item).stream()).toList();
        }
        return ((Fragment.Keys) fragment)
                .entries().stream()
                        .flatMap(entry -> entry(entry.getKey(), entry.getValue()).stream())
                        .toList();
    }

    static List<String> entry(String key, Fragment value) {
        String head = Scalars.write(key, false) + ":";
        return isInline(value)
                ? List.of(head + " " + inline(value, false))
                : Stream.concat(Stream.of(head), block(value).stream().map(line -> "  " + line))
                        .toList();
    }

    static List<String> item(Fragment value) {
        List<String> lines = block(value);
        return IntStream.range(0, lines.size())
                .mapToObj(i -> (i == 0 ? "- " : "  ") + lines.get(i))
                .toList();
    }

    static boolean isInline(Fragment fragment) {
        return fragment instanceof Fragment.Value
                || fragment instanceof Fragment.Items list && list.items().isEmpty()
                || fragment instanceof Fragment.Keys keys && keys.entries().isEmpty();
    }
}
