package org.crossdock.connector.mongo;

import static org.crossdock.connector.mongo.Json.doc;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.bson.BsonDocument;
import org.bson.BsonTimestamp;
import org.crossdock.spi.data.Bson;
import org.crossdock.spi.schema.TableName;

/** The events of a whole deployment that follow a time. One on a single database would end when that is dropped. */
final class ChangeStream implements AutoCloseable {
    static final String TYPE = "operationType";
    static final String TIME = "clusterTime";
    private static final int MOST_EVENTS = 10_000;
    /** The server tries each name on each entry of its oplog. */
    private static final int MOST_NAMES = 50;
    /** An event must fit 16 MB, so a large document is left out of it, as is the description of an update. */
    private static final BsonDocument TRIMMED = Json.parse("""
        {$project: {operationType: 1, clusterTime: 1, wallTime: 1, ns: 1, to: 1, documentKey: 1, operationDescription: 1, collectionUUID: 1,
         fullDocument: {$cond: [{$lt: [{$bsonSize: "$fullDocument"}, 4000000]}, "$fullDocument", "$$REMOVE"]}}}""");

    private final Link link;
    private final long after;
    private final Batches batches;

    /** It starts at the time itself: the server takes a start for a place that it has passed, even if the oplog is yet to come to it. */
    ChangeStream(Link link, BsonDocument match, long after) {
        this.link = link;
        this.after = after;
        BsonDocument stream = doc(
                "allChangesForCluster",
                true,
                "showExpandedEvents",
                true,
                "startAtOperationTime",
                new BsonTimestamp(after));
        batches = new Batches(
                link,
                Link.ADMIN,
                Link.aggregate(1, doc("$changeStream", stream), doc("$match", match), TRIMMED)
                        .append("cursor", doc("batchSize", 0)));
    }

    /** Conditions of which each event on these collections meets one. */
    static List<BsonDocument> about(Collection<TableName> tables) {
        return tables.stream()
                .collect(Collectors.groupingBy(
                        TableName::namespace, Collectors.mapping(TableName::name, Collectors.toList())))
                .entrySet()
                .stream()
                .map(database -> tables.size() > MOST_NAMES
                        ? doc("ns.db", database.getKey())
                        : doc("ns.db", database.getKey(), "ns.coll", doc("$in", database.getValue())))
                .toList();
    }

    static TableName table(Bson event, String field) {
        Bson name = event.child(field);
        return new TableName(name.text("db"), name.has("coll") ? name.text("coll") : "");
    }

    /** The first event up to now that matches and passes the test. */
    static Optional<Bson> find(Link link, BsonDocument match, long after, Predicate<Bson> test) {
        long end = Times.latest(link);
        try (ChangeStream stream = new ChangeStream(link, match, after)) {
            while (true) {
                List<Bson> events = stream.next(1);
                Optional<Bson> found = events.stream()
                        .filter(event -> event.number(TIME) > after)
                        .filter(test)
                        .findFirst();
                if (found.isPresent() || events.isEmpty() && stream.complete() >= end) {
                    return found;
                }
            }
        }
    }

    /** The first may bear the time after which the stream begins. */
    List<Bson> next(int waitMillis) {
        return batches.more(doc("batchSize", MOST_EVENTS, "maxTimeMS", waitMillis));
    }

    /** After a batch with no event: the time up to which all have been given. Another shard may have more of the token's own. */
    long complete() {
        return Math.max(after, Times.ofToken(batches.resumeToken()).orElseThrow() - (link.isRouter() ? 1 : 0));
    }

    @Override
    public void close() {
        batches.close();
    }
}
