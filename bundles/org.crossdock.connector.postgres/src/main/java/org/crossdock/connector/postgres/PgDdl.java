package org.crossdock.connector.postgres;

import static java.util.stream.Collectors.joining;
import static org.crossdock.connector.postgres.PgDialect.SQL;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.crossdock.connector.jdbc.Names;
import org.crossdock.connector.jdbc.Porting;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Filler;
import org.crossdock.spi.schema.ForeignKey;
import org.crossdock.spi.schema.Index;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;

/** The statements that make a table. Those of {@link #create} can be run again. */
final class PgDdl {
    private PgDdl() {}

    static List<String> all(Table table) {
        return Stream.of(
                        create(table),
                        table.indexes().stream()
                                .flatMap(index -> index(table, index).stream())
                                .toList(),
                        table.foreignKeys().stream()
                                .map(key -> foreignKey(table, key))
                                .toList())
                .flatMap(List::stream)
                .toList();
    }

    /** The enumeration that a column or its elements have, if any. */
    static Optional<String> enumeration(Column column) {
        return column.type().labels().isEmpty()
                ? Optional.empty()
                : Optional.of(column.declaration().replace("[]", ""));
    }

    static String createEnumeration(Column column) {
        return "CREATE TYPE " + enumeration(column).orElseThrow() + " AS ENUM ("
                + column.type().labels().stream().map(SQL::literal).collect(joining(", ")) + ")";
    }

    static List<String> create(Table table) {
        String name = SQL.quote(table.name());
        List<String> statements = new ArrayList<>();
        List<Column> serials =
                table.columns().stream().filter(PgDdl::needsSequence).toList();
        serials.forEach(column -> statements.add("CREATE SEQUENCE IF NOT EXISTS " + sequence(table, column)));
        statements.add(Stream.concat(
                        table.columns().stream().map(column -> column(table, column)), table.checks().stream())
                .collect(joining(",\n  ", "CREATE TABLE IF NOT EXISTS " + name + " (\n  ", "\n)")));
        serials.forEach(column -> statements.add(
                "ALTER SEQUENCE " + sequence(table, column) + " OWNED BY " + name + "." + SQL.quote(column.name())));
        if (!table.comment().isEmpty()) {
            statements.add("COMMENT ON TABLE " + name + " IS " + SQL.literal(table.comment()));
        }
        table.columns().stream()
                .filter(column -> !column.comment().isEmpty())
                .forEach(column -> statements.add("COMMENT ON COLUMN " + name + "." + SQL.quote(column.name()) + " IS "
                        + SQL.literal(column.comment())));
        return statements;
    }

    private static String column(Table table, Column column) {
        String filler = "";
        if (column.filler() instanceof Filler.Constant constant) {
            filler = " DEFAULT " + SQL.literal(constant.text());
        } else if (column.filler() instanceof Filler.Now) {
            filler = " DEFAULT CURRENT_TIMESTAMP";
        } else if (column.filler() instanceof Filler.Expression expression) {
            filler = " DEFAULT " + expression.sql();
        } else if (column.filler() instanceof Filler.Computed computed) {
            filler = " " + computed.sql();
        } else if (needsSequence(column)) {
            filler = " DEFAULT nextval(" + SQL.literal(sequence(table, column)) + ")";
        }
        return SQL.quote(column.name()) + " " + column.declaration() + column.extras() + filler
                + (column.nullable() ? "" : " NOT NULL");
    }

    private static boolean needsSequence(Column column) {
        return column.filler() instanceof Filler.Serial && !column.extras().endsWith("IDENTITY");
    }

    private static String sequence(Table table, Column column) {
        return SQL.quote(new TableName(
                table.name().namespace(),
                Names.fit(table.name().name() + "_" + column.name() + "_seq", PgDialect.NAME_BYTES)));
    }

    /** Whether {@link #index} first builds the index, which can overlap with others, and then makes it the primary key. */
    static boolean isAttached(Index index) {
        return index.kind() == Index.Kind.PRIMARY
                && (index.definition().isEmpty() || index.definition().matches("PRIMARY KEY \\([^()]*\\)"));
    }

    static List<String> index(Table table, Index index) {
        String alter = "ALTER TABLE " + SQL.quote(table.name()) + " ADD CONSTRAINT " + SQL.quote(index.name()) + " ";
        String create = "CREATE " + (index.kind() == Index.Kind.PLAIN ? "" : "UNIQUE ") + "INDEX IF NOT EXISTS "
                + SQL.quote(index.name()) + " ON " + SQL.quote(table.name()) + " ";
        if (isAttached(index)) {
            return List.of(
                    create + Porting.parts(SQL, index), alter + "PRIMARY KEY USING INDEX " + SQL.quote(index.name()));
        }
        if (index.definition().isEmpty()) {
            return List.of(create + Porting.parts(SQL, index));
        }
        return List.of((index.definition().startsWith("USING ") ? create : alter) + index.definition());
    }

    static String foreignKey(Table table, ForeignKey key) {
        return "ALTER TABLE " + SQL.quote(table.name()) + " ADD " + Porting.foreignKey(SQL, key);
    }
}
