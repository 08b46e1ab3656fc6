package org.crossdock.connector.postgres;

import org.crossdock.connector.jdbc.SqlMerging;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.ValueType;

/** PostgreSQL's words for merged tables. */
final class PgMerging extends SqlMerging {
    PgMerging() {
        super(PgDialect.SQL);
    }

    @Override
    public Table unpartitioned(Table design) {
        return design.withOptions("");
    }

    @Override
    public Column nullable(Column column) {
        return column.withNullable(true);
    }

    /** A type may have several names, and an enumeration one that was made up for it. */
    @Override
    public String refinement(Column column) {
        return column.type().kind() == ValueType.Kind.OTHER ? column.declaration() : "";
    }

    @Override
    public String collation(Column column, Table table) {
        return column.extras().replaceFirst(" GENERATED [A-Z ]+ IDENTITY$", "");
    }

    @Override
    protected String keyExtras(String collation) {
        return collation;
    }

    /** The server would write anew even the rows that have the value. Some types have no equality, so their text is compared. */
    @Override
    protected String assignment(Table found, Column column, String value) {
        return "%1$s = %2$s WHERE %1$s::text COLLATE \"C\" IS DISTINCT FROM (%2$s::%3$s)::text AND "
                .formatted(PgDialect.SQL.quote(column.name()), value, column.declaration());
    }
}
