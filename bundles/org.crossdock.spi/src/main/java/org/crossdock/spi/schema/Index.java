package org.crossdock.spi.schema;

import java.util.List;

/**
 * An index, or a constraint that is kept by one.
 *
 * @param portable whether it is an ordinary index on whole columns, which every engine can build from its parts
 * @param definition the clause that builds it on its own engine
 */
public record Index(String name, Kind kind, List<Part> parts, boolean portable, String definition) {
    public enum Kind {
        PRIMARY,
        UNIQUE,
        PLAIN
    }

    public record Part(String column, boolean descending) {}

    public List<String> columns() {
        return parts.stream().map(Part::column).toList();
    }

    public Index withName(String replacement) {
        return new Index(replacement, kind, parts, portable, definition);
    }

    public Index withDefinition(String replacement) {
        return new Index(name, kind, parts, portable, replacement);
    }
}
