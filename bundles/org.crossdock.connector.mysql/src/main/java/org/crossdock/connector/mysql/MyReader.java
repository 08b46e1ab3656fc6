package org.crossdock.connector.mysql;

import static org.crossdock.connector.mysql.MyDialect.SQL;

import java.util.List;
import org.crossdock.connector.jdbc.Batcher;
import org.crossdock.connector.jdbc.Session;
import org.crossdock.connector.jdbc.SqlSnapshotReader;
import org.crossdock.spi.data.Bytes;
import org.crossdock.spi.data.RowFormat;
import org.crossdock.spi.data.RowSink;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Table;

/** Reads by the binary protocol, which costs the server no printing and keeps every bit of a FLOAT. */
final class MyReader extends SqlSnapshotReader {
    private static final int PREPARE = 0x16;
    private static final int EXECUTE = 0x17;
    private static final int CLOSE = 0x19;

    private final Session session;
    private final Wire wire;
    private final Bytes rows = new Bytes();

    MyReader(Session session) {
        super(SQL);
        this.session = session;
        session.execute("SET character_set_results = binary");
        wire = session.call(Wire::new);
    }

    @Override
    protected List<String> splitKeyless(Table table, long estimatedRows, long chunkRows) {
        return List.of();
    }

    @Override
    protected String compareKeyless(String operator, String bound) {
        throw new IllegalArgumentException("A table with no key is one chunk, with no bounds");
    }

    /** A SET sorts by its bits and compares as text; long text sorts by its start alone. */
    @Override
    protected boolean isOrdered(Column column) {
        return super.isOrdered(column) && !column.declaration().matches("(?s)(set\\(|\\w*text|\\w*blob).*");
    }

    /** Without the right to lock tables, all workers share one reader. */
    @Override
    protected synchronized void select(Table table, Bytes clauses, RowFormat format, RowSink sink) {
        List<Column> columns = table.stored();
        Bytes sql = new Bytes()
                .put("SELECT " + SQL.columnList(columns) + " FROM " + SQL.quote(table.name()))
                .put(clauses.array(), 0, clauses.length());
        Batcher batcher = new Batcher(rows, sink);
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
                    new ResultRow(table, wire.columnTypes(wire.read().length()));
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
