package org.crossdock.connector.postgres;

import java.util.OptionalInt;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.crossdock.spi.schema.ValueType;
import org.crossdock.spi.schema.ValueType.Kind;

/** PostgreSQL's types in the logical model, and back. */
final class PgTypes {
    private static final Pattern DECLARATION =
            Pattern.compile("([a-z][a-z0-9 ]*?) ?(?:\\((\\d{1,8})(?:, ?(\\d{1,4}))?\\))?( with(?:out)? time zone)?");
    private static final int MICROS = 6;

    private PgTypes() {}

    /** The type of a declaration in lower case; OTHER for all that has no logical type. */
    static ValueType parse(String declaration) {
        Matcher parts = DECLARATION.matcher(declaration);
        if (!parts.matches()) {
            return ValueType.of(Kind.OTHER);
        }
        OptionalInt given =
                parts.group(2) == null ? OptionalInt.empty() : OptionalInt.of(Integer.parseInt(parts.group(2)));
        boolean zoned = " with time zone".equals(parts.group(4));
        return switch (parts.group(1)) {
            case "boolean", "bool" -> ValueType.of(Kind.BOOLEAN);
            case "smallint", "int2" -> ValueType.of(Kind.INTEGER, 2, 0);
            case "integer", "int", "int4" -> ValueType.of(Kind.INTEGER, 4, 0);
            case "bigint", "int8" -> ValueType.of(Kind.INTEGER, 8, 0);
            case "numeric", "decimal" ->
                ValueType.of(
                        Kind.DECIMAL, given.orElse(0), parts.group(3) == null ? 0 : Integer.parseInt(parts.group(3)));
            case "real", "float4" -> ValueType.of(Kind.FLOAT, 4, 0);
            case "double precision", "float8" -> ValueType.of(Kind.FLOAT, 8, 0);
            case "text", "character varying", "varchar" -> ValueType.of(Kind.TEXT, given.orElse(0), 0);
            case "character", "char" -> ValueType.of(Kind.PADDED_TEXT, given.orElse(1), 0);
            case "json" -> ValueType.of(Kind.JSON, 0, 0);
            case "jsonb" -> ValueType.of(Kind.JSON, 1, 0);
            case "uuid" -> ValueType.of(Kind.UUID);
            case "bytea" -> ValueType.of(Kind.BYTES);
            case "bit" -> ValueType.of(Kind.BITS, given.orElse(1), 0);
            case "bit varying", "varbit" -> ValueType.of(Kind.BITS, given.orElse(0), 1);
            case "date" -> ValueType.of(Kind.DATE);
            case "timestamp" -> ValueType.of(zoned ? Kind.INSTANT : Kind.DATETIME, 0, given.orElse(MICROS));
            case "timestamptz" -> ValueType.of(Kind.INSTANT, 0, given.orElse(MICROS));
            case "time" -> zoned ? ValueType.of(Kind.OTHER) : ValueType.of(Kind.TIME, 0, given.orElse(MICROS));
            case "interval" -> ValueType.of(Kind.DURATION, 0, given.orElse(MICROS));
            default -> ValueType.of(Kind.OTHER);
        };
    }

    /** The declaration that holds every value of another engine's type. An enumeration is the caller's to name. */
    static String declare(ValueType type) {
        return switch (type.kind()) {
            case BOOLEAN -> "boolean";
            case INTEGER -> type.size() <= 2 ? "smallint" : type.size() <= 4 ? "integer" : "bigint";
            case DECIMAL -> type.size() == 0 ? "numeric" : "numeric(" + type.size() + "," + type.scale() + ")";
            case FLOAT -> type.size() == 4 ? "real" : "double precision";
            case TEXT, PADDED_TEXT -> type.size() == 0 ? "text" : "character varying(" + type.size() + ")";
            case ENUM, OTHER -> "text";
            case JSON -> type.size() == 1 ? "jsonb" : "json";
            case UUID -> "uuid";
            case BYTES -> "bytea";
            case BITS -> "bit(" + type.size() + ")";
            case DATE -> "date";
            case DATETIME -> "timestamp(" + type.scale() + ") without time zone";
            case INSTANT -> "timestamp(" + type.scale() + ") with time zone";
            case TIME -> "time(" + type.scale() + ") without time zone";
            case DURATION -> "interval";
        };
    }
}
