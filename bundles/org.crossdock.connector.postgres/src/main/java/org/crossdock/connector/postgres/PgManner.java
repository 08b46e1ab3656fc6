package org.crossdock.connector.postgres;

import java.util.Locale;
import org.crossdock.connector.jdbc.CheckReader.Sort;
import org.crossdock.connector.jdbc.RowCondition;
import org.crossdock.spi.data.Cursor;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.ValueType.Kind;

/** How PostgreSQL reads a condition: a name without quotes is in lower case. */
final class PgManner implements RowCondition.Manner {
    @Override
    public String standard(String token) {
        return token.matches("\\w+") ? token.toLowerCase(Locale.ROOT) : token;
    }

    /** A UUID can be spelt in many ways, which the server knows best. */
    @Override
    public Sort sort(Column column) {
        Kind kind = column.type().kind();
        return kind == Kind.FLOAT
                ? Sort.OPAQUE
                : kind == Kind.ENUM
                        ? Sort.TEXT
                        : kind == Kind.UUID
                                ? Sort.COLLATED
                                : Sort.of(column.type(), !column.extras().contains("COLLATE"));
    }

    @Override
    public String valueOf(Column column, String text) {
        return "(" + PgDialect.SQL.literal(text) + "::" + column.declaration() + column.extras() + ")";
    }

    @Override
    public boolean mayBeRecord(Column column, Cursor value) {
        return column.type().kind() == Kind.OTHER && value.asText().startsWith("(");
    }
}
