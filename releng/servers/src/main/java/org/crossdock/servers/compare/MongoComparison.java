package org.crossdock.servers.compare;

import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoDatabase;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.bson.BsonDouble;
import org.bson.BsonString;
import org.bson.RawBsonDocument;

/** Compares two MongoDB databases through the driver alone: options, indexes, and the very bytes of each document. */
public final class MongoComparison {
    private static final int MOST = 5;

    private MongoComparison() {}

    public static List<String> differences(MongoDatabase source, MongoDatabase target) {
        Map<String, BsonDocument> expected = definitions(source);
        Map<String, BsonDocument> found = definitions(target);
        List<String> differences = new ArrayList<>();
        Set<String> names = new TreeSet<>(expected.keySet());
        names.addAll(found.keySet());
        for (String name : names) {
            BsonDocument definition = expected.get(name);
            if (definition == null || !definition.equals(found.get(name))) {
                differences.add(name + " is " + found.get(name) + ", not " + definition);
            } else if (definition.getString("type").getValue().equals("collection")) {
                Set<ByteBuffer> ours = documents(source.getCollection(name, RawBsonDocument.class));
                Set<ByteBuffer> theirs = documents(target.getCollection(name, RawBsonDocument.class));
                lacking(ours, theirs).forEach(document -> differences.add(name + " lacks " + document));
                lacking(theirs, ours).forEach(document -> differences.add(name + " has extra " + document));
            }
        }
        return differences;
    }

    private static Map<String, BsonDocument> definitions(MongoDatabase database) {
        Map<String, BsonDocument> definitions = new HashMap<>();
        for (BsonDocument entry : database.listCollections(BsonDocument.class)) {
            String name = entry.getString("name").getValue();
            BsonDocument indexes = new BsonDocument();
            if (entry.getString("type").getValue().equals("collection")) {
                database.getCollection(name)
                        .listIndexes(BsonDocument.class)
                        .forEach(index -> indexes.put(index.getString("name").getValue(), comparable(index)));
            }
            definitions.put(
                    name,
                    new BsonDocument("type", entry.get("type"))
                            .append("options", comparable(entry.getDocument("options")))
                            .append("indexes", indexes));
        }
        definitions.remove("system.views");
        return definitions;
    }

    /** The server keeps a size as whichever type it was given, and a default only once it has been named. */
    private static BsonDocument comparable(BsonDocument options) {
        options.replaceAll((name, value) ->
                value.isNumber() ? new BsonDouble(value.asNumber().doubleValue()) : value);
        options.remove("validationLevel", new BsonString("strict"));
        options.remove("validationAction", new BsonString("error"));
        return options;
    }

    private static Set<ByteBuffer> documents(MongoCollection<RawBsonDocument> collection) {
        Set<ByteBuffer> documents = new HashSet<>();
        collection
                .find()
                .forEach(document -> documents.add(document.getByteBuffer().asNIO()));
        return documents;
    }

    private static Stream<String> lacking(Set<ByteBuffer> these, Set<ByteBuffer> among) {
        return these.stream()
                .filter(document -> !among.contains(document))
                .limit(MOST)
                .map(document -> new RawBsonDocument(document.array(), document.position(), document.remaining())
                        .toJson()
                        .replaceFirst("(?s)(.{300}).+", "$1..."));
    }
}
