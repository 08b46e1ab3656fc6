package org.crossdock.task;

import java.util.Optional;
import org.crossdock.spi.schema.Field;
import org.crossdock.spi.schema.TableName;

/**
 * Renames, drops, retypes or fills a column of the source tables that match, or maps its values.
 *
 * @param type the column's type in the target's own dialect
 * @param field what the column is read from, if the source's rows are documents
 */
public record ColumnRule(
        TablePattern table,
        String column,
        boolean drop,
        Optional<String> rename,
        Optional<String> type,
        Optional<ValueRule> value,
        Optional<Field> field) {
    public ColumnRule(
            TablePattern table,
            String column,
            boolean drop,
            Optional<String> rename,
            Optional<String> type,
            Optional<ValueRule> value) {
        this(table, column, drop, rename, type, value, Optional.empty());
    }

    public ColumnRule(TablePattern table, String column, boolean drop, Optional<String> rename, Optional<String> type) {
        this(table, column, drop, rename, type, Optional.empty());
    }

    /** Reads a field of the table's documents as a column. */
    public static ColumnRule of(TableName table, Field field) {
        return new ColumnRule(
                TablePattern.of(table),
                field.column(),
                false,
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.of(field));
    }

    public ColumnRule on(TablePattern tables) {
        return new ColumnRule(tables, column, drop, rename, type, value, field);
    }

    public ColumnRule giving(Optional<ValueRule> other) {
        return new ColumnRule(table, column, drop, rename, type, other, field);
    }

    /** Whether its column is one that the source does not have. */
    public boolean adds() {
        return value.filter(ValueRule.Fill.class::isInstance).isPresent();
    }

    /** Whether it changes the values of a column that the source has. */
    public boolean maps() {
        return value.isPresent() && !adds();
    }

    /** Its value rule as it comes out for a table. Fails with {@code BAD_TASK} if the table's name does not fit. */
    public Optional<ValueRule.Fixed> valueFor(TableName source) {
        return value.map(rule -> rule.fixedFor(source, table.ignoreCase()));
    }
}
