package org.crossdock.connector.mysql;

import static java.util.stream.Collectors.joining;
import static org.crossdock.connector.mysql.MyDialect.SQL;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.crossdock.connector.jdbc.Porting;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Filler;
import org.crossdock.spi.schema.ForeignKey;
import org.crossdock.spi.schema.Index;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.ValueType;
import org.crossdock.spi.schema.ValueType.Kind;

/** Gives another engine's table MySQL's types, within MySQL's limits on keys and rows. */
final class MyPorting {
    private static final int KEY_CHARACTERS = 760;
    private static final int ROW_CHARACTERS = 12_000;
    private static final int LONGEST_SHORT_TEXT = 255;
    private static final Pattern PLAIN_CONSTANT = Pattern.compile("[-\\d.: ]+");

    private final Table table;
    private final boolean hasJson;

    /** For each column that must be indexed whole, how many characters its widest key leaves it. */
    private final Map<String, Integer> keyed = new HashMap<>();

    private int rowCharacters;

    private MyPorting(Table table, boolean hasJson) {
        this.table = table;
        this.hasJson = hasJson;
        Stream.concat(
                        table.indexes().stream()
                                .filter(index -> index.portable() && index.kind() != Index.Kind.PLAIN)
                                .map(Index::columns),
                        table.foreignKeys().stream().map(ForeignKey::columns))
                .forEach(key -> key.forEach(column -> keyed.merge(column, share(table, key), Math::min)));
    }

    static Table port(Table table, boolean hasJson) {
        Table ported = Porting.port(table, MysqlConnector.ENGINE, new MyPorting(table, hasJson)::column);
        List<String> omissions = new ArrayList<>();
        List<Index> indexes = new ArrayList<>();
        for (Index index : ported.indexes()) {
            if (ported.columns().stream()
                    .anyMatch(column ->
                            column.type().kind() == Kind.JSON && index.columns().contains(column.name()))) {
                omissions.add("index " + index.name());
            } else {
                indexes.add(index);
            }
        }
        return ported.withIndexes(indexes).omitting(omissions.stream());
    }

    /** The index under its final name, on the start of each column that is too long for it. */
    static Index prefixed(Table table, Index index, String name) {
        int share = share(table, index.columns());
        List<Column> columns = table.stored();
        int[] places = table.places(index.columns());
        String parts = IntStream.range(0, places.length)
                .mapToObj(i -> SQL.quote(index.parts().get(i).column())
                        + (isLong(columns.get(places[i]).type(), share)
                                ? "(" + Math.min(share, LONGEST_SHORT_TEXT) + ")"
                                : "")
                        + (index.parts().get(i).descending() ? " DESC" : ""))
                .collect(joining(", "));
        return new Index(
                name,
                index.kind(),
                index.parts(),
                true,
                index.kind() == Index.Kind.PLAIN ? "KEY " + SQL.quote(name) + " (" + parts + ")" : "");
    }

    private static int share(Table table, List<String> key) {
        long strings = table.columns().stream()
                .filter(column -> key.contains(column.name()) && isString(column.type()))
                .count();
        return (int) ((KEY_CHARACTERS - 8 * (key.size() - strings)) / Math.max(1, strings));
    }

    private static boolean isString(ValueType type) {
        return type.isText() && type.kind() != Kind.ENUM || type.kind() == Kind.BYTES;
    }

    private static boolean isLong(ValueType type, int share) {
        return isString(type) && (type.size() == 0 || type.size() > share);
    }

    private Column column(Column column) {
        String declaration = declare(column);
        ValueType type = MyTypes.parse(SqlText.tokens(declaration));
        return new Column(
                column.name(),
                type,
                declaration,
                column.nullable(),
                keeps(column, type) ? column.filler() : Filler.NONE,
                "",
                column.comment());
    }

    private boolean keeps(Column column, ValueType type) {
        if (column.filler() instanceof Filler.Constant constant) {
            return type.isText()
                    || type.kind() != Kind.BYTES
                            && PLAIN_CONSTANT.matcher(constant.text()).matches();
        }
        if (column.filler() instanceof Filler.Now) {
            return type.kind() == Kind.DATETIME;
        }
        return type.kind() == Kind.INTEGER && table.key().indexOf(column.name()) == 0;
    }

    private String declare(Column column) {
        ValueType type = column.type();
        return switch (type.kind()) {
            case BOOLEAN -> "tinyint(1)";
            case INTEGER -> type.size() <= 2 ? "smallint" : type.size() <= 4 ? "int" : "bigint";
            case DECIMAL ->
                type.size() == 0
                        ? "decimal(65,30)"
                        : "decimal(" + Math.min(65, Math.max(type.size(), type.scale())) + ","
                                + Math.min(30, type.scale()) + ")";
            case FLOAT -> type.size() == 4 ? "float" : "double";
            case TEXT -> text(column, type.size());
            case PADDED_TEXT ->
                type.size() <= LONGEST_SHORT_TEXT ? "char(" + type.size() + ")" : text(column, type.size());
            case ENUM ->
                !type.labels().isEmpty() && type.labels().stream().allMatch(MyPorting::isLabel)
                        ? type.labels().stream().map(SQL::literal).collect(joining(",", "enum(", ")"))
                        : text(column, 0);
            case JSON -> type.size() == 1 && hasJson && !keyed.containsKey(column.name()) ? "json" : text(column, 0);
            case UUID -> "char(36)";
            case BYTES ->
                keyed.containsKey(column.name()) ? "varbinary(" + 4 * keyed.get(column.name()) + ")" : "longblob";
            case BITS ->
                type.scale() == 0 && type.size() <= Long.SIZE ? "bit(" + type.size() + ")" : text(column, type.size());
            case DATE -> "date";
            case DATETIME, INSTANT -> "datetime(" + type.scale() + ")";
            case TIME, DURATION -> "time(" + type.scale() + ")";
            case OTHER -> text(column, 0);
        };
    }

    /** MySQL drops a label's trailing spaces, and its catalog cannot show characters beyond the basic plane. */
    private static boolean isLabel(String label) {
        return !label.endsWith(" ") && label.codePoints().allMatch(Character::isBmpCodePoint);
    }

    private String text(Column column, int size) {
        Integer share = keyed.get(column.name());
        if (share == null && (size == 0 || rowCharacters + size > ROW_CHARACTERS)) {
            return "longtext";
        }
        int characters = share == null ? size : size == 0 ? share : Math.min(size, share);
        rowCharacters += characters;
        return "varchar(" + characters + ")";
    }
}
