package org.crossdock.connector.jdbc;

import static java.util.stream.Collectors.joining;

import java.util.List;
import org.crossdock.spi.data.Bytes;
import org.crossdock.spi.data.Cursor;
import org.crossdock.spi.data.UnfitValue;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.schema.ValueType;
import org.crossdock.spi.target.Alteration;

/** How one engine writes names and values in SQL. Whatever passes through it stays a name or a value. */
public interface Dialect {
    String quote(String name);

    String literal(String text);

    /**
     * Writes a value that is not NULL, for a column of this engine.
     *
     * @param type the value's own type
     * @throws UnfitValue if no SQL of this engine can say it
     */
    void literal(ValueType type, Cursor value, Column column, Bytes out);

    /** What follows the rows of an INSERT to make it overwrite the other columns of rows with the same key. */
    String onDuplicate(List<String> key, List<String> others);

    /** The start of a list of rows for {@code (columns) IN}, up to where the first row goes. */
    String rowList(TableName table, List<Column> columns);

    /** What follows the columns of a CREATE TABLE to give the table transactions. */
    String transactionalTable();

    /** Whether the column compares with a literal in the order in which it sorts. */
    boolean isOrdered(Column column);

    /** Compares columns with values as a dictionary would, in a form that an index can serve. */
    String compareRow(List<String> columns, String operator, List<String> values);

    /** This dialect, writing nothing but UTF-8 text. */
    default Dialect printable() {
        return this;
    }

    default String quote(TableName table) {
        return quote(table.namespace()) + "." + quote(table.name());
    }

    default String quote(List<String> names) {
        return names.stream().map(this::quote).collect(joining(", "));
    }

    default String columnList(List<Column> columns) {
        return quote(columns.stream().map(Column::name).toList());
    }

    /** A value of the column's own type, from a row that holds it alone. */
    default String literal(Column column, byte[] value) {
        Bytes text = new Bytes();
        literal(column.type(), new Cursor(value).next(), column, text);
        return text.toString();
    }

    /** What the rows of a table get in a new column. */
    default String literal(TableName table, Column column, Alteration.Fill fill) {
        Cursor value = new Cursor(fill.value()).next();
        if (value.isNull()) {
            return "NULL";
        }
        try {
            Bytes text = new Bytes();
            literal(fill.type(), value, column, text);
            return text.toString();
        } catch (UnfitValue unfit) {
            throw UnfitValue.problem(table + ", column " + column.name(), String.valueOf(unfit.getMessage()))
                    .exception(unfit);
        }
    }
}
