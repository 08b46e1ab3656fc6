package org.crossdock.connector.mysql;

import org.crossdock.spi.data.Bytes;
import org.crossdock.spi.data.Rows;
import org.crossdock.spi.schema.Column;

/** What reading a column's values needs, worked out once, and the forms that results and the log share. */
record ColumnCodec(Column column, boolean unsigned, TextDecoder text) {
    static ColumnCodec of(Column column, Charsets charsets) {
        return new ColumnCodec(column, MyTypes.isUnsigned(column), charsets.decoder(column));
    }

    void putInteger(Packet in, int bytes, Bytes row) {
        if (unsigned && bytes == Long.BYTES) {
            Rows.putText(row, Long.toUnsignedString(in.unsigned(bytes)));
        } else {
            Rows.putLong(row, unsigned ? in.unsigned(bytes) : in.signed(bytes));
        }
    }

    static void putFloat(Packet in, int bytes, Bytes row) {
        Rows.putDouble(
                row,
                bytes == Float.BYTES
                        ? Float.intBitsToFloat((int) in.unsigned(bytes))
                        : Double.longBitsToDouble(in.unsigned(bytes)));
    }

    void putBits(Packet in, int bytes, Bytes row) {
        long bits = in.bigEndian(bytes);
        row.putInt(column.type().size());
        for (int bit = column.type().size() - 1; bit >= 0; bit--) {
            row.put('0' + (int) (bits >> bit & 1));
        }
    }

    void putString(Packet in, int bytes, Bytes row) {
        text.put(row, in.array(), in.skip(bytes), bytes);
    }
}
