package org.crossdock.connector.postgres;

import static org.crossdock.connector.postgres.PgDialect.SQL;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.crossdock.connector.jdbc.Batcher;
import org.crossdock.connector.jdbc.Session;
import org.crossdock.connector.jdbc.SqlSnapshotReader;
import org.crossdock.spi.Problem;
import org.crossdock.spi.data.Bytes;
import org.crossdock.spi.data.RowFormat;
import org.crossdock.spi.data.RowSink;
import org.crossdock.spi.data.Rows;
import org.crossdock.spi.data.UnfitValue;
import org.crossdock.spi.data.ValueText;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.source.Chunk;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/** Reads by COPY, in a transaction that holds a snapshot. A table with no key is cut by partitions and pages. */
final class PgReader extends SqlSnapshotReader {

    private static final int FIRST_WITH_PAGE_RANGES = 14;

    private final Session session;
    private final Bytes rows = new Bytes();

    PgReader(Session session) {
        super(SQL);
        this.session = session;
    }

    @Override
    protected List<Chunk> splitUnordered(Table table, long estimatedRows, long chunkRows) {
        Map<String, Long> pages = new LinkedHashMap<>();
        session.query(
                        row -> Map.entry(row.getString(1), row.getLong(2)),
                        "SELECT oid, pg_relation_size(oid) / current_setting('block_size')::int FROM pg_class WHERE relkind <> 'p' AND oid = "
                                + withPartitions(table.name()))
                .forEach(part -> pages.put(part.getKey(), part.getValue()));
        long total = pages.values().stream().mapToLong(Long::longValue).sum();
        boolean ranges = session.call(connection -> connection.getMetaData().getDatabaseMajorVersion())
                >= FIRST_WITH_PAGE_RANGES;
        long step = ranges
                ? Math.max(1, (long) ((double) total * chunkRows / Math.max(estimatedRows, total * 32 + 1)))
                : total + 1;
        List<Chunk> chunks = new ArrayList<>();
        pages.forEach((oid, size) -> Chunk.around(LongStream.iterate(step, page -> page < size, page -> page + step)
                        .mapToObj(page -> "(" + page + ",0)")
                        .toList())
                .forEach(chunk -> chunks.add(chunk.in(oid))));
        return chunks.isEmpty() ? List.of(Chunk.WHOLE) : chunks;
    }

    @Override
    protected From from(Table table, Chunk chunk) {
        return new From(
                chunk.part()
                        .filter(oid -> PgCatalog.isPartitioned(table))
                        .map(oid -> "ONLY " + session.text("SELECT " + Long.parseLong(oid) + "::regclass") + " "
                                + SQL.quote(table.name().name()))
                        .orElse(SQL.only(table)),
                Stream.of(
                                chunk.from().map(bound -> "ctid >= " + SQL.literal(bound)),
                                chunk.to().map(bound -> "ctid < " + SQL.literal(bound)))
                        .flatMap(Optional::stream)
                        .toList());
    }

    @Override
    protected long count(String from) {
        return Long.parseLong(session.text("SELECT count(*) FROM " + from));
    }

    private static String withPartitions(TableName table) {
        return "ANY (ARRAY(SELECT relid FROM pg_partition_tree(" + SQL.regclass(table) + ")) || " + SQL.regclass(table)
                + ")";
    }

    @Override
    protected void select(Table table, Bytes from, RowFormat format, RowSink sink) {
        List<Column> columns = table.stored();
        String sql = "COPY (SELECT " + SQL.columnList(columns) + " FROM " + from + ") TO STDOUT"
                + (format == RowFormat.NATIVE ? " (FORMAT binary)" : "");
        Batcher batcher = new Batcher(rows, session.tuning(), sink);
        session.call(connection -> {
            CopyOut copy = connection.unwrap(PGConnection.class).getCopyAPI().copyOut(sql);
            int skipped = PgBinary.COPY_HEADER.length;
            // The server sends each row as one message, the header with the first.
            for (byte[] row = copy.readFromCopy(); row != null; row = copy.readFromCopy()) {
                if (format == RowFormat.VALUES) {
                    parse(table, columns, row);
                    batcher.endRow();
                } else if (row.length - skipped > PgBinary.COPY_TRAILER.length) {
                    rows.put(row, skipped, row.length - skipped);
                    batcher.endRow();
                }
                skipped = 0;
            }
            return copy;
        });
        batcher.flush();
        requireNotRewritten(table.name());
    }

    /** To an older snapshot, a table that was truncated or rewritten looks empty. */
    private void requireNotRewritten(TableName table) {
        if (session.test(
                "SELECT count(*) = 0 OR bool_or(relfilenode <> pg_relation_filenode(oid)) FROM pg_class WHERE oid = "
                        + withPartitions(table))) {
            throw new Problem(
                            Problem.Code.BUSY,
                            table.toString(),
                            "It was truncated or rewritten after the copy's snapshot was taken.",
                            "Run the task again; it goes on from a new snapshot.")
                    .exception();
        }
    }

    private void parse(Table table, List<Column> columns, byte[] line) {
        int rowStart = rows.length();
        int start = 0;
        for (Column column : columns) {
            int end = start;
            boolean escaped = false;
            for (; line[end] != '\t' && line[end] != '\n'; end++) {
                escaped |= line[end] == '\\';
            }
            try {
                if (!escaped) {
                    ValueText.parse(column.type(), line, start, end, rows);
                } else if (end - start == 2 && line[start] == '\\' && line[start + 1] == 'N') {
                    rows.putInt(Rows.NULL);
                } else {
                    ValueText.parse(column.type(), line, start, unescape(line, start, end), rows);
                }
            } catch (UnfitValue unfit) {
                throw unfit.at(table, Arrays.copyOfRange(rows.array(), rowStart, rows.length()), column);
            }
            start = end + 1;
        }
    }

    /** Works in place, and returns where the value now ends. */
    private static int unescape(byte[] line, int from, int to) {
        int end = from;
        int at = from;
        while (at < to) {
            byte next = line[at++];
            if (next == '\\') {
                next = line[at++];
                int control = "btnvfr".indexOf(next);
                next = control < 0 ? next : (byte) ('\b' + control);
            }
            line[end++] = next;
        }
        return end;
    }
}
