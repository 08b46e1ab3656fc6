package org.crossdock.connector.postgres;

import java.io.EOFException;
import java.io.IOException;
import java.lang.reflect.Field;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import org.crossdock.spi.data.Bytes;
import org.postgresql.copy.CopyOut;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.PGStream;
import org.postgresql.core.QueryExecutorBase;
import org.postgresql.core.VisibleBufferedInputStream;

/**
 * The output of a COPY, in which each row is one message. Rows are taken straight from the driver's buffer, because its own way, with
 * a lock and an array for each, costs more than all else that a copy does in this process. Every other message is left to the driver.
 */
final class CopyRows {
    private static final int COPY_DATA = 'd';
    private static final int HEADER_BYTES = 1 + Integer.BYTES;

    /** The driver reads 8 kB at a time, and has no setting for that. */
    private static final int READ_BYTES = 128 << 10;

    private final CopyOut copy;
    private final VisibleBufferedInputStream input;

    CopyRows(Connection connection, String sql) throws SQLException {
        BaseConnection driver = connection.unwrap(BaseConnection.class);
        input = inputOf(driver);
        copy = driver.getCopyAPI().copyOut(sql);
    }

    private static VisibleBufferedInputStream inputOf(BaseConnection driver) {
        try {
            Object stream = field(QueryExecutorBase.class, "pgStream").get(driver.getQueryExecutor());
            var input = (VisibleBufferedInputStream)
                    field(PGStream.class, "pgInput").get(stream);
            if (input.getBuffer().length < READ_BYTES) {
                field(VisibleBufferedInputStream.class, "buffer")
                        .set(input, Arrays.copyOf(input.getBuffer(), READ_BYTES));
            }
            return input;
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("This is not the PostgreSQL driver that Crossdock was built with.", e);
        }
    }

    private static Field field(Class<?> owner, String name) throws NoSuchFieldException {
        Field field = owner.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    /** Returns false once the COPY has ended well. */
    boolean appendNext(Bytes out) throws SQLException, IOException {
        if (input.ensureBytes(HEADER_BYTES) && input.getBuffer()[input.getIndex()] == COPY_DATA) {
            int length = Bytes.intAt(input.getBuffer(), input.getIndex() + 1) - Integer.BYTES;
            input.skipNBytes(HEADER_BYTES);
            int at = out.extend(length);
            if (input.readNBytes(out.array(), at, length) < length) {
                throw new EOFException("the server ended the connection within a row");
            }
            return true;
        }
        byte[] row = copy.readFromCopy();
        if (row != null) {
            out.put(row);
        }
        return row != null;
    }
}
