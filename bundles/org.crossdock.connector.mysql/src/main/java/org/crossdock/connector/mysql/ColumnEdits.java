package org.crossdock.connector.mysql;

import static java.util.Objects.requireNonNull;
import static org.crossdock.connector.mysql.MyDialect.SQL;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.crossdock.spi.data.Cursor;
import org.crossdock.spi.data.ValueText;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Filler;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.ValueType;
import org.crossdock.spi.target.Alteration;

/** The clauses of an ALTER TABLE that give a target table its later columns. */
final class ColumnEdits {
    /** The earlier names of the columns that go, though one may come back at once. */
    final Set<String> dropped = new HashSet<>();

    /** For each column that stays, by its earlier name, its later one. */
    final Map<String, String> laterNames = new HashMap<>();

    /** The earlier names of the columns that stay with another type or collation. */
    final Set<String> retyped = new HashSet<>();

    final List<String> clauses = new ArrayList<>();

    /** For a later statement: they give the new columns their own defaults, in place of what filled them. */
    final List<String> finishing = new ArrayList<>();

    private final Alteration alteration;
    private final MyDdl ddl;

    private final Map<String, Column> found;
    private final Map<String, Column> before;

    ColumnEdits(Alteration alteration, MyDdl ddl) {
        this.alteration = alteration;
        this.ddl = ddl;
        found = byName(alteration.found());
        before = byName(alteration.before());
        List<Column> later = new ArrayList<>();
        for (Column column : alteration.after().columns()) {
            Optional<Column> earlier = earlier(column);
            earlier.ifPresent(kept -> laterNames.put(kept.name(), column.name()));
            if (earlier.stream().allMatch(kept -> found.containsKey(kept.name()))) {
                later.add(column);
            }
        }
        List<String> order = new ArrayList<>();
        for (Column column : alteration.before().columns()) {
            if (found.containsKey(column.name()) && laterNames.containsKey(column.name())) {
                order.add(laterNames.get(column.name()));
            } else if (found.containsKey(column.name())) {
                dropped.add(column.name());
                clauses.add("DROP COLUMN " + SQL.quote(column.name()));
            }
        }
        for (int at = 0; at < later.size(); at++) {
            Column column = later.get(at);
            boolean placed = at == order.size() || order.get(at).equals(column.name());
            String place = placed ? "" : at == 0 ? " FIRST" : " AFTER " + SQL.quote(order.get(at - 1));
            order.remove(column.name());
            order.add(at, column.name());
            earlier(column).ifPresentOrElse(kept -> change(kept, column, place), () -> add(column, place));
        }
    }

    private static Map<String, Column> byName(Table table) {
        Map<String, Column> columns = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        table.columns().forEach(column -> columns.put(column.name(), column));
        return columns;
    }

    /** A virtual column cannot become another kind or come from one, so it is made anew. */
    private Optional<Column> earlier(Column column) {
        return Optional.ofNullable(alteration.formerNames().get(column.name()))
                .map(before::get)
                .filter(earlier -> CreateTable.isVirtual(earlier) == CreateTable.isVirtual(column));
    }

    /** Whether columns trade names, so that the catalog may describe the table as it did before. */
    boolean tradesNames() {
        return laterNames.entrySet().stream()
                .anyMatch(names -> !names.getKey().equals(names.getValue()) && found.containsKey(names.getValue()));
    }

    private void change(Column earlier, Column later, String place) {
        String name = SQL.quote(earlier.name());
        boolean recollated = !CreateTable.collation(earlier, alteration.before())
                .equals(CreateTable.collation(later, alteration.after()));
        if (recollated || !earlier.declaration().equals(later.declaration())) {
            retyped.add(earlier.name());
        }
        boolean redefined = recollated || !definition(earlier).equals(definition(later));
        if (redefined || !place.isEmpty()) {
            // A column that only moves keeps the type that a user gave it on the target.
            Column present = requireNonNull(found.get(earlier.name()));
            boolean own = !redefined && !present.type().equals(earlier.type());
            clauses.add((earlier.name().equals(later.name()) ? "MODIFY " : "CHANGE " + name + " ")
                    + SQL.quote(later.name())
                    + definition(own ? present : later)
                    + place);
        } else if (!earlier.name().equals(later.name())) {
            clauses.add("RENAME COLUMN " + name + " TO " + SQL.quote(later.name()));
        }
    }

    private String definition(Column column) {
        return ddl.column(column).substring(SQL.quote(column.name()).length());
    }

    private void add(Column column, String place) {
        Optional<Alteration.Fill> fill = Optional.ofNullable(alteration.fills().get(column.name()))
                .filter(value -> !comesUnasked(column, value));
        clauses.add("ADD COLUMN "
                + fill.map(value -> ddl.column(column, literal(column, value))).orElse(ddl.column(column)) + place);
        fill.ifPresent(value -> finishing.add("MODIFY " + ddl.column(column)));
    }

    /** Whether the column as it is designed gives existing rows that value. */
    private static boolean comesUnasked(Column column, Alteration.Fill fill) {
        Cursor value = new Cursor(fill.value()).next();
        if (column.filler() instanceof Filler.Constant constant) {
            return !value.isNull()
                    && !losesDigits(column, value)
                    && constant.text().equals(ValueText.format(fill.type().kind(), value));
        }
        return column.filler() instanceof Filler.None
                && (column.nullable() ? value.isNull() : value.length() == 0 && isLarge(column));
    }

    /** Whether MySQL might round a number if it parsed the document from its text. */
    private static boolean losesDigits(Column column, Cursor value) {
        return column.type().kind() == ValueType.Kind.JSON && JsonLiteral.mayHoldLongNumber(value);
    }

    private static boolean isLarge(Column column) {
        return column.declaration()
                .matches("(?is)(\\w*text|\\w*blob|json|geom\\w+|\\w*point|\\w*linestring|\\w*polygon|vector)\\b.*");
    }

    private String literal(Column column, Alteration.Fill fill) {
        Cursor value = new Cursor(fill.value()).next();
        if (value.isNull()) {
            return "NULL";
        }
        String hex = "X'" + HexFormat.of().formatHex(fill.value(), value.start(), value.end()) + "'";
        String text;
        if (fill.type().kind() == ValueType.Kind.BYTES) {
            text = fill.type().labels().stream()
                            .map(charset -> "_" + charset)
                            .findFirst()
                            .orElse("") + " " + hex;
        } else if (fill.type().isText() && isLarge(column) && !losesDigits(column, value)) {
            // The server keeps such a default as the text of an expression, in which quotes and emoji come to harm.
            text = "CONVERT(" + hex + " USING utf8mb4)";
        } else {
            text = SQL.literal(alteration.found().name(), column, fill);
        }
        return isLarge(column) ? "(" + text + ")" : text;
    }
}
