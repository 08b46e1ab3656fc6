package org.crossdock.connector.mysql;

import static java.util.stream.Collectors.joining;
import static org.crossdock.connector.mysql.MyDialect.SQL;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.crossdock.connector.jdbc.Porting;
import org.crossdock.connector.mysql.SqlText.Token;
import org.crossdock.spi.schema.Check;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Filler;
import org.crossdock.spi.schema.ForeignKey;
import org.crossdock.spi.schema.Index;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.schema.ValueType;
import org.crossdock.spi.schema.ValueType.Kind;

/**
 * The statements that make a table. A column with extras is written word for word; one without is built from its parts.
 *
 * @param collation compares by code point and counts trailing spaces, as PostgreSQL does for equality
 */
record MyDdl(String collation) {
    private static final List<String> AFTER_DEFAULT = List.of("ON", "AUTO_INCREMENT", "INVISIBLE", "COMMENT", "CHECK");

    static MyDdl of(MyLink link) {
        return new MyDdl(
                link.isMariaDb() ? "utf8mb4_nopad_bin" : link.isMySql(8, 0, 17) ? "utf8mb4_0900_bin" : "utf8mb4_bin");
    }

    String create(Table table) {
        return Stream.of(
                        table.columns().stream().map(this::column),
                        table.indexes().stream()
                                .filter(index -> isEarly(table, index))
                                .map(MyDdl::index),
                        table.checks().stream().map(Check::definition))
                .flatMap(clauses -> clauses)
                .collect(joining(
                        ",\n  ",
                        "CREATE TABLE IF NOT EXISTS " + SQL.quote(table.name()) + " (\n  ",
                        "\n)" + options(table)));
    }

    String options(Table table) {
        return table.options().isEmpty()
                ? " ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=" + collation
                        + comment(" COMMENT=", table.comment(), 2048)
                : table.options();
    }

    /** InnoDB stores rows in their key, and an auto-increment column cannot be without an index. */
    private static boolean isEarly(Table table, Index index) {
        return index.kind() == Index.Kind.PRIMARY
                || table.keyIndex().equals(Optional.of(index))
                || table.columns().stream()
                        .anyMatch(column -> column.filler() instanceof Filler.Serial
                                && index.columns().indexOf(column.name()) == 0);
    }

    String column(Column column) {
        String start = SQL.quote(column.name()) + " " + column.declaration();
        if (!column.extras().isEmpty()) {
            return start + column.extras();
        }
        ValueType type = column.type();
        String filler = "";
        if (column.filler() instanceof Filler.Constant constant) {
            String literal = (type.kind() == Kind.BITS ? "b" : "") + SQL.literal(constant.text());
            filler = " DEFAULT " + (column.declaration().matches("(?i).*text|json") ? "(" + literal + ")" : literal);
        } else if (column.filler() instanceof Filler.Now) {
            filler = " DEFAULT CURRENT_TIMESTAMP(" + type.scale() + ")";
        } else if (column.filler() instanceof Filler.Serial) {
            filler = " AUTO_INCREMENT";
        }
        return start
                + (type.isText() && type.kind() != Kind.JSON ? " COLLATE " + collation : "")
                + (column.nullable() ? " NULL" : " NOT NULL")
                + filler
                + comment(" COMMENT ", column.comment(), 1024);
    }

    /** The column's definition with another default. */
    String column(Column column, String byDefault) {
        String sql = column(column);
        List<Token> tokens = SqlText.tokens(sql);
        int start = SqlText.after(tokens, "DEFAULT").orElse(0);
        int end = endOfDefault(tokens, start);
        return (SqlText.text(sql, tokens.subList(0, start == 0 ? end : start - 1)) + " DEFAULT " + byDefault + " "
                        + SqlText.text(sql, tokens.subList(end, tokens.size())))
                .strip();
    }

    /** Where a column's default that starts at an index ends, in the catalog's wording. */
    static int endOfDefault(List<Token> tokens, int start) {
        return IntStream.range(start, tokens.size())
                .filter(at ->
                        tokens.get(at).depth() == 0 && AFTER_DEFAULT.stream().anyMatch(tokens.get(at)::is))
                .findFirst()
                .orElse(tokens.size());
    }

    /** The clause of an index or a constraint, under another name. */
    static String withName(String definition, String name, String replacement) {
        return definition.replaceFirst(
                Pattern.quote(SQL.quote(name)), Matcher.quoteReplacement(SQL.quote(replacement)));
    }

    static String lockToRead(Stream<TableName> tables) {
        return tables.map(table -> SQL.quote(table) + " READ").collect(joining(", ", "LOCK TABLES ", ""));
    }

    static String toInnoDb(TableName table) {
        return "ALTER TABLE " + SQL.quote(table) + " ENGINE = InnoDB";
    }

    static String createDatabase(String name) {
        return "CREATE DATABASE IF NOT EXISTS " + SQL.quote(name) + " CHARACTER SET utf8mb4";
    }

    private static String comment(String keyword, String text, int most) {
        return text.isEmpty()
                ? ""
                : keyword
                        + SQL.literal(text.substring(0, Math.min(most, text.length()))
                                .replaceAll("[^\\x{0}-\\x{d7ff}\\x{e000}-\\x{ffff}]", "?"));
    }

    static String index(Index index) {
        if (!index.definition().isEmpty()) {
            return index.definition();
        }
        return (index.kind() == Index.Kind.PRIMARY
                        ? "PRIMARY KEY "
                        : (index.kind() == Index.Kind.UNIQUE ? "UNIQUE KEY " : "KEY ") + SQL.quote(index.name()) + " ")
                + Porting.parts(SQL, index);
    }

    /** One pass builds all ordinary indexes, but InnoDB takes full-text ones one at a time. */
    static List<String> addIndexes(Table table, List<Index> indexes) {
        Map<String, List<Index>> passes = indexes.stream()
                .collect(Collectors.groupingBy(
                        index -> index.definition().startsWith("FULLTEXT") ? index.name() : "",
                        LinkedHashMap::new,
                        Collectors.toList()));
        return passes.values().stream()
                .map(pass -> alter(table, pass.stream().map(MyDdl::index)))
                .toList();
    }

    static List<Index> lateIndexes(Table table) {
        return table.indexes().stream().filter(index -> !isEarly(table, index)).toList();
    }

    static List<String> addForeignKeys(Table table, List<ForeignKey> keys) {
        return keys.isEmpty()
                ? List.of()
                : List.of(alter(table, keys.stream().map(key -> Porting.foreignKey(SQL, key))));
    }

    private static String alter(Table table, Stream<String> additions) {
        return additions.collect(joining(", ADD ", "ALTER TABLE " + SQL.quote(table.name()) + " ADD ", ""));
    }
}
