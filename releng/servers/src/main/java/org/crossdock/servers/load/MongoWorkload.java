package org.crossdock.servers.load;

import com.mongodb.MongoException;
import com.mongodb.MongoWriteException;
import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoDatabase;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Updates;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonInt64;
import org.crossdock.servers.ThrowawayMongo;

/** Writes at random until it is closed: every form of change, transactions, moving unique values, and a capped collection. */
public final class MongoWorkload implements AutoCloseable {
    public static final int DOCUMENTS = 3000;
    private static final int PEOPLE = 40;
    private static final int DUPLICATE_KEY = 11000;
    private static final List<String> UPDATES = List.of(
            "{$inc: {n: 1}}",
            "{$set: {z: 1, a: {$numberLong: '2'}}}",
            "{$unset: {z: 1, n: 1}}",
            "{$push: {tags: {$each: [1, 'x'], $slice: -3}}}",
            "{$pop: {tags: -1}}",
            "{$rename: {a: 'b'}}",
            "{$set: {'deep.er': {$numberDecimal: '1.50'}}}",
            "{$currentDate: {at: true}}");

    private final ThrowawayMongo server;
    private final MongoDatabase source;
    private final Random random;
    private final Writing writing;

    public MongoWorkload(ThrowawayMongo server, MongoDatabase source, long seed) {
        this.server = server;
        this.source = source;
        random = new Random(seed);
        writing = new Writing(this::write);
    }

    public static void create(MongoDatabase source) {
        Stream.of(
                        "{create: 'recent', capped: true, size: 100000, max: 20}",
                        "{createIndexes: 'items', indexes: [{name: 'n', key: {n: 1}}]}",
                        "{createIndexes: 'people', indexes: [{name: 'seat', key: {seat: 1}, unique: true}, {name: 'nick', key: {nick: 1}, unique: true, sparse: true, collation: {locale: 'en', strength: 2}}]}")
                .map(BsonDocument::parse)
                .forEach(source::runCommand);
        in(source, "items")
                .insertMany(IntStream.range(0, DOCUMENTS)
                        .mapToObj(n -> key(n).append("n", new BsonInt32(n)))
                        .toList());
        in(source, "people")
                .insertMany(IntStream.range(0, PEOPLE)
                        .mapToObj(n -> BsonDocument.parse("{_id: %d, seat: %d}".formatted(n, n)))
                        .toList());
    }

    private static MongoCollection<BsonDocument> in(MongoDatabase database, String collection) {
        return database.getCollection(collection, BsonDocument.class);
    }

    private static BsonDocument key(int n) {
        return BsonDocument.parse(List.of(
                        "{_id: %d}",
                        "{_id: 'k%d'}",
                        "{_id: {$oid: '%024d'}}",
                        "{_id: {part: %d}}",
                        "{_id: {$date: %d}}",
                        "{_id: %d.5}")
                .get(n % 6)
                .formatted(n));
    }

    private void write(BooleanSupplier open) {
        try (ClientSession session = server.client().startSession()) {
            while (open.getAsBoolean()) {
                try {
                    if (random.nextInt(8) == 0) {
                        session.withTransaction(() -> {
                            IntStream.range(0, 4).forEach(any -> change(session));
                            return null;
                        });
                    } else {
                        change(session);
                        in(source, "recent").insertOne(new BsonDocument("_id", new BsonInt64(random.nextLong())));
                    }
                } catch (MongoException refused) {
                    // Keys are picked blindly, and tests restart the server. Only a mistake in a command here is fatal.
                    if (refused instanceof MongoWriteException && refused.getCode() != DUPLICATE_KEY) {
                        throw refused;
                    }
                }
                LockSupport.parkNanos(2_000_000);
            }
        }
    }

    private void change(ClientSession session) {
        MongoCollection<BsonDocument> items = in(source, "items");
        BsonDocument key = key(random.nextInt(DOCUMENTS * 11 / 10));
        switch (random.nextInt(9)) {
            case 0 -> items.insertOne(session, key);
            case 1 -> items.deleteOne(session, key);
            case 2 -> items.replaceOne(session, key, BsonDocument.parse("{y: 1, x: " + random.nextInt() + "}"));
            case 3 ->
                items.updateOne(
                        session,
                        key,
                        List.of(BsonDocument.parse(
                                "{$replaceWith: {$mergeObjects: [{_id: 0, first: '$n'}, '$$ROOT']}}")));
            case 4 ->
                items.updateMany(
                        session,
                        Filters.and(
                                Filters.gte("n", random.nextInt(DOCUMENTS)),
                                Filters.lt("n", random.nextInt(DOCUMENTS)),
                                Filters.mod("n", 200, 0)),
                        Updates.inc("many", 1));
            case 5, 6 ->
                in(source, "people")
                        .updateOne(
                                session,
                                Filters.eq(random.nextInt(PEOPLE)),
                                random.nextBoolean()
                                        ? Updates.set("seat", random.nextInt(2 * PEOPLE))
                                        : Updates.set(
                                                "nick",
                                                (random.nextBoolean() ? "N" : "n") + random.nextInt(2 * PEOPLE)));
            default -> items.updateOne(session, key, BsonDocument.parse(UPDATES.get(random.nextInt(UPDATES.size()))));
        }
    }

    @Override
    public void close() {
        writing.close();
    }
}
