package org.crossdock.connector.mysql;

import static java.util.stream.Collectors.joining;
import static org.crossdock.connector.mysql.MyDialect.SQL;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.crossdock.connector.jdbc.Batcher;
import org.crossdock.connector.jdbc.Session;
import org.crossdock.connector.jdbc.SqlSnapshotReader;
import org.crossdock.spi.data.Bytes;
import org.crossdock.spi.data.RowFormat;
import org.crossdock.spi.data.RowSink;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.ValueType;
import org.crossdock.spi.source.Chunk;
import org.crossdock.spi.source.Fingerprint;

/** Reads by the binary protocol, which costs the server no printing and keeps every bit of a FLOAT. */
final class MyReader extends SqlSnapshotReader {
    private static final int PREPARE = 0x16;
    private static final int EXECUTE = 0x17;
    private static final int CLOSE = 0x19;

    private final Wire wire;
    private final Charsets charsets;
    private final Bytes rows = new Bytes();

    MyReader(Session session, Charsets charsets) {
        this(session, charsets, false);
    }

    MyReader(Session session, Charsets charsets, boolean live) {
        super(session, SQL, live);
        this.charsets = charsets;

        session.execute("SET character_set_results = binary");
        wire = session.call(Wire::new);
    }

    /** A key that starts with an ENUM is cut by its labels' numbers, and any other such table by its partitions. */
    @Override
    protected List<Chunk> splitUnordered(Table table, long estimatedRows, long chunkRows) {
        List<String> parts;
        if (estimatedRows <= chunkRows) {
            parts = List.of();
        } else if (enumeratedKey(table).isPresent()) {
            parts = IntStream.rangeClosed(
                            0,
                            enumeratedKey(table).orElseThrow().type().labels().size())
                    .mapToObj(Integer::toString)
                    .toList();
        } else {
            parts = session.texts(
                    "SELECT DISTINCT partition_name FROM information_schema.partitions WHERE partition_name IS NOT NULL AND table_schema = "
                            + SQL.literal(table.name().namespace()) + " AND table_name = "
                            + SQL.literal(table.name().name()));
        }
        return parts.isEmpty()
                ? List.of(Chunk.WHOLE)
                : parts.stream().map(Chunk.WHOLE::in).toList();
    }

    private static Optional<Column> enumeratedKey(Table table) {
        return table.keyColumns().stream()
                .findFirst()
                .filter(column -> column.type().kind() == ValueType.Kind.ENUM);
    }

    @Override
    protected From from(Table table, Chunk chunk) {
        String name = SQL.quote(table.name());
        return chunk.part()
                .map(part -> enumeratedKey(table)
                        .map(column ->
                                new From(name, List.of(SQL.quote(column.name()) + " = " + Integer.parseInt(part))))
                        .orElseGet(() -> new From(name + " PARTITION (" + SQL.quote(part) + ")", List.of())))
                .orElse(new From(name, List.of()));
    }

    @Override
    protected long count(Table table, String from) {
        return session.query(row -> row.getLong(1), "SELECT COUNT(*) FROM " + from)
                .get(0);
    }

    @Override
    protected Optional<Fingerprint> fingerprint(Table table, String from) {
        // The limit keeps the server from working each digest out once for each use.
        return sums("""
     SELECT COUNT(*), COUNT(h), SUM(CAST(CONV(SUBSTR(h, 1, 16), 16, 10) AS UNSIGNED)), SUM(CAST(CONV(SUBSTR(h, 17, 16), 16, 10) AS UNSIGNED))
     FROM (SELECT SHA2(CONCAT(%s), 256) h FROM %s LIMIT %d) r""".formatted(
                table.stored().stream().map(MyReader::unambiguous).collect(joining(", ")), from, Long.MAX_VALUE));
    }

    /** A FLOAT prints too few digits, and a long value would not fit into one string with the others. */
    private static String unambiguous(Column column) {
        String name = SQL.quote(column.name());
        ValueType type = column.type();
        String bytes = type.kind() == ValueType.Kind.JSON
                        || type.size() == 0
                                && (type.kind() == ValueType.Kind.TEXT || type.kind() == ValueType.Kind.BYTES)
                ? "SHA2(" + name + ", 256)"
                : "HEX(CAST(" + name + (type.kind() == ValueType.Kind.FLOAT ? " * 1e0" : "") + " AS BINARY))";
        return "IF(" + name + " IS NULL, 'N', " + bytes + "), ','";
    }

    @Override
    protected void select(Table table, Bytes from, RowFormat format, RowSink sink) {
        List<Column> columns = table.stored();
        Bytes sql =
                new Bytes().put("SELECT " + SQL.columnList(columns) + " FROM ").put(from.array(), 0, from.length());
        Batcher batcher = new Batcher(rows, session.tuning(), sink);
        session.call(connection -> {
            wire.command(PREPARE, sql);
            Packet prepared = wire.read();
            prepared.skip(1);
            long statement = prepared.unsigned(4);
            wire.columnTypes(prepared.u16());
            wire.command(
                    EXECUTE,
                    Wire.littleEndian(
                            Wire.littleEndian(new Bytes(), statement, 4).put(0), 1, 4));
            ResultRow decoder =
                    new ResultRow(table, wire.columnTypes(wire.read().length()), charsets);
            for (Packet row = wire.read(); row.u8() != Wire.END; row = wire.read()) {
                decoder.decode(row, rows);
                batcher.endRow();
            }
            wire.command(CLOSE, Wire.littleEndian(new Bytes(), statement, 4));
            return statement;
        });
        batcher.flush();
    }
}
