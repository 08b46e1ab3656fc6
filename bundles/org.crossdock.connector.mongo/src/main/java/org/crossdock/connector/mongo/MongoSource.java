package org.crossdock.connector.mongo;

import static org.crossdock.connector.mongo.Json.doc;

import java.util.List;
import java.util.OptionalLong;
import org.bson.BSONException;
import org.bson.BsonDocument;
import org.bson.json.JsonParseException;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.source.ChangeLog;
import org.crossdock.spi.source.Heartbeat;
import org.crossdock.spi.source.Scan;
import org.crossdock.spi.source.Snapshot;
import org.crossdock.spi.source.SnapshotReader;
import org.crossdock.spi.source.Source;

/** A MongoDB deployment that is read. */
final class MongoSource extends MongoServer implements Source {
    MongoSource(Link link) {
        super(link);
    }

    @Override
    public List<Problem> checkReading(List<Table> tables) {
        List<Problem> made = tables.stream()
                .filter(Tabular::hasColumns)
                .map(table -> new Problem(
                        Problem.Code.SCHEMA,
                        table.name().toString(),
                        "Its validator says that it holds only the columns of a table, and any other field would be lost.",
                        "Take the validator away with collMod, to have its documents copied whole."))
                .toList();
        return !made.isEmpty()
                ? made
                : tables.stream()
                        .filter(table -> Space.of(table).options().containsKey("encryptedFields"))
                        .map(table -> new Problem(
                                Problem.Code.SCHEMA,
                                table.name().toString(),
                                "It uses Queryable Encryption, whose documents only their own clients can write.",
                                "Exclude it."))
                        .toList();
    }

    @Override
    public boolean takesSnapshots() {
        return link.hasOplog() && !link.isBefore(5, 0);
    }

    @Override
    public Snapshot snapshot(List<Table> tables, int readers) {
        return new MongoSnapshot(
                link, takesSnapshots() ? OptionalLong.of(Times.latest(link)) : OptionalLong.empty(), readers);
    }

    @Override
    public SnapshotReader openLiveReader() {
        return new MongoSnapshot(link, OptionalLong.empty(), 1).readers().get(0);
    }

    @Override
    public List<Problem> checkScan(Scan scan) {
        Space space = Space.of(scan.table());
        if (scan.column().filter(column -> !column.equals(Layout.ID)).isPresent()) {
            return refusal(scan, "A collection is cut on _id alone.", "Remove scan-column.");
        }
        if (scan.filter().isEmpty()) {
            return List.of();
        }
        if (space.isTimeSeries()) {
            return refusal(
                    scan, "A time series is copied in whole buckets, which a condition cannot part.", "Remove where.");
        }
        String remedy = "Write where under copy.tables as a MongoDB query, such as {\"total\": {\"$gt\": 0}}.";
        try {
            link.run(
                    space.database(),
                    doc("explain", space.find(MongoReader.filter(scan)), "verbosity", "queryPlanner"));
            return List.of();
        } catch (JsonParseException | BSONException notJson) {
            return refusal(scan, "Its condition is not a JSON document.", remedy);
        } catch (CrossdockException failure) {
            if (failure.problems().get(0).retriable()) {
                throw failure;
            }
            return refusal(scan, failure.problems().get(0).cause(), remedy);
        }
    }

    private static List<Problem> refusal(Scan scan, String cause, String remedy) {
        return List.of(new Problem(Problem.Code.BAD_TASK, scan.table().name().toString(), cause, remedy));
    }

    @Override
    public ChangeLog changeLog() {
        return new MongoLog(link);
    }

    @Override
    public Heartbeat heartbeat(String name, String annotation) {
        return new Beat(link, doc(Layout.ID, name));
    }

    private record Beat(Link link, BsonDocument key) implements Heartbeat {
        private static final String BEATS = "heartbeats";

        @Override
        public void write(long millis) {
            link.write(
                    MongoState.DATABASE,
                    doc(
                            "update",
                            BEATS,
                            "updates",
                            List.of(doc("q", key, "u", doc("millis", millis), "upsert", true))));
        }

        @Override
        public OptionalLong read() {
            return link.list(MongoState.DATABASE, doc("find", BEATS, "filter", key)).stream()
                    .mapToLong(beat -> Json.number(beat, "millis"))
                    .findAny();
        }
    }
}
