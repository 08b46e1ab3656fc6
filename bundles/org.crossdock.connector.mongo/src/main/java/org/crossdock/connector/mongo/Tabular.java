package org.crossdock.connector.mongo;

import static org.crossdock.connector.mongo.Json.doc;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.bson.BsonBinary;
import org.bson.BsonBoolean;
import org.bson.BsonDateTime;
import org.bson.BsonDecimal128;
import org.bson.BsonDocument;
import org.bson.BsonDouble;
import org.bson.BsonInt32;
import org.bson.BsonInt64;
import org.bson.BsonNull;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.bson.types.Decimal128;
import org.crossdock.spi.Problem;
import org.crossdock.spi.data.Bson;
import org.crossdock.spi.data.Bytes;
import org.crossdock.spi.data.Cursor;
import org.crossdock.spi.data.Moments;
import org.crossdock.spi.data.Rows;
import org.crossdock.spi.data.UnfitValue;
import org.crossdock.spi.data.ValueText;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Filler;
import org.crossdock.spi.schema.Index;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.ValueType;
import org.crossdock.spi.schema.ValueType.Kind;
import org.crossdock.spi.target.Alteration;
import org.crossdock.spi.target.TableMapping;

/**
 * Collections that hold the rows of another engine. Their validator names the columns and the key, and demands only the key. A document's
 * _id is its key's one value, or else a document of them.
 */
final class Tabular {
    static final Set<Kind> MOMENTS = Set.of(Kind.DATE, Kind.DATETIME, Kind.INSTANT);
    private static final String TITLE = "Rows written by Crossdock";
    private static final int DECIMAL_DIGITS = 34;
    private static final int MILLIS = 3;

    private Tabular() {}

    private static BsonDocument schema(Table table) {
        return Json.parse(table.options()).getDocument("validator", doc()).getDocument("$jsonSchema", doc());
    }

    static boolean is(Table table) {
        return Json.string(schema(table), "title").equals(TITLE);
    }

    /** Whether it is described by its columns, and not as documents. */
    static boolean hasColumns(Table table) {
        return is(table)
                && table.columns().stream()
                        .noneMatch(column -> column.declaration().equals(Layout.ANY));
    }

    static Table design(Table given) {
        List<String> key = given.key();
        List<String> omissions = new ArrayList<>(given.omissions());
        given.foreignKeys().forEach(foreign -> omissions.add("foreign key " + foreign.name()));
        given.checks().forEach(check -> omissions.add("check " + check.name()));
        Map<List<Index.Part>, BsonDocument> indexes = new LinkedHashMap<>();
        for (Index index : given.indexes()) {
            boolean isKey = given.keyIndex().filter(index::equals).isPresent();
            if (!isKey && (!index.portable() || index.kind() != Index.Kind.PLAIN)) {
                omissions.add(index.portable() ? "the uniqueness of index " + index.name() : "index " + index.name());
            }
            if (!isKey && index.portable() && !index.columns().equals(List.of(Layout.ID))) {
                BsonDocument parts = doc();
                index.parts().forEach(part -> parts.put(part.column(), new BsonInt32(part.descending() ? -1 : 1)));
                indexes.putIfAbsent(index.parts(), doc("name", index.name(), "key", parts, "v", 2));
            }
        }
        List<Column> columns = given.columns().stream()
                .map(column -> column(column.name(), kindFor(column.type()), key))
                .toList();
        return described(Shapes.table(
                        given.name(), options(columns, key), List.copyOf(indexes.values()), given.engine()))
                .omitting(omissions.stream());
    }

    /** What has no exact form in BSON is a string. */
    private static Kind kindFor(ValueType type) {
        return switch (type.kind()) {
            case BOOLEAN, INTEGER, FLOAT, BYTES, DATE -> type.kind();
            case DECIMAL -> type.size() <= DECIMAL_DIGITS ? type.kind() : Kind.TEXT;
            case DATETIME, INSTANT -> type.scale() <= MILLIS ? type.kind() : Kind.TEXT;
            case TEXT, PADDED_TEXT, ENUM, JSON, UUID, BITS, TIME, DURATION, OTHER -> Kind.TEXT;
        };
    }

    private static Column column(String name, Kind kind, List<String> key) {
        String declaration = MOMENTS.contains(kind)
                ? "date"
                : Map.of(
                                Kind.BOOLEAN,
                                "bool",
                                Kind.INTEGER,
                                "long",
                                Kind.FLOAT,
                                "double",
                                Kind.DECIMAL,
                                "decimal",
                                Kind.BYTES,
                                "binData")
                        .getOrDefault(kind, "string");
        return new Column(
                name,
                ValueType.of(
                        kind,
                        kind == Kind.INTEGER || kind == Kind.FLOAT ? Long.BYTES : 0,
                        MOMENTS.contains(kind) ? MILLIS : 0),
                declaration,
                !key.contains(name),
                Filler.NONE,
                "",
                "");
    }

    static Optional<ValueType> typeOf(String declaration) {
        return Stream.of(Kind.TEXT, Kind.DATETIME, Kind.DECIMAL)
                .map(kind -> column("", kind, List.of()))
                .filter(column -> column.declaration().equals(declaration))
                .map(Column::type)
                .findAny();
    }

    /** With the types that its columns have by now, which a rule may have changed. */
    static BsonDocument options(Table table) {
        return hasColumns(table) ? options(table.columns(), table.key()) : Json.parse(table.options());
    }

    private static BsonDocument options(List<Column> columns, List<String> key) {
        BsonDocument properties = doc();
        columns.forEach(column -> properties.put(
                column.name(), doc("description", column.type().kind().name())));
        return doc("validator", doc("$jsonSchema", doc("title", TITLE, "required", key, "properties", properties)));
    }

    /** A collection that {@link #is} one, by its columns. */
    static Table described(Table collection) {
        BsonDocument schema = schema(collection);
        List<String> key = schema.getArray("required").stream()
                .map(name -> name.asString().getValue())
                .toList();
        Index primary = new Index(
                Shapes.PRIMARY.name(),
                Index.Kind.PRIMARY,
                key.stream().map(name -> new Index.Part(name, false)).toList(),
                true,
                "");
        return collection
                .withColumns(schema.getDocument("properties").entrySet().stream()
                        .map(property -> column(
                                property.getKey(),
                                Kind.valueOf(Json.string(property.getValue().asDocument(), "description")),
                                key))
                        .toList())
                .withIndexes(Stream.concat(
                                Stream.of(primary).filter(any -> !key.isEmpty()),
                                collection.indexes().stream().skip(1))
                        .toList());
    }

    static Optional<String> objection(Table design) {
        if (design.key().isEmpty()) {
            return Optional.of("Its source table has no key to make an _id of.");
        }
        return design.columns().stream()
                .map(Column::name)
                .filter(name -> name.contains(".")
                        || name.startsWith("$")
                        || name.equals(Layout.ID) && !design.key().equals(List.of(name)))
                .findFirst()
                .map(name -> "A field cannot be called " + name + ".");
    }

    /** Turns a mapping's rows into documents. What a row leaves out, its document does too. */
    static Function<byte[], Bson> documents(TableMapping table) {
        List<Column> from = table.source().stored();
        List<Column> to = table.target().stored();
        List<String> key = Arrays.stream(table.keyPlaces())
                .mapToObj(place -> to.get(place).name())
                .toList();
        return row -> {
            BsonDocument fields = doc();
            Cursor value = new Cursor(row);
            for (int place = 0; place < from.size(); place++) {
                try {
                    if (!value.next().isAbsent()) {
                        fields.put(
                                to.get(place).name(),
                                value(
                                        from.get(place).type().kind(),
                                        to.get(place).type().kind(),
                                        value));
                    }
                } catch (DateTimeException | NumberFormatException | ArithmeticException unfit) {
                    throw new UnfitValue("MongoDB's " + to.get(place).declaration() + " cannot hold the value.")
                            .at(table.source(), row, from.get(place));
                }
            }
            BsonDocument id = doc();
            key.forEach(name -> id.put(name, fields.get(name)));
            return Json.bytes(Json.both(
                    doc(Layout.ID, key.size() == 1 ? fields.get(key.get(0), BsonNull.VALUE) : id), fields));
        };
    }

    private static BsonValue value(Kind from, Kind to, Cursor value) {
        if (value.isNull()) {
            return BsonNull.VALUE;
        }
        return switch (to) {
            case BOOLEAN -> BsonBoolean.valueOf(value.asLong() != 0);
            case INTEGER -> new BsonInt64(value.asLong());
            case FLOAT -> new BsonDouble(value.asDouble());
            case DECIMAL -> new BsonDecimal128(Decimal128.parse(ValueText.format(from, value)));
            case BYTES -> new BsonBinary(Arrays.copyOfRange(value.array(), value.start(), value.end()));
            case DATE, DATETIME, INSTANT -> {
                int date = Moments.dateOf(value);
                int year = Moments.year(date);
                if (year == 0) {
                    throw new DateTimeException("No calendar has the year 0.");
                }
                long day = LocalDate.of(year < 0 ? year + 1 : year, Moments.month(date), Moments.day(date))
                        .toEpochDay();
                yield new BsonDateTime(Duration.ofDays(day).toMillis() + Moments.timeOf(value) / 1000);
            }
            default -> new BsonString(ValueText.format(from, value));
        };
    }

    /** A field that is missing or of another type reads as NULL. */
    static void put(List<Column> columns, Bson document, Bytes row) {
        BsonDocument fields = Json.decoded(document);
        for (Column column : columns) {
            if (!Fields.put(column.type().kind(), fields.get(column.name(), BsonNull.VALUE), row)) {
                row.putInt(Rows.NULL);
            }
        }
    }

    /** What brings the documents in line with other columns. Each statement can be run twice. */
    static List<String> alter(Alteration alteration) {
        Table after = alteration.after();
        Map<String, String> former = alteration.formerNames();
        BsonDocument fills = doc();
        BsonDocument renames = doc();
        BsonDocument drops = doc();
        boolean possible = after.key().stream()
                .map(name -> former.getOrDefault(name, ""))
                .toList()
                .equals(alteration.before().key());
        for (Column column : after.columns()) {
            Optional<Column> was =
                    Optional.ofNullable(former.get(column.name())).flatMap(alteration.before()::column);
            Alteration.Fill fill = alteration.fills().get(column.name());
            boolean renamed = was.isPresent() && !was.get().name().equals(column.name());
            possible &= was.stream().allMatch(earlier -> earlier.declaration().equals(column.declaration()))
                    && (was.isPresent() && !renamed
                            || alteration.before().column(column.name()).isEmpty())
                    && !(renamed && after.key().contains(column.name()));
            if (renamed) {
                renames.put(was.get().name(), new BsonString(column.name()));
            } else if (fill != null) {
                fills.put(
                        column.name(),
                        value(fill.type().kind(), column.type().kind(), new Cursor(fill.value()).next()));
            }
        }
        if (!possible) {
            throw new Problem(
                            Problem.Code.SCHEMA_CHANGE,
                            after.name().toString(),
                            "Its source table's key or the type of a column has changed, or a column has taken another's name. Documents cannot follow that in place.",
                            "Have the table copied again with copy-again or in the monitor, and run the task.")
                    .exception();
        }
        alteration.before().columns().stream()
                .map(Column::name)
                .filter(name -> !former.containsValue(name))
                .forEach(name -> drops.put(name, BsonBoolean.TRUE));
        return fills.isEmpty() && renames.isEmpty() && drops.isEmpty()
                ? List.of()
                : List.of(Commands.on(
                        alteration.found().name(),
                        "update",
                        doc(
                                "updates",
                                List.of(doc(
                                        "q",
                                        doc(),
                                        "u",
                                        doc("$set", fills, "$rename", renames, "$unset", drops),
                                        "multi",
                                        true)))));
    }
}
