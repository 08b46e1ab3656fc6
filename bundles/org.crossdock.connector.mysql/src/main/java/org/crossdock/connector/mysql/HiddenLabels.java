package org.crossdock.connector.mysql;

import static java.util.stream.Collectors.joining;
import static org.crossdock.connector.mysql.MyDialect.SQL;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.crossdock.connector.jdbc.Session;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.schema.ValueType;

/**
 * The catalog shows an emoji in the label of an ENUM or a SET as a question mark, and the log gives only the label's
 * number. A temporary table with the same column tells the true labels, and likewise the binary defaults that
 * MariaDB shows as if they were text.
 */
record HiddenLabels(Session session, TableName table) {
    Table reveal(Table shown, boolean withDefaults) {
        List<String> omissions = new ArrayList<>();
        List<Column> columns = shown.columns().stream()
                .map(this::withLabels)
                .map(column -> withDefaults ? withDefault(column, omissions) : column)
                .toList();
        return shown.withColumns(columns).omitting(omissions.stream());
    }

    private Column withDefault(Column column, List<String> omissions) {
        String extras = column.extras();
        if (column.type().kind() != ValueType.Kind.BYTES
                || !column.type().labels().isEmpty()) {
            return column;
        }
        List<SqlText.Token> tokens = SqlText.tokens(extras);
        int at = SqlText.after(tokens, "DEFAULT").orElse(-1);
        if (at < 0
                || tokens.get(at).kind() != SqlText.Kind.STRING
                || tokens.get(at).text().matches("[\\p{ASCII}&&[^?]]*")) {
            return column;
        }
        Optional<String> clause = read(column, "()", "HEX(label)").map(hex -> "DEFAULT x'" + hex.get(0) + "'");
        if (clause.isEmpty()) {
            omissions.add("the default of column " + column.name() + ", which takes CREATE TEMPORARY TABLES to read");
        }
        String mended = extras.substring(0, tokens.get(at - 1).start())
                + clause.orElse("")
                + extras.substring(tokens.get(at).end());
        return column.withExtras(mended);
    }

    private Column withLabels(Column column) {
        ValueType type = column.type();
        if (type.labels().stream().noneMatch(label -> label.contains("?"))
                || MyTypes.charset(column).isPresent()) {
            return column;
        }
        boolean enumeration = type.kind() == ValueType.Kind.ENUM;
        String numbers = IntStream.range(0, type.labels().size())
                .mapToObj(i -> enumeration ? "(" + (i + 1) + ")" : "(1 << " + i + ")")
                .collect(joining(","));
        // Without the right to make a temporary table, the values can be copied as text but not streamed.
        return read(column, numbers, "label")
                .map(labels -> column.withType(
                        new ValueType(type.kind(), 0, 0, labels),
                        labels.stream().map(SQL::literal).collect(joining(",", enumeration ? "enum(" : "set(", ")"))))
                .orElseGet(() -> column.withType(ValueType.of(ValueType.Kind.OTHER), column.declaration()));
    }

    /** What the column makes of these rows; empty if the user may not try. */
    private Optional<List<String>> read(Column column, String rows, String expression) {
        String scratch = SQL.quote(new TableName(table.namespace(), "crossdock_labels"));
        try {
            session.execute("CREATE TEMPORARY TABLE " + scratch + " SELECT " + SQL.quote(column.name())
                    + " AS label FROM " + SQL.quote(table) + " LIMIT 0");
            try {
                session.execute("INSERT INTO " + scratch + " VALUES " + rows);
                return Optional.of(session.texts("SELECT " + expression + " FROM " + scratch + " ORDER BY label"));
            } finally {
                session.execute("DROP TEMPORARY TABLE " + scratch);
            }
        } catch (CrossdockException failure) {
            failure.throwIfRetriable();
            return Optional.empty();
        }
    }
}
