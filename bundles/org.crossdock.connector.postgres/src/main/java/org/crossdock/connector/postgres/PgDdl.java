package org.crossdock.connector.postgres;

import static java.util.stream.Collectors.joining;
import static org.crossdock.connector.postgres.PgDialect.SQL;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.crossdock.connector.jdbc.Porting;
import org.crossdock.spi.schema.Check;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Filler;
import org.crossdock.spi.schema.ForeignKey;
import org.crossdock.spi.schema.Index;
import org.crossdock.spi.schema.Inheritance;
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
        serials.forEach(column -> statements.add(createSequence(table, column)));
        Inheritance inheritance = table.inheritance();
        String options = inheritance.parents().isEmpty()
                ? table.options()
                : inheritance.parents().stream().map(SQL::quote).collect(joining(", ", "INHERITS (", ")"));
        statements.add(Stream.concat(
                        table.columns().stream()
                                .filter(column -> !inheritance.columns().contains(column.name()))
                                .map(column -> column(table, column)),
                        table.checks().stream()
                                .filter(check -> !inheritance.checks().contains(check.name()))
                                .map(Check::definition))
                .collect(joining(",\n  ", "CREATE TABLE IF NOT EXISTS " + name + " (\n  ", "\n) " + options))
                .strip());
        if (!inheritance.parents().isEmpty()) {
            statements.addAll(overrides(table));
        }
        serials.forEach(column -> statements.add(ownSequence(table, column)));
        if (!table.comment().isEmpty()) {
            statements.add(comment(table));
        }
        table.columns().stream()
                .filter(column -> !column.comment().isEmpty())
                .forEach(column -> statements.add(comment(table, column)));
        return statements;
    }

    static String createSequence(Table table, Column column) {
        Filler.Serial serial = (Filler.Serial) column.filler();
        return ("CREATE SEQUENCE IF NOT EXISTS " + sequence(table, column)
                        + (serial.declaration().isEmpty() ? " " : " AS " + serial.declaration() + " ")
                        + serial.options())
                .strip();
    }

    static String ownSequence(Table table, Column column) {
        return "ALTER SEQUENCE " + sequence(table, column) + " OWNED BY " + SQL.quote(table.name()) + "."
                + SQL.quote(column.name());
    }

    static String comment(Table table) {
        return "COMMENT ON TABLE " + SQL.quote(table.name()) + " IS " + SQL.literal(table.comment());
    }

    static String comment(Table table, Column column) {
        return "COMMENT ON COLUMN " + SQL.quote(table.name()) + "." + SQL.quote(column.name()) + " IS "
                + SQL.literal(column.comment());
    }

    /** A column has its parent's default until it is told otherwise. */
    private static List<String> overrides(Table table) {
        List<String> statements = new ArrayList<>();
        for (Column column : table.columns()) {
            String alter = "ALTER TABLE ONLY " + SQL.quote(table.name()) + " ALTER " + SQL.quote(column.name());
            if (!(column.filler() instanceof Filler.Computed) && !isIdentity(column)) {
                statements.add(alter
                        + (column.filler() instanceof Filler.None ? " DROP DEFAULT" : " SET" + filler(table, column)));
            }
        }
        return statements;
    }

    private static String column(Table table, Column column) {
        return SQL.quote(column.name()) + " " + column.declaration() + column.extras() + filler(table, column)
                + (column.nullable() ? "" : " NOT NULL");
    }

    static String filler(Table table, Column column) {
        if (column.filler() instanceof Filler.Constant constant) {
            return " DEFAULT " + SQL.literal(constant.text());
        } else if (column.filler() instanceof Filler.Now) {
            return " DEFAULT CURRENT_TIMESTAMP";
        } else if (column.filler() instanceof Filler.Expression expression) {
            return " DEFAULT " + expression.sql();
        } else if (column.filler() instanceof Filler.Computed computed) {
            return " " + computed.sql();
        } else if (column.filler() instanceof Filler.Serial serial) {
            return isIdentity(column)
                    ? " (SEQUENCE NAME " + sequence(table, column) + " " + serial.options() + ")"
                    : " DEFAULT nextval(" + SQL.literal(sequence(table, column)) + ")";
        }
        return "";
    }

    static boolean isIdentity(Column column) {
        return column.extras().endsWith("IDENTITY");
    }

    private static boolean needsSequence(Column column) {
        return column.filler() instanceof Filler.Serial && !isIdentity(column);
    }

    private static String sequence(Table table, Column column) {
        return SQL.quote(new TableName(table.name().namespace(), ((Filler.Serial) column.filler()).sequence()));
    }

    /** Whether {@link #index} first builds the index, which can overlap with others, and then makes it the primary key. */
    static boolean isAttached(Table table, Index index) {
        return index.kind() == Index.Kind.PRIMARY
                && index.portable()
                && !PgCatalog.isPartitioned(table)
                && (index.definition().isEmpty() || index.definition().matches("PRIMARY KEY \\([^()]*\\)"));
    }

    static List<String> index(Table table, Index index) {
        String alter = "ALTER TABLE " + SQL.quote(table.name()) + " ADD CONSTRAINT " + SQL.quote(index.name()) + " ";
        String create = "CREATE " + (index.kind() == Index.Kind.PLAIN ? "" : "UNIQUE ") + "INDEX IF NOT EXISTS "
                + SQL.quote(index.name()) + " ON " + SQL.quote(table.name()) + " ";
        if (isAttached(table, index)) {
            return List.of(
                    create + Porting.parts(SQL, index), alter + "PRIMARY KEY USING INDEX " + SQL.quote(index.name()));
        }
        if (index.definition().isEmpty()) {
            return List.of(
                    (index.kind() == Index.Kind.PRIMARY ? alter + "PRIMARY KEY " : create) + Porting.parts(SQL, index));
        }
        return List.of((index.definition().startsWith("USING ") ? create : alter) + index.definition());
    }

    static String foreignKey(Table table, ForeignKey key) {
        return "ALTER TABLE " + SQL.quote(table.name()) + " ADD " + Porting.foreignKey(SQL, key);
    }
}
