package org.crossdock.connector.jdbc;

import org.crossdock.spi.data.Bytes;
import org.crossdock.spi.data.Cursor;
import org.crossdock.spi.data.ValueText;
import org.crossdock.spi.schema.ValueType;

/** The tab-separated text that both COPY and LOAD DATA read: a backslash escapes, and \N is NULL. */
public final class TabText {
    private TabText() {}

    /** Writes a value that is not NULL. */
    public static void put(ValueType type, Cursor value, Bytes out) {
        if (type.isText() || type.kind() == ValueType.Kind.BYTES) {
            escape(value.array(), value.start(), value.end(), out);
        } else {
            ValueText.format(type.kind(), value, out);
        }
    }

    private static void escape(byte[] text, int from, int to, Bytes out) {
        int plain = from;
        for (int at = from; at < to; at++) {
            byte next = text[at];
            if (next == '\\' || next <= '\r' && (next == '\t' || next == '\n' || next == '\r')) {
                out.put(text, plain, at - plain)
                        .put('\\')
                        .put(next == '\t' ? 't' : next == '\n' ? 'n' : next == '\r' ? 'r' : next);
                plain = at + 1;
            }
        }
        out.put(text, plain, to - plain);
    }
}
