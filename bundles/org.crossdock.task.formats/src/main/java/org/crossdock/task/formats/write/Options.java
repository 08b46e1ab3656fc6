package org.crossdock.task.formats.write;

import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.crossdock.task.EventKind;
import org.crossdock.task.file.Fragment;
import org.crossdock.task.file.Key;
import org.crossdock.task.file.KeyPath;
import org.crossdock.task.file.TaskKeys;
import org.crossdock.task.formats.read.Setting;

/** The keys of the task or of one of its sources, by dotted path. Setting one tells the keys that it came from. */
public final class Options {
    private static final String NO_ROWS = "1 = 0";
    private static final Set<String> CONDITION_KEYS = Set.of("where", "old", "new");

    private final KeyPath root;
    private final Map<String, Fragment> values = new HashMap<>();
    private final Map<String, Set<Fragment>> lists = new HashMap<>();

    private boolean conditions;

    Options(KeyPath root) {
        this.root = root;
    }

    /** A number beyond our range becomes its nearest end. */
    public void set(String path, Object value, Setting... origins) {
        Key key = key(path);
        Object fitted = value instanceof Number number && key.kind() instanceof Key.Whole range
                ? Math.max(range.min(), Math.min(range.max(), number.longValue()))
                : value instanceof Enum<?> constant ? TaskKeys.word(constant) : value;
        values.put(path, fitted instanceof Fragment fragment ? fragment : Fragment.of(fitted));
        tell(fitted instanceof Fragment ? path : path + ": " + fitted, origins);
    }

    public void add(String path, Fragment.Keys item, Setting... origins) {
        key(path);
        conditions |= item.entries().stream().map(Map.Entry::getKey).anyMatch(CONDITION_KEYS::contains);
        lists.computeIfAbsent(path, any -> new LinkedHashSet<>()).add(item);
        tell(path, origins);
    }

    /** Of the rules for reading a table, the first that matches counts. */
    public void scan(Tables tables, Optional<String> where, Optional<String> column, Setting... origins) {
        add("copy.tables", tables.rule().with("where", where).with("scan-column", column), origins);
    }

    /** The tables are still made and streamed. */
    public void copyNoRows(Tables tables, Setting... origins) {
        scan(tables, Optional.of(NO_ROWS), Optional.empty(), origins);
    }

    public void ignore(Tables tables, Collection<EventKind> kinds, Setting... origins) {
        add("events", tables.rule().with("ignore", Events.words(kinds)), origins);
    }

    boolean hasConditions() {
        return conditions;
    }

    private Key key(String path) {
        return TaskKeys.find(KeyPath.of(root.steps().isEmpty() ? path : root + "." + path))
                .orElseThrow(() -> new IllegalArgumentException("A task has no key " + path));
    }

    static void tell(String note, Setting... origins) {
        Stream.of(origins).forEach(origin -> origin.became(note));
    }

    /** Takes over the rules and the tuning that all the sources have alike. */
    void hoist(List<Options> sources) {
        sources.forEach(Options::closeLists);
        sources.stream()
                .findFirst()
                .ifPresent(first -> Map.copyOf(first.values).forEach((path, value) -> {
                    if (TaskKeys.find(KeyPath.of(path)).isPresent()
                            && sources.stream().allMatch(source -> value.equals(source.values.get(path)))) {
                        if (value instanceof Fragment.Items own) {
                            Set<Fragment> joined = new LinkedHashSet<>(own.items());
                            joined.addAll(lists.getOrDefault(path, Set.of()));
                            lists.put(path, joined);
                        } else {
                            values.put(path, value);
                        }
                        sources.forEach(source -> source.values.remove(path));
                    }
                }));
    }

    private void closeLists() {
        lists.forEach((path, items) -> values.put(path, new Fragment.Items(List.copyOf(items))));
        lists.clear();
    }

    /** In the usual order of a task file. */
    Fragment.Keys fragment() {
        closeLists();
        return fragment(TaskKeys.under(root), "");
    }

    private Fragment.Keys fragment(List<Key> keys, String prefix) {
        Fragment.Keys section = Fragment.Keys.NONE;
        for (Key key : keys) {
            String path = prefix + key.name();
            section = section.with(
                    key.name(),
                    Optional.ofNullable(values.get(path))
                            .or(() -> Optional.of(fragment(key.children(), path + "."))
                                    .filter(inner -> !inner.entries().isEmpty())));
        }
        return section;
    }
}
