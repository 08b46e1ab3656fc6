package org.crossdock.connector.mongo;

import static java.util.Objects.requireNonNull;
import static org.crossdock.connector.mongo.Json.doc;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Lacking;
import org.crossdock.spi.Problem;
import org.crossdock.spi.data.Bson;
import org.crossdock.spi.data.Bytes;
import org.crossdock.spi.data.Cursor;
import org.crossdock.spi.data.RowFormat;
import org.crossdock.spi.data.RowSink;
import org.crossdock.spi.data.Rows;
import org.crossdock.spi.target.Lease;
import org.crossdock.spi.target.RowWriter;
import org.crossdock.spi.target.TableMapping;
import org.crossdock.spi.target.Write;

/**
 * Writes documents with no transaction: one could hold neither a chunk nor a capped collection's changes. Every write can be repeated,
 * and the state follows it.
 */
record MongoRowWriter(Link link, MongoState state, Lease lease) implements RowWriter {
    /** A command has at most 16 MB, and a replacement states its _id twice, which may be nearly all of its document. */
    private static final int COMMAND_BYTES = 6 << 20;

    private static final int COMMAND_DOCUMENTS = 50_000;

    private record Refusal(Bson document, BsonDocument error) {}

    @Override
    public void markAs(String origin) {
        CrossdockException.throwIfAny(new Lacking(MongoConnector.ENGINE).checkMarking());
    }

    @Override
    public void load(TableMapping table, RowFormat format, Consumer<RowSink> reader) {
        Space space = Space.of(table.target());
        reader.accept((rows, count) -> {
            List<Bson> documents = format == RowFormat.NATIVE
                    ? joined(rows, count)
                    : documents(
                            table,
                            Rows.split(rows, count, table.source().stored().size()));
            inSlices(documents, some -> insert(space, some, Rivals.NONE));
        });
    }

    @Override
    public void apply(TableMapping table, Write write) {
        Space space = Space.of(table.target());
        Rivals rivals = new Rivals(table.adopted() ? List.of() : table.target().indexes());
        if (write instanceof Write.DeleteKeys delete) {
            inSlices(documents(table.keys(), delete.keys()), keys -> delete(space, Layout.among(keys)));
        } else if (write instanceof Write.Insert insert) {
            inSlices(documents(table, insert.rows()), some -> insert(space, some, rivals));
        } else if (write instanceof Write.Upsert upsert) {
            inSlices(documents(table, upsert.rows()), some -> upsert(space, some, rivals));
        } else if (write instanceof Write.Patch patch) {
            inSlices(documents(table, patch.rows()), some -> patch(space, some));
        } else if (write instanceof Write.DeleteAll) {
            delete(space, doc());
        } else {
            throw new Problem(
                            Problem.Code.LOG_EVENT,
                            table.source().name().toString(),
                            "The source changed a row's key and logged only a part of the row, which cannot be applied twice as every write to MongoDB must.",
                            "Have it log whole rows (binlog_row_image=FULL, or REPLICA IDENTITY FULL), then copy the table again.")
                    .exception();
        }
    }

    private static List<Bson> joined(Bytes rows, int count) {
        List<Bson> documents = new ArrayList<>(count);
        for (int at = 0;
                at < rows.length();
                at += documents.get(documents.size() - 1).size()) {
            documents.add(new Bson(rows.array(), at));
        }
        return documents;
    }

    /** The last value of a MongoDB row is its document, and that of a key one with the _id. */
    private static List<Bson> documents(TableMapping table, List<byte[]> rows) {
        int width = table.source().columns().size();
        return rows.stream()
                .map(
                        Tabular.hasColumns(table.target())
                                ? Tabular.documents(table)
                                : row -> new Bson(
                                        row, new Cursor(row).skip(width).start()))
                .toList();
    }

    private void patch(Space space, List<Bson> parts) {
        write(
                space,
                doc(
                        "update",
                        space.collection(),
                        "updates",
                        parts.stream()
                                .map(part -> doc("q", Layout.among(List.of(part)), "u", doc("$set", Json.raw(part))))
                                .toList()));
    }

    private void inSlices(List<Bson> documents, Consumer<List<Bson>> action) {
        for (int from = 0; from < documents.size(); ) {
            int to = from + 1;
            long bytes = documents.get(from).size();
            while (to < documents.size()
                    && to - from < COMMAND_DOCUMENTS
                    && (bytes += documents.get(to).size()) < COMMAND_BYTES) {
                to++;
            }
            action.accept(documents.subList(from, to));
            from = to;
        }
    }

    private void delete(Space space, BsonDocument query) {
        write(space, doc("delete", space.collection(), "deletes", List.of(doc("q", query, "limit", 0))));
    }

    private void write(Space space, BsonDocument command) {
        link.write(space.database(), Json.both(command, state.permit(lease)));
    }

    /** An insert costs the server a fraction of an upsert, so it is asked which it has. A capped collection must take them in order. */
    private void upsert(Space space, List<Bson> documents, Rivals rivals) {
        Set<ByteBuffer> present = new HashSet<>();
        if (!space.isCapped()) {
            try (Batches found = new Batches(
                    link,
                    space.database(),
                    Json.both(
                            space.find(Layout.among(documents)),
                            doc("projection", doc(Layout.ID, 1), "batchSize", documents.size() + 1)))) {
                while (found.hasNext()) {
                    found.next().forEach(key -> present.add(Layout.id(key)));
                }
            }
        }
        Map<Boolean, List<Bson>> replaces = documents.stream()
                .collect(Collectors.partitioningBy(
                        document -> space.isCapped() || present.contains(Layout.id(document))));
        // An update cannot bring what an insert can, such as a field whose name starts with a dollar sign.
        List<Bson> refused = send(space, true, requireNonNull(replaces.get(true))).stream()
                .map(Refusal::document)
                .toList();
        if (!refused.isEmpty()) {
            delete(space, Layout.among(refused));
        }
        insert(
                space,
                Stream.concat(refused.stream(), requireNonNull(replaces.get(false)).stream())
                        .toList(),
                rivals);
    }

    /** In place of any with the same _id, which a run that was cut short may have left. */
    private void insert(Space space, List<Bson> documents, Rivals rivals) {
        List<Refusal> refusals = send(space, false, documents);
        if (refusals.isEmpty()) {
            return;
        }
        refusals.stream()
                .filter(refusal -> Json.number(refusal.error(), "code") != Errors.DUPLICATE_KEY)
                .forEach(refusal -> {
                    throw failure(space, refusal);
                });
        List<Bson> again = refusals.stream().map(Refusal::document).toList();
        delete(space, Layout.among(again));
        for (Refusal left : send(space, false, again)) {
            for (List<Refusal> alone = send(space, false, List.of(left.document()));
                    !alone.isEmpty();
                    alone = send(space, false, List.of(left.document()))) {
                Refusal refusal = alone.get(0);
                delete(
                        space,
                        rivals.find(link, space, refusal.document(), refusal.error())
                                .orElseThrow(() -> failure(space, refusal)));
            }
        }
    }

    /** Returns those that were not written. */
    private List<Refusal> send(Space space, boolean replaces, List<Bson> documents) {
        if (documents.isEmpty()) {
            return List.of();
        }
        List<Refusal> refusals = new ArrayList<>();
        for (BsonDocument error :
                Json.documents(link.attempt(space.database(), command(space, replaces, documents)), "writeErrors")) {
            int place = (int) Json.number(error, "index");
            documents
                    .subList(place, space.isCapped() ? documents.size() : place + 1)
                    .forEach(document -> refusals.add(new Refusal(document, error)));
        }
        return refusals;
    }

    /** As bytes, since the driver would walk through each document. The source's documents need not pass its own validator. */
    private BsonDocument command(Space space, boolean replaces, List<Bson> documents) {
        Bson head = Json.bytes(Json.both(
                doc(
                        replaces ? "update" : "insert",
                        space.collection(),
                        "ordered",
                        space.isCapped(),
                        "bypassDocumentValidation",
                        space.options().containsKey("validator"),
                        "bypassEmptyTsReplacement",
                        true),
                Json.both(Link.DURABLY, state.permit(lease))));
        Bytes out = new Bytes(documents.stream()
                        .mapToInt(document -> document.size() + (replaces ? 64 : 8))
                        .sum()
                + 2 * head.size());
        int whole = Bson.begin(out);
        out.put(head.array(), head.start() + Integer.BYTES, head.size() - Integer.BYTES - 1);
        int array = Bson.begin(
                out.put(Bson.ARRAY).put(replaces ? "updates" : "documents").put(0));
        for (int i = 0; i < documents.size(); i++) {
            out.put(Bson.DOCUMENT).put(Integer.toString(i)).put(0);
            if (replaces) {
                int statement = Bson.begin(out);
                Layout.putId(documents.get(i), out.put(Bson.DOCUMENT).put("q").put(0));
                documents.get(i).copyTo(out.put(Bson.DOCUMENT).put("u").put(0));
                Bson.end(out.put(Bson.BOOLEAN).put("upsert").put(0).put(1), statement);
            } else {
                documents.get(i).copyTo(out);
            }
        }
        Bson.end(out, array);
        Bson.end(out, whole);
        return Json.raw(new Bson(out.array(), 0));
    }

    private static CrossdockException failure(Space space, Refusal refusal) {
        String subject = space.subject(refusal.document());
        Problem problem = Errors.problem(
                subject, (int) Json.number(refusal.error(), "code"), Json.string(refusal.error(), "errmsg"));
        return (problem.code() != Problem.Code.SERVER
                        ? problem
                        : new Problem(
                                Problem.Code.VALUE,
                                subject,
                                problem.cause(),
                                "Remove the target's document or index that is in its way and run the task again, or have the collection copied again."))
                .exception();
    }

    @Override
    public long count(TableMapping table) {
        return Space.of(table.target()).count(link, doc(), doc());
    }

    @Override
    public void commit(Map<String, String> entries) {
        state.write(lease, entries, List.of());
    }

    @Override
    public void close() {}
}
