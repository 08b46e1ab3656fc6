package org.crossdock.connector.mysql;

import static java.util.stream.Collectors.joining;

import java.util.List;
import org.crossdock.connector.jdbc.SqlMerging;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Table;

/** MySQL's words for merged tables. */
final class MyMerging extends SqlMerging {
    MyMerging() {
        super(MyDialect.PRINTABLE);
    }

    @Override
    public Table unpartitioned(Table design) {
        List<SqlText.Token> tokens = SqlText.tokens(design.options());
        return SqlText.after(tokens, "PARTITION", "BY").stream()
                .mapToObj(end -> design.withOptions(" " + SqlText.text(design.options(), tokens.subList(0, end - 2))))
                .findAny()
                .orElse(design);
    }

    @Override
    public Column nullable(Column column) {
        return column.withNullable(true).withExtras(column.extras().replaceFirst(" NOT NULL", " NULL"));
    }

    @Override
    public String refinement(Column column) {
        return column.declaration();
    }

    @Override
    public String collation(Column column, Table table) {
        return CreateTable.collation(column, table);
    }

    @Override
    protected String keyExtras(String collation) {
        return (collation.isEmpty() ? "" : " COLLATE " + collation) + " NOT NULL";
    }

    /** The server skips the rows that have the value. Naming a column keeps its ON UPDATE CURRENT_TIMESTAMP from firing. */
    @Override
    protected String assignment(Table found, Column column, String value) {
        return found.stored().stream()
                        .filter(other -> !other.name().equals(column.name())
                                && SqlText.after(SqlText.tokens(other.extras()), "ON", "UPDATE")
                                        .isPresent())
                        .map(other -> MyDialect.SQL.quote(other.name()))
                        .map(name -> name + " = " + name + ", ")
                        .collect(joining())
                + MyDialect.SQL.quote(column.name()) + " = " + value + " WHERE ";
    }
}
