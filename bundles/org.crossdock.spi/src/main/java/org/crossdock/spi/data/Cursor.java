package org.crossdock.spi.data;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Walks over the values of {@link Rows}, starting before the first. */
public final class Cursor {
    private final byte[] array;
    private final int limit;
    private int start;
    private int length;
    private int end;

    public Cursor(byte[] row) {
        this(row, 0, row.length);
    }

    public Cursor(Bytes rows) {
        this(rows.array(), 0, rows.length());
    }

    public Cursor(byte[] array, int from, int limit) {
        this.array = array;
        this.end = from;
        this.limit = limit;
    }

    public boolean hasNext() {
        return end < limit;
    }

    public Cursor next() {
        length = Bytes.intAt(array, end);
        start = end + Integer.BYTES;
        end = start + Math.max(length, 0);
        return this;
    }

    public Cursor skip(int values) {
        for (int i = 0; i < values; i++) {
            next();
        }
        return this;
    }

    public boolean isNull() {
        return length == Rows.NULL;
    }

    public boolean isAbsent() {
        return length == Rows.ABSENT;
    }

    public byte[] array() {
        return array;
    }

    public int start() {
        return start;
    }

    public int length() {
        return length;
    }

    public int end() {
        return end;
    }

    public long asLong() {
        return Bytes.longAt(array, start);
    }

    public double asDouble() {
        return Double.longBitsToDouble(asLong());
    }

    public String asText() {
        return new String(array, start, length, UTF_8);
    }

    /** Copies the value with its length. */
    public void copyTo(Bytes row) {
        row.put(array, start - Integer.BYTES, end - start + Integer.BYTES);
    }
}
