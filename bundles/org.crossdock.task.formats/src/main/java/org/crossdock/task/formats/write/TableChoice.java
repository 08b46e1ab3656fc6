package org.crossdock.task.formats.write;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.crossdock.task.file.Fragment;
import org.crossdock.task.formats.read.Setting;

/** Gathers the lists of tables that a file has in several places into our one. */
public final class TableChoice {
    private final List<List<Tables>> required = new ArrayList<>();
    private final List<List<Names>> namespaces = new ArrayList<>();
    private final List<Tables> excluded = new ArrayList<>();
    private final List<Tables> bookkeeping = new ArrayList<>();

    /** A table must match one of these, if there are any. At most twice. */
    public void require(List<Tables> anyOf, Setting... origins) {
        if (!anyOf.isEmpty()) {
            required.add(anyOf);
            Options.tell("tables", origins);
        }
    }

    public void requireNamespace(List<Names> anyOf, Setting... origins) {
        if (!anyOf.isEmpty()) {
            namespaces.add(anyOf);
            Options.tell("tables", origins);
        }
    }

    public void exclude(List<Tables> tables, Setting... origins) {
        if (!tables.isEmpty()) {
            excluded.addAll(tables);
            Options.tell("tables.exclude", origins);
        }
    }

    /** A namespace of the other tool's own, which is excluded if the task could select it. */
    public void spare(String namespace) {
        bookkeeping.add(Tables.in(Names.literal(namespace)));
    }

    public void writeTo(Options owner) {
        List<List<Tables>> lists = new ArrayList<>(required);
        List<Tables> exclude = new ArrayList<>(excluded);
        for (List<Names> anyOf : namespaces) {
            if (lists.size() < 2) {
                lists.add(anyOf.stream().map(Tables::in).toList());
            } else {
                exclude.add(Tables.in(Names.noneOf(anyOf)));
            }
        }
        bookkeeping.stream()
                .filter(own -> lists.stream().allMatch(anyOf -> anyOf.stream().anyMatch(own::mayOverlap)))
                .forEach(exclude::add);
        owner.set(
                "tables",
                Fragment.Keys.NONE
                        .with("include", Events.texts(lists.isEmpty() ? List.of(Tables.ALL) : lists.get(0)))
                        .with("within", lists.stream().skip(1).findAny().map(Events::texts))
                        .with(
                                "exclude",
                                Optional.of(exclude)
                                        .filter(any -> !any.isEmpty())
                                        .map(Events::texts)));
    }
}
