package org.crossdock.connector.mysql;

import static org.crossdock.connector.mysql.MyDialect.SQL;

import org.crossdock.connector.jdbc.CheckReader.Sort;
import org.crossdock.connector.jdbc.RowCondition;
import org.crossdock.spi.data.Cursor;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.ValueType;
import org.crossdock.spi.schema.ValueType.Kind;

/** How MySQL reads a condition on a table: names in either case, and double quotes around text. */
record MyManner(Table table) implements RowCondition.Manner {
    @Override
    public String standard(String token) {
        if (token.length() > 1 && token.startsWith("\"")) {
            return SQL.literal(token.substring(1, token.length() - 1).replace("\"\"", "\""));
        }
        return table.stored().stream()
                .map(Column::name)
                .filter(name -> token.equalsIgnoreCase(name) || token.equalsIgnoreCase(SQL.quote(name)))
                .map(name -> token.startsWith("`") ? SQL.quote(name) : name)
                .findAny()
                .orElse(token);
    }

    /** A year takes a number of two digits for one of four. */
    @Override
    public Sort sort(Column column) {
        ValueType type = column.type();
        String collation = CreateTable.collation(column, table);
        if (type.kind() == Kind.FLOAT
                || column.declaration().startsWith("year")
                || type.isText() == collation.isEmpty()) {
            return Sort.OPAQUE;
        }
        return type.labels().isEmpty() ? Sort.of(type, collation.matches("utf8mb4_(0900|nopad)_bin")) : Sort.COLLATED;
    }

    @Override
    public String valueOf(Column column, String text) {
        String collation = CreateTable.collation(column, table);
        return "(CONVERT(" + SQL.literal(text) + " USING " + collation.split("_", -1)[0] + ") COLLATE " + collation
                + ")";
    }

    @Override
    public boolean mayBeRecord(Column column, Cursor value) {
        return false;
    }
}
