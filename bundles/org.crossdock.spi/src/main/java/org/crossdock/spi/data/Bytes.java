package org.crossdock.spi.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A growing array of bytes. Numbers are big-endian. */
public final class Bytes {
    private static final VarHandle SHORT = MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private static final int KEPT_BYTES = 8 << 20;
    private static final int SPARE_BYTES = 4096;

    private byte[] array;
    private int length;

    public Bytes() {
        this(256);
    }

    public Bytes(int capacity) {
        array = new byte[capacity];
    }

    public static int intAt(byte[] array, int at) {
        return (int) INT.get(array, at);
    }

    public static long longAt(byte[] array, int at) {
        return (long) LONG.get(array, at);
    }

    /** Valid until the next write. */
    public byte[] array() {
        return array;
    }

    public int length() {
        return length;
    }

    /** Empties it, and lets go of the room that one very large row took. */
    public void clear() {
        length = 0;
        if (array.length > KEPT_BYTES) {
            array = new byte[0];
        }
    }

    public void truncate(int newLength) {
        length = newLength;
    }

    /** Adds room for the caller to fill, and returns where it starts. */
    public int extend(int count) {
        int at = length;
        if (count > array.length - at) {
            array = Arrays.copyOf(
                    array, Math.max(Math.addExact(at, count) + (count > KEPT_BYTES ? SPARE_BYTES : 0), at + (at >> 1)));
        }
        length = at + count;
        return at;
    }

    public Bytes put(int value) {
        int at = extend(1);
        array[at] = (byte) value;
        return this;
    }

    public Bytes put(byte[] from, int offset, int count) {
        int at = extend(count);
        System.arraycopy(from, offset, array, at, count);
        return this;
    }

    public Bytes put(byte[] from) {
        return put(from, 0, from.length);
    }

    public Bytes put(String text) {
        return put(text.getBytes(UTF_8));
    }

    public Bytes putShort(int value) {
        int at = extend(2);
        SHORT.set(array, at, (short) value);
        return this;
    }

    public Bytes putInt(int value) {
        setInt(extend(4), value);
        return this;
    }

    public Bytes putLong(long value) {
        int at = extend(8);
        LONG.set(array, at, value);
        return this;
    }

    public void setInt(int at, int value) {
        INT.set(array, at, value);
    }

    /** Writes a number that is not negative in exactly so many decimal digits. */
    public Bytes putDigits(long value, int digits) {
        int first = extend(digits);
        long rest = value;
        for (int at = first + digits - 1; at >= first; at--) {
            array[at] = (byte) ('0' + rest % 10);
            rest /= 10;
        }
        return this;
    }

    public byte[] toArray() {
        return Arrays.copyOf(array, length);
    }

    @Override
    public String toString() {
        return new String(array, 0, length, UTF_8);
    }
}
