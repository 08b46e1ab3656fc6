package org.crossdock.connector.jdbc;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.LongStream;
import org.crossdock.spi.data.Bytes;
import org.crossdock.spi.data.Cursor;
import org.crossdock.spi.data.RowFormat;
import org.crossdock.spi.data.RowSink;
import org.crossdock.spi.data.Rows;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.ValueType.Kind;
import org.crossdock.spi.source.Chunk;
import org.crossdock.spi.source.SnapshotReader;
import org.crossdock.spi.target.TableMapping;

/** Reads tables in ranges of their key's first column. Only the server ever orders two values. */
public abstract class SqlSnapshotReader implements SnapshotReader {
    /** Integers are cut by arithmetic while their range is no more than this many times their number. */
    private static final int DENSE = 8;

    private static final Set<Kind> UNORDERED = EnumSet.of(Kind.ENUM, Kind.BITS, Kind.JSON, Kind.BOOLEAN);

    private final Dialect dialect;

    protected SqlSnapshotReader(Dialect dialect) {
        this.dialect = dialect;
    }

    /** Reads the table's stored columns, with the given clauses after FROM. */
    protected abstract void select(Table table, Bytes clauses, RowFormat format, RowSink sink);

    protected abstract List<String> splitKeyless(Table table, long estimatedRows, long chunkRows);

    /** The condition that compares a row of a table with no key to one of its bounds. */
    protected abstract String compareKeyless(String operator, String bound);

    /** Whether the column compares with a literal in the order in which it sorts. */
    protected boolean isOrdered(Column column) {
        return !UNORDERED.contains(column.type().kind());
    }

    @Override
    public final List<Chunk> split(Table table, long estimatedRows, long chunkRows) {
        if (table.key().isEmpty()) {
            return Chunk.around(splitKeyless(table, estimatedRows, chunkRows));
        }
        Column column = table.keyColumns().get(0);
        List<byte[]> bounds = isOrdered(column)
                ? evenBounds(table, column, estimatedRows, chunkRows)
                        .orElseGet(() -> steppedBounds(table, column, chunkRows))
                : List.of();
        return Chunk.around(bounds.stream().map(HexFormat.of()::formatHex).toList());
    }

    private Optional<List<byte[]>> evenBounds(Table table, Column column, long estimatedRows, long chunkRows) {
        if (column.type().kind() != Kind.INTEGER || estimatedRows <= chunkRows) {
            return Optional.empty();
        }
        String order = " ORDER BY " + dialect.quote(column.name());
        long least = first(table, column, order + " LIMIT 1")
                .map(value -> new Cursor(value).next().asLong())
                .orElse(0L);
        double range = (double) first(table, column, order + " DESC LIMIT 1")
                        .map(value -> new Cursor(value).next().asLong())
                        .orElse(0L)
                - least
                + 1;
        long chunks = (estimatedRows + chunkRows - 1) / chunkRows;
        if (range > (double) estimatedRows * DENSE || range < chunks) {
            return Optional.empty();
        }
        return Optional.of(LongStream.range(1, chunks)
                .mapToObj(chunk -> {
                    Bytes bound = new Bytes();
                    Rows.putLong(bound, least + (long) range / chunks * chunk);
                    return bound.toArray();
                })
                .toList());
    }

    private List<byte[]> steppedBounds(Table table, Column column, long chunkRows) {
        List<byte[]> bounds = new ArrayList<>();
        String step = " ORDER BY " + dialect.quote(column.name()) + " LIMIT 1 OFFSET ";
        Optional<byte[]> next = first(table, column, step + chunkRows);
        while (next.isPresent()) {
            bounds.add(next.get());
            next = first(table, column, " WHERE " + compare(column, ">", next.get()) + step + (chunkRows - 1));
        }
        return bounds;
    }

    private Optional<byte[]> first(Table table, Column column, String clauses) {
        List<byte[]> found = new ArrayList<>();
        select(
                table.withColumns(List.of(column)),
                new Bytes().put(clauses),
                RowFormat.VALUES,
                (rows, count) -> found.add(rows.toArray()));
        return found.stream().findFirst();
    }

    @Override
    public final void read(Table table, Chunk chunk, RowFormat format, RowSink sink) {
        StringJoiner where = new StringJoiner(" AND ", " WHERE ", "").setEmptyValue("");
        chunk.from().ifPresent(bound -> where.add(compare(table, ">=", bound)));
        chunk.to().ifPresent(bound -> where.add(compare(table, "<", bound)));
        select(table, new Bytes().put(where.toString()), format, sink);
    }

    private String compare(Table table, String operator, String bound) {
        return table.key().isEmpty()
                ? compareKeyless(operator, bound)
                : compare(table.keyColumns().get(0), operator, HexFormat.of().parseHex(bound));
    }

    private String compare(Column column, String operator, byte[] value) {
        return dialect.quote(column.name()) + " " + operator + " " + dialect.literal(column, value);
    }

    @Override
    public final void lookUp(Table table, List<byte[]> keys, RowSink sink) {
        if (!keys.isEmpty()) {
            Bytes where = new Bytes().put(" WHERE ");
            new RowLiterals(dialect, new TableMapping(table, table, true).keys()).among(table.name(), keys, where);
            select(table, where, RowFormat.VALUES, sink);
        }
    }
}
