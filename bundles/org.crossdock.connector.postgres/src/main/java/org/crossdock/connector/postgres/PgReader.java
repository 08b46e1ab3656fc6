package org.crossdock.connector.postgres;

import static org.crossdock.connector.postgres.PgDialect.SQL;

import java.io.IOException;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.crossdock.connector.jdbc.Batcher;
import org.crossdock.connector.jdbc.Session;
import org.crossdock.connector.jdbc.SqlSnapshotReader;
import org.crossdock.connector.jdbc.TabText;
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
import org.crossdock.spi.source.Fingerprint;
import org.crossdock.spi.source.Scan;
import org.crossdock.spi.target.TableMapping;

/** Reads by COPY. */
final class PgReader extends SqlSnapshotReader {

    private final Bytes rows = new Bytes();
    private final Bytes line = new Bytes();

    PgReader(Session session, boolean live) {
        super(session, SQL, live);
    }

    @Override
    protected void putAmong(TableMapping keys, List<byte[]> rows, Bytes sql) {
        ColumnArrays.among(keys, rows, sql);
    }

    @Override
    protected List<Chunk> splitUnordered(Table table, long estimatedRows, long chunkRows) {
        return new PgPages(session, table).split(estimatedRows, chunkRows);
    }

    @Override
    public Optional<List<Chunk>> splitIfScattered(Scan scan, long estimatedRows, long chunkRows) {
        PgPages pages = new PgPages(session, scan.table());
        return estimatedRows <= chunkRows || scan.column().isPresent()
                ? Optional.empty()
                : briefly(() ->
                        pages.scatterKey() ? Optional.of(pages.split(estimatedRows, chunkRows)) : Optional.empty());
    }

    @Override
    public boolean keepsPlaces(Table table, List<Chunk> chunks, boolean exceptChanged) {
        return briefly(() -> new PgPages(session, table).keepRows(chunks, exceptChanged));
    }

    @Override
    protected From from(Table table, Chunk chunk) {
        return new PgPages(session, table).from(chunk);
    }

    @Override
    protected long count(Table table, String from) {
        long count = Long.parseLong(session.text("SELECT count(*) FROM " + from));
        requireSameTable(table);
        return count;
    }

    @Override
    protected Optional<Fingerprint> fingerprint(Table table, String from) {
        Optional<Fingerprint> sums = sums("""
     SELECT count(*), count(h), sum(('x' || substr(h, 1, 16))::bit(64)::bigint), sum(('x' || substr(h, 17, 16))::bit(64)::bigint)
     FROM (SELECT encode(sha256(convert_to(ROW(%s)::text, 'UTF8')), 'hex') FROM %s OFFSET 0) r(h)""".formatted(SQL.columnList(table.stored()), from));
        requireSameTable(table);
        return sums;
    }

    @Override
    protected void select(Table table, Bytes from, RowFormat format, RowSink sink) {
        List<Column> columns = table.stored();
        String sql = "COPY (SELECT " + SQL.columnList(columns) + " FROM " + from + ") TO STDOUT"
                + (format == RowFormat.NATIVE ? " (FORMAT binary)" : "");
        Batcher batcher = new Batcher(rows, session.tuning(), sink);
        session.call(connection -> {
            CopyRows copy = new CopyRows(connection, sql);
            if (format == RowFormat.NATIVE) {
                passThrough(copy, batcher);
            } else {
                for (line.clear(); copy.appendNext(line); line.clear()) {
                    parse(table, columns, line.array());
                    batcher.endRow();
                }
            }
            return copy;
        });
        batcher.flush();
        requireSameTable(table);
    }

    /** The header comes in one message with the first row, and the trailer in one of its own. */
    private void passThrough(CopyRows copy, Batcher batcher) throws SQLException, IOException {
        int header = PgBinary.COPY_HEADER.length;
        copy.appendNext(line);
        rows.put(line.array(), header, line.length() - header);
        line.clear();
        int start = 0;
        while (rows.length() - start > PgBinary.COPY_TRAILER.length) {
            batcher.endRow();
            start = rows.length();
            copy.appendNext(rows);
        }
        rows.truncate(start);
        // The server's verdict follows the trailer.
        copy.appendNext(line);
    }

    /** To an older snapshot, a table that was truncated or rewritten looks empty. A name, though, is looked up as it is now. */
    private void requireSameTable(Table read) {
        TableName table = read.name();
        // It follows each read of each table, so it is kept quick to plan.
        String change = session.text("""
                SELECT CASE WHEN bool_or(oid = %s AND relname = %s AND (SELECT nspname FROM pg_namespace WHERE oid = relnamespace) = %s) IS NOT TRUE THEN 'replaced'
                WHEN bool_or(relfilenode <> pg_relation_filenode(oid)) THEN 'rewritten' END FROM pg_class WHERE oid = %s""".formatted(
                        SQL.regclass(table),
                        SQL.literal(table.name()),
                        SQL.literal(table.namespace()),
                        PgCatalog.isPartitioned(read) ? PgPages.withPartitions(table) : SQL.regclass(table)));
        if (change.equals("replaced")) {
            throw new Problem(
                            Problem.Code.SCHEMA_CHANGE,
                            table.toString(),
                            "Another table took its name after the snapshot was taken.",
                            "Use copy-again (Copy Table Again) for it if it was being copied, and run the command again.")
                    .exception();
        } else if (change.equals("rewritten")) {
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
            int end = TabText.nextSpecial(line, start, line.length);
            boolean escaped = false;
            for (; line[end] != '\t' && line[end] != '\n'; end = TabText.nextSpecial(line, end + 1, line.length)) {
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
