package org.crossdock.connector.mysql;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import org.crossdock.spi.data.Bytes;
import org.crossdock.spi.data.UnfitValue;

/** Prints the binary JSON of the log as the server would. */
final class JsonBinary {
    private static final int LARGE_OBJECT = 1;
    private static final int LARGE_ARRAY = 3;
    private static final int LITERAL = 4;
    private static final int INT16 = 5;
    private static final int UINT16 = 6;
    private static final int INT32 = 7;
    private static final int UINT32 = 8;
    private static final int INT64 = 9;
    private static final int UINT64 = 10;
    private static final int DOUBLE = 11;
    private static final int STRING = 12;
    private static final int OPAQUE = 15;

    private final Packet in;
    private final Bytes out;

    private JsonBinary(Packet in, Bytes out) {
        this.in = in;
        this.out = out;
    }

    static void print(byte[] bytes, int from, int length, Bytes out) {
        if (length == 0) {
            out.put("null");
        } else {
            new JsonBinary(new Packet(bytes, from, from + length), out).value(bytes[from], from + 1);
        }
    }

    private void value(int type, int at) {
        in.seek(at);
        switch (type) {
            case 0, LARGE_OBJECT, 2, LARGE_ARRAY -> container(type <= LARGE_OBJECT, type % 2 == 1 ? 4 : 2, at);
            case LITERAL -> out.put(List.of("null", "true", "false").get(in.u8()));
            case INT16, INT32, INT64 -> out.put(Long.toString(in.signed(2 << (type - INT16) / 2)));
            case UINT16, UINT32, UINT64 -> out.put(Long.toUnsignedString(in.unsigned(2 << (type - UINT16) / 2)));
            case DOUBLE -> out.put(format(Double.longBitsToDouble(in.unsigned(8))));
            case STRING -> out.put(quoted(in.text(length())));
            case OPAQUE -> opaque(in.u8(), length());
            default -> throw new UnfitValue("The log holds JSON of the unknown type " + type + ".");
        }
    }

    private void container(boolean object, int width, int start) {
        int count = (int) in.unsigned(width);
        int keys = start + 2 * width;
        int values = keys + (object ? count * (width + 2) : 0);
        out.put(object ? '{' : '[');
        for (int i = 0; i < count; i++) {
            out.put(i == 0 ? "" : ", ");
            if (object) {
                int offset = (int) in.seek(keys + i * (width + 2)).unsigned(width);
                int length = in.u16();
                out.put(quoted(in.seek(start + offset).text(length))).put(": ");
            }
            int type = in.seek(values + i * (width + 1)).u8();
            boolean inline = type >= LITERAL && type <= (width == 4 ? UINT32 : UINT16);
            value(type, inline ? in.at() : start + (int) in.unsigned(width));
        }
        out.put(object ? '}' : ']');
    }

    private int length() {
        int length = 0;
        int next;
        int shift = 0;
        do {
            next = in.u8();
            length |= (next & 0x7f) << shift;
            shift += 7;
        } while (next >= 0x80);
        return length;
    }

    private void opaque(int type, int length) {
        switch (type) {
            case WireType.DECIMAL -> BinlogValues.decimal(in, in.u8(), in.u8(), out);
            case WireType.DATE, WireType.DATETIME, WireType.TIMESTAMP, WireType.TIME ->
                out.put('"').put(moment(type, in.unsigned(8))).put('"');
            default ->
                out.put(quoted("base64:type" + type + ":"
                        + Base64.getMimeEncoder(76, new byte[] {'\n'})
                                .encodeToString(Arrays.copyOfRange(in.array(), in.at(), in.at() + length))));
        }
    }

    private static String moment(int type, long packed) {
        long whole = Math.abs(packed) >> 24;
        long hours = type == WireType.TIME ? whole >> 12 : whole >> 12 & 31;
        String time = String.format(
                Locale.ROOT, "%02d:%02d:%02d.%06d", hours, whole >> 6 & 63, whole & 63, Math.abs(packed) & 0xffffff);
        String date =
                String.format(Locale.ROOT, "%04d-%02d-%02d", (whole >> 22) / 13, (whole >> 22) % 13, whole >> 17 & 31);
        return type == WireType.TIME
                ? (packed < 0 ? "-" : "") + time
                : type == WireType.DATE ? date : date + " " + time;
    }

    private static String format(double number) {
        if (number == 0) {
            return Double.toString(number);
        }
        BigDecimal digits = shortest(number);
        int exponent = digits.precision() - digits.scale() - 1;
        if (exponent < -15 || exponent >= 15 && digits.scale() <= 0) {
            return digits.movePointLeft(exponent).stripTrailingZeros().toPlainString() + "e" + exponent;
        }
        return digits.toPlainString() + (digits.scale() > 0 ? "" : ".0");
    }

    /** The fewest digits that give the number back, which Java 17's own printing does not always find. */
    static BigDecimal shortest(double number) {
        BigDecimal exact = new BigDecimal(number);
        int digits = Math.abs(number) < Double.MIN_NORMAL ? 1 : 15;
        while (exact.round(new MathContext(digits, RoundingMode.HALF_EVEN)).doubleValue() != number) {
            digits++;
        }
        return exact.round(new MathContext(digits, RoundingMode.HALF_EVEN)).stripTrailingZeros();
    }

    static String quoted(String text) {
        return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
    }
}
