package org.crossdock.connector.mysql;

import java.util.Arrays;
import org.crossdock.spi.data.Bytes;
import org.crossdock.spi.data.Moments;
import org.crossdock.spi.data.Rows;
import org.crossdock.spi.data.UnfitValue;
import org.crossdock.spi.schema.Table;

/** Decodes the rows of one result of the binary protocol. */
final class ResultRow {
    private final Table table;
    private final int[] types;
    private final ColumnCodec[] codecs;

    ResultRow(Table table, int[] types, Charsets charsets) {
        this.table = table;
        this.types = types;
        codecs = table.stored().stream()
                .map(column -> ColumnCodec.of(column, charsets))
                .toArray(ColumnCodec[]::new);
    }

    void decode(Packet in, Bytes rows) {
        int nulls = in.skip((types.length + 9) / 8);
        int start = rows.length();
        for (int i = 0; i < types.length; i++) {
            if (in.bit(nulls, i + 2)) {
                rows.putInt(Rows.NULL);
                continue;
            }
            try {
                value(types[i], codecs[i], in, rows);
            } catch (UnfitValue unfit) {
                throw unfit.at(table, Arrays.copyOfRange(rows.array(), start, rows.length()), codecs[i].column());
            }
        }
    }

    private static void value(int type, ColumnCodec codec, Packet in, Bytes row) {
        switch (type) {
            case WireType.TINY -> codec.putInteger(in, 1, row);
            case WireType.SHORT, WireType.YEAR -> codec.putInteger(in, 2, row);
            case WireType.LONG, WireType.INT24 -> codec.putInteger(in, 4, row);
            case WireType.LONGLONG -> codec.putInteger(in, 8, row);
            case WireType.FLOAT -> ColumnCodec.putFloat(in, 4, row);
            case WireType.DOUBLE -> ColumnCodec.putFloat(in, 8, row);
            case WireType.DATE, WireType.DATETIME, WireType.TIMESTAMP -> {
                int length = in.u8();
                Moments.put(
                        row,
                        length == 0 ? 0 : Moments.date(in.u16(), in.u8(), in.u8()),
                        length <= 4 ? 0 : time(0, length > 7, in));
            }
            case WireType.TIME -> {
                int length = in.u8();
                Rows.putLong(row, length == 0 ? 0 : (in.u8() == 0 ? 1 : -1) * time(in.unsigned(4), length > 8, in));
            }
            case WireType.BIT -> codec.putBits(in, in.length(), row);
            case WireType.DECIMAL -> decimal(in, row);
            default -> codec.putString(in, in.length(), row);
        }
    }

    private static long time(long days, boolean fraction, Packet in) {
        return Moments.time(days * 24 + in.u8(), in.u8(), in.u8(), fraction ? in.unsigned(4) : 0);
    }

    /** Without the zeros of ZEROFILL. */
    private static void decimal(Packet in, Bytes row) {
        int length = in.length();
        int start = in.skip(length);
        while (start + 1 < in.at() && in.array()[start] == '0' && in.array()[start + 1] != '.') {
            start++;
        }
        Rows.putBytes(row, in.array(), start, in.at() - start);
    }
}
