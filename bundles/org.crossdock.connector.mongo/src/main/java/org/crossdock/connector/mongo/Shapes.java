package org.crossdock.connector.mongo;

import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonValue;
import org.crossdock.spi.schema.Index;
import org.crossdock.spi.schema.Inheritance;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;

/** Describes collections, in one form whether the catalog or the oplog tells of them. */
final class Shapes {
    static final Index PRIMARY =
            new Index("_id_", Index.Kind.PRIMARY, List.of(new Index.Part(Layout.ID, false)), true, "");
    /** What is the same as saying nothing. */
    private static final BsonDocument DEFAULTS = Json.parse("""
        {validator: {}, validationLevel: "strict", validationAction: "error", changeStreamPreAndPostImages: {enabled: false},
         expireAfterSeconds: "off", hidden: false, unique: false, prepareUnique: false}""");

    private static final Set<String> OBSOLETE = Set.of("ns", "background", "autoIndexId", "flags", "temp");

    private Shapes() {}

    static Table table(TableName name, BsonDocument options, List<BsonDocument> indexes, String forEngine) {
        return with(
                new Table(
                        name,
                        MongoConnector.ENGINE,
                        Layout.columns(forEngine),
                        List.of(),
                        List.of(),
                        List.of(),
                        Inheritance.NONE,
                        "",
                        "",
                        List.of()),
                options,
                indexes);
    }

    static Table with(Table table, BsonDocument options, Collection<BsonDocument> indexes) {
        BsonDocument kept = normal(options);
        return table.withOptions(kept.isEmpty() ? "" : Json.text(kept))
                .withIndexes(Stream.concat(
                                Stream.of(PRIMARY),
                                indexes.stream()
                                        .filter(index ->
                                                !Json.string(index, "name").equals(PRIMARY.name())
                                                        && !index.containsKey("clustered"))
                                        .map(Shapes::index)
                                        .sorted(Comparator.comparing(Index::name)))
                        .toList());
    }

    /** By name, all but that of _id. */
    static Map<String, BsonDocument> indexes(Table table) {
        Map<String, BsonDocument> indexes = new LinkedHashMap<>();
        table.indexes().stream()
                .filter(index -> index.kind() != Index.Kind.PRIMARY)
                .forEach(index -> indexes.put(index.name(), Json.parse(index.definition())));
        return indexes;
    }

    private static Index index(BsonDocument given) {
        return new Index(
                Json.string(given, "name"),
                Json.flag(given, "unique") ? Index.Kind.UNIQUE : Index.Kind.PLAIN,
                given.getDocument("key").entrySet().stream()
                        .map(part -> new Index.Part(
                                part.getKey(),
                                part.getValue().isNumber()
                                        && part.getValue().asNumber().doubleValue() < 0))
                        .toList(),
                false,
                Json.text(normal(given)));
    }

    private static BsonDocument normal(BsonDocument given) {
        BsonDocument sorted = new BsonDocument();
        new TreeMap<>(given).forEach((name, value) -> {
            if (!OBSOLETE.contains(name) && !value.equals(DEFAULTS.get(name))) {
                boolean small = value.isInt64()
                        && value.asInt64().intValue() == value.asInt64().longValue();
                sorted.put(name, small ? new BsonInt32(value.asInt64().intValue()) : value);
            }
        });
        return sorted;
    }

    /** The value that takes an option away again. */
    static BsonValue unset(String option) {
        return DEFAULTS.get(option, new BsonInt32(0));
    }
}
