package org.crossdock.connector.mongo;

import static org.crossdock.connector.mongo.Json.doc;

import com.mongodb.client.ClientSession;
import java.util.List;
import org.bson.BsonDocument;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.data.Bson;

/** A cursor of the server, whose documents stay the bytes that it sent. For one thread at a time. */
final class Batches implements AutoCloseable {
    private final Link link;
    private final String database;
    private final ClientSession session;
    private Bson cursor;
    private boolean unread = true;
    private long bytes;
    private long documents;

    Batches(Link link, String database, BsonDocument command) {
        this.link = link;
        this.database = database;
        session = link.session();
        try {
            cursor = link.run(session, database, command).child("cursor");
        } catch (RuntimeException failure) {
            session.close();
            throw failure;
        }
    }

    boolean hasNext() {
        return unread || id() != 0;
    }

    /** About as many bytes as the link's batches should have. */
    List<Bson> next() {
        List<Bson> batch = unread
                ? cursor.child("firstBatch").children()
                : more(doc("batchSize", Math.max(1, link.batchBytes() * documents / Math.max(1, bytes))));
        unread = false;
        bytes += cursor.size();
        documents += batch.size();
        return batch;
    }

    List<Bson> more(BsonDocument options) {
        cursor = link.run(session, database, Json.both(doc("getMore", id(), "collection", collection()), options))
                .child("cursor");
        return cursor.child("nextBatch").children();
    }

    /** Of a change stream: where the last batch ends. */
    String resumeToken() {
        return cursor.child("postBatchResumeToken").text("_data");
    }

    private long id() {
        return cursor.number("id");
    }

    private String collection() {
        return cursor.text("ns").split("\\.", 2)[1];
    }

    @Override
    public void close() {
        try (session) {
            if (id() != 0) {
                link.runBriefly(database, doc("killCursors", collection(), "cursors", List.of(id())));
            }
        } catch (CrossdockException unreachable) {
            // The server lets an idle cursor go by itself.
        }
    }
}
