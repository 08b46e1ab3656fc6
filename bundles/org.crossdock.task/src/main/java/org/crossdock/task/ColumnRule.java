package org.crossdock.task;

import java.util.Optional;

/**
 * Renames, drops or retypes a column of the source tables that match.
 *
 * @param type the column's type in the target's own dialect
 */
public record ColumnRule(
        TablePattern table, String column, boolean drop, Optional<String> rename, Optional<String> type) {}
