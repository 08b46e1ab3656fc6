package org.crossdock.connector.postgres;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.time.DateTimeException;
import java.time.LocalDate;
import org.crossdock.spi.data.Bytes;
import org.crossdock.spi.data.Cursor;
import org.crossdock.spi.data.Moments;
import org.crossdock.spi.data.UnfitValue;
import org.crossdock.spi.schema.ValueType.Kind;

/** PostgreSQL's binary forms of the values that are more than their bytes. */
final class PgBinary {
    static final byte[] COPY_HEADER = "PGCOPY\n\377\r\n\0\0\0\0\0\0\0\0\0".getBytes(ISO_8859_1);
    static final byte[] COPY_TRAILER = {-1, -1};
    static final int JSONB_VERSION = 1;
    static final long EPOCH_DAY = LocalDate.of(2000, 1, 1).toEpochDay();

    private static final int GROUP = 4;
    private static final int NEGATIVE = 0x4000;
    private static final int NAN = 0xC000;
    private static final int INFINITY = 0xD000;
    private static final int MINUS_INFINITY = 0xF000;

    private PgBinary() {}

    static void putNumeric(Kind kind, Cursor value, Bytes out) {
        if (kind == Kind.DECIMAL) {
            putNumeric(value.array(), value.start(), value.end(), out);
        } else {
            byte[] text = Long.toString(value.asLong()).getBytes(ISO_8859_1);
            putNumeric(text, 0, text.length, out);
        }
    }

    /** A count of groups of four digits, the first one's weight, the sign and the scale, and then the groups. */
    private static void putNumeric(byte[] text, int from, int to, Bytes out) {
        boolean negative = text[from] == '-';
        int first = negative ? from + 1 : from;
        if (text[first] > '9') {
            out.putInt(0)
                    .putShort(text[first] == 'N' ? NAN : negative ? MINUS_INFINITY : INFINITY)
                    .putShort(0);
            return;
        }
        int point = first;
        while (point < to && text[point] != '.') {
            point++;
        }
        int scale = Math.max(0, to - point - 1);
        int whole = (point - first + GROUP - 1) / GROUP;
        int groups = whole + (scale + GROUP - 1) / GROUP;
        out.putShort(groups)
                .putShort(whole - 1)
                .putShort(negative ? NEGATIVE : 0)
                .putShort(scale);
        for (int group = 0; group < groups; group++) {
            int start = point + (group - whole) * GROUP + (group < whole ? 0 : 1);
            int number = 0;
            for (int at = start; at < start + GROUP; at++) {
                number = number * 10 + (at < first || at >= to ? 0 : text[at] - '0');
            }
            out.putShort(number);
        }
    }

    static void putBits(Cursor value, Bytes out) {
        out.putInt(value.length());
        for (int start = value.start(); start < value.end(); start += Byte.SIZE) {
            int bits = 0;
            for (int at = start; at < start + Byte.SIZE; at++) {
                bits = bits << 1 | (at < value.end() ? value.array()[at] & 1 : 0);
            }
            out.put(bits);
        }
    }

    static int days(int date) {
        if (!Moments.isFinite(date)) {
            return date;
        }
        int year = Moments.year(date);
        try {
            if (year != 0) {
                return (int) (LocalDate.of(year < 0 ? year + 1 : year, Moments.month(date), Moments.day(date))
                                .toEpochDay()
                        - EPOCH_DAY);
            }
        } catch (DateTimeException e) {
            // Told below, as for the year 0.
        }
        throw new UnfitValue(
                "PostgreSQL has no date %04d-%02d-%02d.".formatted(year, Moments.month(date), Moments.day(date)));
    }

    static long micros(int date, long time) {
        if (!Moments.isFinite(date)) {
            return date == Moments.INFINITY ? Long.MAX_VALUE : Long.MIN_VALUE;
        }
        return Math.addExact(Math.multiplyExact(Moments.MICROS_PER_DAY, days(date)), time);
    }
}
