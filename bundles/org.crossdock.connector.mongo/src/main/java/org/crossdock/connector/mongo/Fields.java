package org.crossdock.connector.mongo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.crossdock.connector.mongo.Json.doc;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.bson.BsonDocument;
import org.bson.BsonNull;
import org.bson.BsonType;
import org.bson.BsonValue;
import org.crossdock.spi.data.Bytes;
import org.crossdock.spi.data.Moments;
import org.crossdock.spi.data.Rows;
import org.crossdock.spi.data.UnfitValue;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Field;
import org.crossdock.spi.schema.Filler;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.schema.ValueType;

/** Typed columns from the fields of documents. A column's declaration is its field's type, and its extras the path. */
final class Fields {
    private static final int SAMPLE = 200;
    private static final int MOST_COLUMNS = 50;
    private static final int MOST_NAME = 60;
    private static final long EXACT_IN_DOUBLE = 1L << 53;

    private Fields() {}

    static Column column(Field field) {
        ValueType type = switch (field.type()) {
            case STRING -> ValueType.of(ValueType.Kind.TEXT);
            case LONG -> ValueType.of(ValueType.Kind.INTEGER, Long.BYTES, 0);
            case DOUBLE -> ValueType.of(ValueType.Kind.FLOAT, Double.BYTES, 0);
            case DECIMAL -> ValueType.of(ValueType.Kind.DECIMAL);
            case BOOLEAN -> ValueType.of(ValueType.Kind.BOOLEAN);
            case DATE -> ValueType.of(ValueType.Kind.INSTANT, 0, 3);
            case JSON -> ValueType.of(ValueType.Kind.JSON);
        };
        return new Column(
                field.column(),
                type,
                field.type().name().toLowerCase(Locale.ROOT),
                true,
                Filler.NONE,
                field.path(),
                "");
    }

    /** A field that is missing or null is NULL. */
    static void put(Column column, BsonDocument document, Bytes row) {
        BsonValue value = document;
        for (String step : column.extras().split("\\.", -1)) {
            boolean inArray = value.isArray()
                    && step.matches("\\d{1,9}")
                    && Integer.parseInt(step) < value.asArray().size();
            value = value.isDocument()
                    ? value.asDocument().get(step, BsonNull.VALUE)
                    : inArray ? value.asArray().get(Integer.parseInt(step)) : BsonNull.VALUE;
        }
        if (value.isNull()) {
            row.putInt(Rows.NULL);
        } else if (!put(column.type().kind(), value, row)) {
            throw new UnfitValue("The field " + column.extras() + " holds "
                    + value.getBsonType().name().toLowerCase(Locale.ROOT) + ", which cannot be read exactly as "
                    + column.declaration() + ".");
        }
    }

    /** Returns false, having written nothing, if the value is not exactly one of that kind. */
    static boolean put(ValueType.Kind kind, BsonValue value, Bytes row) {
        boolean whole = value.isInt32() || value.isInt64();
        if (kind == ValueType.Kind.JSON) {
            Rows.putText(row, Layout.canonical(value));
        } else if (kind == ValueType.Kind.TEXT && (value.isString() || value.isObjectId())) {
            Rows.putText(
                    row,
                    value.isString()
                            ? value.asString().getValue()
                            : value.asObjectId().getValue().toHexString());
        } else if (kind == ValueType.Kind.BOOLEAN && value.isBoolean()) {
            Rows.putLong(row, value.asBoolean().getValue() ? 1 : 0);
        } else if (kind == ValueType.Kind.INTEGER
                && (whole
                        || value.isDouble()
                                && value.asDouble().getValue() % 1 == 0
                                && Math.abs(value.asDouble().getValue()) <= EXACT_IN_DOUBLE)) {
            Rows.putLong(row, value.asNumber().longValue());
        } else if (kind == ValueType.Kind.FLOAT
                && (value.isDouble() || whole && Math.abs(value.asNumber().doubleValue()) < EXACT_IN_DOUBLE)) {
            Rows.putDouble(row, value.asNumber().doubleValue());
        } else if (kind == ValueType.Kind.DECIMAL && (value.isNumber() || value.isDecimal128())) {
            String text = value.isDecimal128()
                    ? value.asDecimal128().getValue().toString()
                    : whole
                            ? Long.toString(value.asNumber().longValue())
                            : Double.toString(value.asDouble().getValue());
            Rows.putText(row, text.matches("NaN|-?Infinity") ? text : new BigDecimal(text).toPlainString());
        } else if (kind == ValueType.Kind.BYTES && value.isBinary()) {
            Rows.putBytes(row, value.asBinary().getData(), 0, value.asBinary().getData().length);
        } else if (Tabular.MOMENTS.contains(kind) && value.isDateTime()) {
            LocalDateTime moment = LocalDateTime.ofInstant(
                    Instant.ofEpochMilli(value.asDateTime().getValue()), ZoneOffset.UTC);
            // There is no year 0 in a row.
            int year = moment.getYear() > 0 ? moment.getYear() : moment.getYear() - 1;
            Moments.put(
                    row,
                    Moments.date(year, moment.getMonthValue(), moment.getDayOfMonth()),
                    moment.toLocalTime().toNanoOfDay() / 1000);
        } else {
            return false;
        }
        return true;
    }

    /** For each path of some random documents, the narrowest type that holds all its values. */
    static List<Field> propose(Link link, TableName table) {
        Map<String, Set<BsonType>> paths = new LinkedHashMap<>();
        try (Batches sample = new Batches(
                link,
                table.namespace(),
                Link.aggregate(table.name(), doc("$sample", doc("size", SAMPLE)), doc("$unset", Layout.ID)))) {
            while (sample.hasNext()) {
                sample.next().forEach(document -> note("", Json.decoded(document), paths));
            }
        }
        Set<String> taken = new HashSet<>(Set.of(Layout.ID, Layout.DOCUMENT));
        return paths.entrySet().stream()
                .sorted(Map.Entry.comparingByKey())
                .map(path -> new Field(path.getKey().replace('.', '_'), path.getKey(), narrowest(path.getValue())))
                .filter(field -> field.column().getBytes(UTF_8).length <= MOST_NAME
                        && taken.add(field.column().toLowerCase(Locale.ROOT)))
                .limit(MOST_COLUMNS)
                .toList();
    }

    private static void note(String prefix, BsonDocument document, Map<String, Set<BsonType>> paths) {
        document.forEach((name, value) -> {
            if (name.matches("[^.\\s]+") && value.isDocument()) {
                note(prefix + name + ".", value.asDocument(), paths);
            } else if (name.matches("[^.\\s]+") && !value.isNull()) {
                paths.computeIfAbsent(prefix + name, any -> EnumSet.noneOf(BsonType.class))
                        .add(value.getBsonType());
            }
        });
    }

    private static Field.Type narrowest(Set<BsonType> seen) {
        return Arrays.stream(Field.Type.values())
                .filter(type -> (switch (type) {
                            case STRING -> Set.of(BsonType.STRING, BsonType.OBJECT_ID);
                            case LONG -> Set.of(BsonType.INT32, BsonType.INT64);
                            case DOUBLE -> Set.of(BsonType.INT32, BsonType.DOUBLE);
                            case DECIMAL ->
                                Set.of(BsonType.INT32, BsonType.INT64, BsonType.DOUBLE, BsonType.DECIMAL128);
                            case BOOLEAN -> Set.of(BsonType.BOOLEAN);
                            case DATE -> Set.of(BsonType.DATE_TIME);
                            case JSON -> seen;
                        })
                        .containsAll(seen))
                .findFirst()
                .orElseThrow();
    }
}
