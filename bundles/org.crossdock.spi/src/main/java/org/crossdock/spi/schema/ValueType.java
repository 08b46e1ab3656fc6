package org.crossdock.spi.schema;

import java.util.List;
import java.util.UUID;

/**
 * The logical type through which every engine's types map.
 *
 * @param size bytes of an integer or a float, digits of a decimal, or the most characters, bytes or bits; 0 for no limit
 * @param scale digits after the point, of a decimal or of the seconds
 * @param labels the values of an enumeration, in order; for bytes that are text, their character set
 */
public record ValueType(Kind kind, int size, int scale, List<String> labels) {
    /** Each kind says how its values lie in {@code Rows}. */
    public enum Kind {
        /** A long, 0 or 1. */
        BOOLEAN,
        /** A long. */
        INTEGER,
        /** Plain digits in ASCII, or NaN, Infinity or -Infinity. */
        DECIMAL,
        /** The bits of a double, as a long. */
        FLOAT,
        /** UTF-8, as are the next four. */
        TEXT,
        /** Text whose trailing spaces mean nothing, and are left out. */
        PADDED_TEXT,
        /** With size 1 in a design that makes a type for the one column. */
        ENUM,
        /** With size 1 where the server keeps the parsed document, and 0 where it keeps the text. */
        JSON,
        UUID,
        /** With scale 1 where shorter values are padded to the size, 2 for {@link #SPATIAL} and 3 for {@link #DOCUMENT}. */
        BYTES,
        /** A string of 0 and 1 in ASCII, with scale 1 where its length may vary. */
        BITS,
        /** A moment, as {@code Moments} lays it out; so are the next two. */
        DATE,
        DATETIME,
        /** A moment in UTC. */
        INSTANT,
        /** Microseconds since midnight, as a long. */
        TIME,
        /** Microseconds, as a long. */
        DURATION,
        /** Any other type, as its server prints it. */
        OTHER
    }

    /** A geometry: its SRID in four bytes and then its WKB, both little-endian, with the longitude first. */
    public static final ValueType SPATIAL = of(Kind.BYTES, 0, 2);

    /** A document, as {@code Bson} reads it. A lone value is a document whose one field has its column's name. */
    public static final ValueType DOCUMENT = of(Kind.BYTES, 0, 3);

    public static ValueType of(Kind kind) {
        return of(kind, 0, 0);
    }

    public static ValueType of(Kind kind, int size, int scale) {
        return new ValueType(kind, size, scale, List.of());
    }

    public boolean isText() {
        return switch (kind) {
            case TEXT, PADDED_TEXT, ENUM, JSON, UUID, OTHER -> true;
            case BOOLEAN, INTEGER, DECIMAL, FLOAT, BYTES, BITS, DATE, DATETIME, INSTANT, TIME, DURATION -> false;
        };
    }

    /** Whether a column of this type either keeps a value of the given type exactly or refuses it. */
    public boolean neverAlters(ValueType given) {
        return switch (kind) {
            case BOOLEAN, DATE, UUID -> given.kind == kind;
            case BYTES -> given.kind == kind && labels.equals(given.labels) && (scale == 0 || equals(given));
            case INTEGER -> given.kind == kind || given.kind == Kind.BOOLEAN;
            case DECIMAL ->
                given.kind == Kind.INTEGER
                        || given.kind == kind && (size == 0 || given.size > 0 && scale >= given.scale);
            case FLOAT -> given.kind == kind && size >= given.size;
            // Servers cut spaces past the limit without a word.
            case TEXT ->
                size == 0
                        ? given.kind != Kind.BYTES
                        : given.kind == Kind.UUID && size >= 36
                                || (given.kind == kind || given.kind == Kind.PADDED_TEXT)
                                        && given.size > 0
                                        && size >= given.size;
            case PADDED_TEXT -> given.kind == kind || given.kind == Kind.UUID;
            case ENUM -> given.kind == kind && labels.containsAll(given.labels);
            case JSON -> given.kind == kind && size <= given.size;
            case BITS -> given.kind == kind && size == given.size && scale == given.scale;
            case DATETIME, INSTANT, TIME -> given.kind == kind && scale >= given.scale;
            case DURATION -> (given.kind == kind || given.kind == Kind.TIME) && scale >= given.scale;
            case OTHER -> false;
        };
    }
}
