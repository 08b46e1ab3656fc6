package org.crossdock.connector.mysql;

import static java.util.stream.Collectors.joining;
import static org.crossdock.connector.mysql.MyDialect.SQL;

import java.util.List;
import java.util.stream.IntStream;
import org.crossdock.connector.jdbc.Session;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.schema.ValueType;

/**
 * The catalog shows an emoji in the label of an ENUM or a SET as a question mark, and the log gives only the label's
 * number. A temporary table with the same column tells the true labels.
 */
record HiddenLabels(Session session, TableName table) {
    Column reveal(Column column) {
        ValueType type = column.type();
        if (type.labels().stream().noneMatch(label -> label.contains("?"))
                || MyTypes.charset(column).isPresent()) {
            return column;
        }
        try {
            List<String> labels = read(column);
            String declaration = labels.stream()
                    .map(SQL::literal)
                    .collect(joining(",", type.kind() == ValueType.Kind.ENUM ? "enum(" : "set(", ")"));
            return column.withType(new ValueType(type.kind(), 0, 0, labels), declaration);
        } catch (CrossdockException failure) {
            if (failure.problems().get(0).retriable()) {
                throw failure;
            }
            // Without the right to make one, the values can be copied as text but not streamed.
            return column.withType(ValueType.of(ValueType.Kind.OTHER), column.declaration());
        }
    }

    private List<String> read(Column column) {
        String scratch = SQL.quote(new TableName(table.namespace(), "crossdock_labels"));
        boolean enumeration = column.type().kind() == ValueType.Kind.ENUM;
        session.execute("CREATE TEMPORARY TABLE " + scratch + " SELECT " + SQL.quote(column.name()) + " AS label FROM "
                + SQL.quote(table) + " LIMIT 0");
        try {
            session.execute(IntStream.range(0, column.type().labels().size())
                    .mapToObj(i -> enumeration ? "(" + (i + 1) + ")" : "(1 << " + i + ")")
                    .collect(joining(",", "INSERT INTO " + scratch + " VALUES ", "")));
            return session.texts("SELECT label FROM " + scratch + " ORDER BY label");
        } finally {
            session.execute("DROP TEMPORARY TABLE " + scratch);
        }
    }
}
