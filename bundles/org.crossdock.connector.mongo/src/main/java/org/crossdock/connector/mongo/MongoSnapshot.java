package org.crossdock.connector.mongo;

import static org.crossdock.connector.mongo.Json.doc;

import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.bson.BsonDocument;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.source.Snapshot;
import org.crossdock.spi.source.SnapshotReader;

/** Reads as of one time. A server keeps that for five minutes unless it is told otherwise, and then the reads go on in the present. */
final class MongoSnapshot implements Snapshot {
    private final Link link;
    private final OptionalLong time;
    private final List<SnapshotReader> readers;
    private final Set<TableName> outlived = ConcurrentHashMap.newKeySet();
    private final Set<TableName> repeated = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    /** @param time empty to read in the present from the start */
    MongoSnapshot(Link link, OptionalLong time, int readers) {
        this.link = link;
        this.time = time;
        this.readers = Collections.nCopies(readers, new MongoReader(link, this));
    }

    @Override
    public List<SnapshotReader> readers() {
        return readers;
    }

    /** Does a read with the read concern that it is given. If the snapshot is gone, it does so again. */
    <T> T reading(TableName table, Function<BsonDocument, T> read) {
        if (time.isPresent() && !outlived.contains(table)) {
            try {
                return read.apply(Times.readingAt(time.getAsLong()));
            } catch (CrossdockException failure) {
                if (!Errors.is(failure, Errors.SNAPSHOT_GONE)) {
                    throw failure;
                }
                outlived.add(table);
            }
        }
        return read.apply(time.isPresent() ? Times.readingAfter(time.getAsLong()) : doc());
    }

    /** Some of the table's documents are handed over a second time. */
    void repeats(TableName table) {
        repeated.add(table);
    }

    @Override
    public boolean sawLaterWrites(Table table) {
        if (!outlived.contains(table.name())) {
            return false;
        }
        try {
            return repeated.contains(table.name())
                    || Space.of(table).isTimeSeries()
                    || ChangeStream.find(
                                    link,
                                    ChangeStream.about(List.of(table.name())).get(0),
                                    time.orElseThrow(),
                                    event -> true)
                            .isPresent();
        } catch (CrossdockException cannotTell) {
            return true;
        }
    }

    void requireOpen() {
        if (closed) {
            throw link.closedError();
        }
    }

    @Override
    public void close() {
        closed = true;
    }
}
