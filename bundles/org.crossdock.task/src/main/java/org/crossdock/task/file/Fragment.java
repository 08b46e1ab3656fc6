package org.crossdock.task.file;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A value to put into a task file. */
public sealed interface Fragment {
    record Value(String text) implements Fragment {}

    record Items(List<Fragment> items) implements Fragment {}

    /** Keys with their values, in the order in which they are written. */
    record Keys(List<Map.Entry<String, Fragment>> entries) implements Fragment {
        public static final Keys NONE = new Keys(List.of());

        public Keys with(String key, Fragment value) {
            return new Keys(Stream.concat(entries.stream(), Stream.of(Map.entry(key, value)))
                    .toList());
        }

        public Keys with(String key, String text) {
            return with(key, new Value(text));
        }

        /** Adds nothing where the value is absent. */
        public Keys with(String key, Optional<?> value) {
            return value.map(present -> with(key, present instanceof Fragment inner ? inner : of(present)))
                    .orElse(this);
        }
    }

    static Fragment of(Object value) {
        return new Value(value.toString());
    }
}
