package org.crossdock.spi.schema;

import java.util.List;
import java.util.Set;

/**
 * What a table has from others.
 *
 * @param columns those that only its parents declare
 * @param checks the names of those that only its parents declare
 */
public record Inheritance(List<TableName> parents, Set<String> columns, Set<String> checks) {
    public static final Inheritance NONE = new Inheritance(List.of(), Set.of(), Set.of());
}
