package org.crossdock.spi.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;

/** A BSON document or array inside an array of bytes, read in place. A field is known by the offset at which it starts. */
public record Bson(byte[] array, int start) {
    public static final int DOCUMENT = 3;
    public static final int ARRAY = 4;
    public static final int BOOLEAN = 8;
    public static final int NONE = -1;
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final int OBJECT_ID_BYTES = 12;

    /** Starts a document, whose fields the caller adds; {@link #end} takes the result. */
    public static int begin(Bytes out) {
        return out.extend(Integer.BYTES);
    }

    public static void end(Bytes out, int begun) {
        out.put(0);
        INT.set(out.array(), begun, out.length() - begun);
    }

    public int size() {
        return intAt(start);
    }

    public int first() {
        return fieldAt(start + Integer.BYTES);
    }

    public int next(int field) {
        return fieldAt(end(field));
    }

    /** The first field with this ASCII name, or {@link #NONE}. */
    public int find(String name) {
        int field = first();
        while (field != NONE && !isNamed(field, name)) {
            field = next(field);
        }
        return field;
    }

    public boolean has(String name) {
        return find(name) != NONE;
    }

    public Bson child(String name) {
        return new Bson(array, value(find(name)));
    }

    public String text(String name) {
        return textAt(value(find(name)));
    }

    /** A long, a date or a timestamp. */
    public long number(String name) {
        return longAt(value(find(name)));
    }

    /** Of an array of documents. */
    public List<Bson> children() {
        List<Bson> children = new ArrayList<>();
        for (int field = first(); field != NONE; field = next(field)) {
            children.add(new Bson(array, value(field)));
        }
        return children;
    }

    public void copyTo(Bytes out) {
        out.put(array, start, size());
    }

    /** Adds one of its fields, under this name, to a document that is being written. */
    public void copyField(int field, String name, Bytes out) {
        int value = value(field);
        out.put(array[field]).put(name).put(0).put(array, value, end(field) - value);
    }

    /** As the MongoDB shell would about print it; or its value alone, if that is all that it has and bears this name. */
    public String show(String name) {
        int first = first();
        return first != NONE && next(first) == NONE && isNamed(first, name) ? show(first) : showAll(true);
    }

    private String showAll(boolean named) {
        StringJoiner text = named ? new StringJoiner(", ", "{", "}") : new StringJoiner(", ", "[", "]");
        for (int field = first(); field != NONE; field = next(field)) {
            text.add((named ? new String(array, field + 1, value(field) - field - 2, UTF_8) + ": " : "") + show(field));
        }
        return text.toString();
    }

    private String show(int field) {
        int at = value(field);
        return switch (array[field]) {
            case 1 -> Double.toString(Double.longBitsToDouble(longAt(at)));
            case 2 -> '"' + textAt(at) + '"';
            case DOCUMENT, ARRAY -> new Bson(array, at).showAll(array[field] == DOCUMENT);
            case 7 -> "ObjectId(" + HexFormat.of().formatHex(array, at, end(field)) + ")";
            case BOOLEAN -> Boolean.toString(array[at] != 0);
            case 9 -> Instant.ofEpochMilli(longAt(at)).toString();
            case 10 -> "null";
            case 16 -> Integer.toString(intAt(at));
            case 18 -> "Long(" + longAt(at) + ")";
            default -> "Type" + array[field] + "(" + HexFormat.of().formatHex(array, at, end(field)) + ")";
        };
    }

    private int end(int field) {
        int at = value(field);
        return switch (array[field]) {
            case 6, 10, 127, -1 -> at;
            case BOOLEAN -> at + 1;
            case 16 -> at + Integer.BYTES;
            case 1, 9, 17, 18 -> at + Long.BYTES;
            case 7 -> at + OBJECT_ID_BYTES;
            case 19 -> at + 2 * Long.BYTES;
            case DOCUMENT, ARRAY, 15 -> at + intAt(at);
            case 2, 13, 14 -> at + Integer.BYTES + intAt(at);
            case 5 -> at + Integer.BYTES + 1 + intAt(at);
            case 12 -> at + Integer.BYTES + intAt(at) + OBJECT_ID_BYTES;
            case 11 -> pastZero(pastZero(at));
            default -> throw new UnfitValue("A document has a field of the unknown BSON type " + array[field] + ".");
        };
    }

    private boolean isNamed(int field, String name) {
        int same = 0;
        while (same < name.length() && array[field + 1 + same] == name.charAt(same)) {
            same++;
        }
        return same == name.length() && array[field + 1 + same] == 0;
    }

    private int fieldAt(int at) {
        return array[at] == 0 ? NONE : at;
    }

    private int value(int field) {
        if (field == NONE) {
            throw new IllegalStateException("A document lacks a field that it must have.");
        }
        return pastZero(field + 1);
    }

    private int pastZero(int from) {
        int at = from;
        while (array[at] != 0) {
            at++;
        }
        return at + 1;
    }

    private String textAt(int at) {
        return new String(array, at + Integer.BYTES, intAt(at) - 1, UTF_8);
    }

    private int intAt(int at) {
        return (int) INT.get(array, at);
    }

    private long longAt(int at) {
        return (long) LONG.get(array, at);
    }
}
