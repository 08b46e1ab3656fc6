package org.crossdock.task.file;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;

/** A place in a task file, such as {@code sources[0].ssh.host}. */
public record KeyPath(List<Step> steps) {
    public static final KeyPath ROOT = new KeyPath(List.of());

    public sealed interface Step {}

    public record Name(String name) implements Step {}

    public record Index(int index) implements Step {}

    /** The reverse of {@link #toString}. */
    public static KeyPath of(String text) {
        KeyPath path = ROOT;
        for (String part : text.split("\\.|(?=\\[)")) {
            path = part.startsWith("[")
                    ? path.item(Integer.parseInt(part.substring(1, part.length() - 1)))
                    : path.key(part);
        }
        return path;
    }

    public KeyPath key(String name) {
        return then(new Name(name));
    }

    public KeyPath item(int index) {
        return then(new Index(index));
    }

    public KeyPath parent() {
        return new KeyPath(steps.subList(0, steps.size() - 1));
    }

    Step last() {
        return steps.get(steps.size() - 1);
    }

    private KeyPath then(Step step) {
        return new KeyPath(Stream.concat(steps.stream(), Stream.of(step)).toList());
    }

    @Override
    public String toString() {
        return steps.stream()
                .map(step -> step instanceof Name key ? "." + key.name() : "[" + ((Index) step).index() + "]")
                .collect(joining())
                .replaceFirst("^\\.", "");
    }
}
