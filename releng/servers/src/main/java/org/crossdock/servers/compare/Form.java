package org.crossdock.servers.compare;

import java.math.BigInteger;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** A way to read a column as text, such that two values have the same text only if they are the same value. */
enum Form {
    /** As the server prints it. */
    TEXT("CAST(%s AS CHAR)", "%s"),
    /** Trailing spaces are padding, and no part of the value. */
    PADDED("CAST(%s AS CHAR)", "%s::text"),
    BYTES("CAST(%s AS BINARY)", "%s"),
    NUMBER("CAST(%s AS CHAR)", "%s"),
    BOOLEAN("%s", "%s::int"),
    /** A bit string of fixed length, as a number. */
    BITS("BIN(%s + 0)", "%s"),
    /** Widened first, because MySQL prints only six digits of a FLOAT. */
    FLOAT("CAST(%s AS DOUBLE)", "%s::float8"),
    /** In UTC, where it has a zone. */
    MOMENT("CAST(%s AS CHAR)", "%s::timestamp::text"),
    /** A time of day or a duration, in hours, minutes and seconds. */
    CLOCK("CAST(%s AS CHAR)", "extract(epoch FROM %s) * interval '1 second'"),
    JSON("CAST(%s AS CHAR)", "%s"),
    ARRAY("%s", "to_json(%s)");

    private final String fromMySql;
    private final String fromPostgres;

    Form(String fromMySql, String fromPostgres) {
        this.fromMySql = fromMySql;
        this.fromPostgres = fromPostgres;
    }

    /** By the {@code data_type} of the information schema. */
    static Form of(String type, boolean postgres) {
        if (!postgres && type.matches("geom.*|(multi)?(point|linestring|polygon)")) {
            return BYTES;
        }
        return switch (type) {
            case "tinyint", "smallint", "mediumint", "int", "integer", "bigint", "decimal", "numeric", "year" -> NUMBER;
            case "boolean" -> BOOLEAN;
            case "bit" -> BITS;
            case "float", "double", "real", "double precision" -> FLOAT;
            case "character" -> PADDED;
            case "bytea", "binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob" -> BYTES;
            case "datetime", "timestamp", "timestamp without time zone", "timestamp with time zone" -> MOMENT;
            case "time", "time without time zone", "interval" -> CLOCK;
            case "json", "jsonb" -> JSON;
            case "ARRAY" -> ARRAY;
            default -> TEXT;
        };
    }

    /**
     * The form in which to compare with a column of the other form. Between columns of one type, or against a column of
     * text, the server's own text is the strictest form: it tells 1.0 from 1.00.
     */
    Form against(Form other, boolean sameType) {
        return switch (this) {
            case NUMBER, MOMENT, CLOCK, ARRAY -> sameType || other == TEXT ? TEXT : this;
            case JSON -> sameType ? TEXT : this;
            // MariaDB declares its JSON columns as text.
            case TEXT -> other == JSON ? JSON : this;
            case PADDED, BYTES, BOOLEAN, BITS, FLOAT -> this;
        };
    }

    String select(String column, boolean postgres) {
        return (postgres ? fromPostgres : fromMySql).formatted(column);
    }

    @Nullable
    String read(ResultSet row, int column) throws SQLException {
        if (row.getString(column) == null) {
            return null;
        }
        return switch (this) {
            case TEXT, PADDED, BOOLEAN -> row.getString(column);
            case BYTES -> "\\x" + HexFormat.of().formatHex(row.getBytes(column));
            case NUMBER -> withoutTrailingZeros(row.getString(column).replaceFirst("^0+(?=\\d)", ""));
            case BITS -> new BigInteger(row.getString(column), 2).toString();
            case FLOAT -> Double.toString(row.getDouble(column));
            case MOMENT, CLOCK -> withoutTrailingZeros(row.getString(column));
            case JSON, ARRAY -> JsonText.canonical(row.getString(column));
        };
    }

    private static String withoutTrailingZeros(String number) {
        return number.contains(".") ? number.replaceFirst("\\.?0*$", "") : number;
    }
}
