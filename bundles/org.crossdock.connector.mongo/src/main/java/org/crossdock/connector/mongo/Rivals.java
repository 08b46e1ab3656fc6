package org.crossdock.connector.mongo;

import static org.crossdock.connector.mongo.Json.doc;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.bson.BsonNull;
import org.bson.BsonValue;
import org.crossdock.spi.data.Bson;
import org.crossdock.spi.schema.Index;

/**
 * Finds the document that holds a unique value which another needs. After a kill, or behind the source's snapshots, the target's
 * documents are of different moments. The source never had both at once, so the rival has a change still to come, which brings it back whole.
 *
 * @param indexes those that the target has because the source has them
 */
record Rivals(List<Index> indexes) {
    static final Rivals NONE = new Rivals(List.of());

    /** A query for it; empty unless there is just one that it can be. */
    Optional<BsonDocument> find(Link link, Space space, Bson document, BsonDocument error) {
        return indexes.stream()
                .filter(index -> index.kind() == Index.Kind.UNIQUE
                        && Json.number(error, "code") == Errors.DUPLICATE_KEY
                        && Json.string(error, "errmsg").contains(" index: " + index.name() + " "))
                .findAny()
                .map(index ->
                        link.list(space.database(), query(space, Json.parse(index.definition()), document, error)))
                .filter(found -> found.size() == 1)
                .map(found -> Layout.among(List.of(Json.bytes(found.get(0)))));
    }

    private static BsonDocument query(Space space, BsonDocument index, Bson document, BsonDocument error) {
        List<BsonDocument> conditions = new ArrayList<>(List.of(index.getDocument("partialFilterExpression", doc())));
        // Under a collation, the error has the index's own form of a text.
        error.getDocument("keyValue", doc())
                .forEach((path, value) -> conditions.add(doc(
                        path,
                        index.containsKey("collation")
                                ? doc(
                                        "$in",
                                        values(Json.raw(document), List.of(path.split("\\.")))
                                                .toList())
                                : doc("$eq", value))));
        return Json.both(
                space.find(doc("$and", conditions)),
                doc(
                        "hint",
                        Json.string(index, "name"),
                        "collation",
                        index.getDocument("collation", doc("locale", "simple")),
                        "projection",
                        doc(Layout.ID, 1),
                        "limit",
                        2));
    }

    private static Stream<BsonValue> values(BsonValue value, List<String> path) {
        if (value.isArray()) {
            return value.asArray().stream().flatMap(element -> values(element, path));
        }
        if (path.isEmpty()) {
            return Stream.of(value);
        }
        return values(
                value.isDocument() ? value.asDocument().get(path.get(0), BsonNull.VALUE) : BsonNull.VALUE,
                path.subList(1, path.size()));
    }
}
