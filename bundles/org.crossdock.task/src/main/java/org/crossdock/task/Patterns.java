package org.crossdock.task;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.crossdock.spi.schema.TableName;

/** A list of patterns that finds a table among thousands of exact names without trying each. */
final class Patterns extends AbstractList<TablePattern> {
    private final List<TablePattern> all;
    private final Map<TableName, TablePattern> exact = new HashMap<>();
    private final List<TablePattern> starred = new ArrayList<>();

    private Patterns(List<TablePattern> patterns) {
        all = List.copyOf(patterns);
        for (TablePattern pattern : all) {
            pattern.exactName().ifPresentOrElse(name -> exact.put(name, pattern), () -> starred.add(pattern));
        }
    }

    static Patterns of(List<TablePattern> patterns) {
        return patterns instanceof Patterns indexed ? indexed : new Patterns(patterns);
    }

    /** The pattern that names the table exactly, or else the first that matches it. */
    Optional<TablePattern> match(TableName table) {
        return Optional.ofNullable(exact.get(table))
                .or(() -> starred.stream()
                        .filter(pattern -> pattern.matches(table))
                        .findFirst());
    }

    @Override
    public TablePattern get(int index) {
        return all.get(index);
    }

    @Override
    public int size() {
        return all.size();
    }
}
