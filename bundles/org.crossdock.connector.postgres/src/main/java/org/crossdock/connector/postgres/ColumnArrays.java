package org.crossdock.connector.postgres;

import static org.crossdock.connector.postgres.PgDialect.SQL;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.crossdock.connector.jdbc.RowLiterals;
import org.crossdock.spi.data.Bytes;
import org.crossdock.spi.data.Cursor;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.target.TableMapping;

/** Rows as one array for each column, which costs the server far less to parse and plan than a list of VALUES. */
final class ColumnArrays {
    private static final Pattern LIMIT = Pattern.compile("\\([\\d,]+\\)");

    /** The arrays have no limit, since a cast to one would cut a value where storing it refuses. */
    private static final Set<String> PLAIN = Set.of(
            "boolean",
            "smallint",
            "integer",
            "bigint",
            "numeric",
            "real",
            "double precision",
            "text",
            "character varying",
            "bpchar",
            "bytea",
            "uuid",
            "json",
            "jsonb",
            "date",
            "time without time zone",
            "timestamp without time zone",
            "timestamp with time zone");

    private final RowLiterals literals;
    private final List<String> types;

    private ColumnArrays(TableMapping table, List<String> types) {
        literals = new RowLiterals(SQL, table);
        this.types = types;
    }

    /** Empty unless every column has a plain type. */
    static Optional<ColumnArrays> of(TableMapping table) {
        List<String> types = table.target().stored().stream()
                .map(column -> LIMIT.matcher(column.declaration()).replaceFirst(""))
                .map(type -> type.equals("character") ? "bpchar" : type)
                .toList();
        return PLAIN.containsAll(types) ? Optional.of(new ColumnArrays(table, types)) : Optional.empty();
    }

    /** Writes the condition that a row's key is one of these: with an array, if the key is one plain column. */
    static void among(TableMapping keys, List<byte[]> rows, Bytes sql) {
        List<Column> columns = keys.target().stored();
        of(keys).filter(arrays -> columns.size() == 1)
                .ifPresentOrElse(
                        array -> array.write(rows, sql.put(SQL.columnList(columns) + " = ANY ")),
                        () -> new RowLiterals(SQL, keys).among(keys.target().name(), rows, sql));
    }

    /** Writes the arrays in parentheses. */
    void write(List<byte[]> rows, Bytes out) {
        write(rows, "", "", out);
    }

    /** The planner takes arrays that it cannot count for short, and so joins them by an index. It would else read a whole table for each statement. */
    void writeUncounted(List<byte[]> rows, Bytes out) {
        write(rows, "(SELECT ", ")", out);
    }

    private void write(List<byte[]> rows, String before, String after, Bytes out) {
        List<Cursor> values = rows.stream().map(Cursor::new).toList();
        Bytes literal = new Bytes();
        for (int place = 0; place < types.size(); place++) {
            out.put((place == 0 ? "(" : ", ") + before + "'{");
            for (Cursor value : values) {
                literal.clear();
                literals.value(0, value.next(), place, literal);
                if (value.isNull()) {
                    out.put(literal.array(), 0, literal.length());
                } else {
                    putElement(literal, out);
                }
                out.put(',');
            }
            out.truncate(out.length() - 1);
            out.put("}'::" + types.get(place) + "[]" + after);
        }
        out.put(')');
    }

    /** Takes what stands between a literal's quotes. */
    private static void putElement(Bytes literal, Bytes out) {
        byte[] text = literal.array();
        int end = literal.length() - 1;
        int plain = 1;
        out.put('"');
        for (int at = plain; at < end; at++) {
            if (text[at] == '"' || text[at] == '\\') {
                out.put(text, plain, at - plain).put('\\');
                plain = at;
            }
        }
        out.put(text, plain, end - plain).put('"');
    }
}
