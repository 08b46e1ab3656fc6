package org.crossdock.connector.mongo;

import static org.crossdock.connector.mongo.Json.doc;

import org.bson.BsonDocument;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;

/**
 * Where a table's documents are kept. Those of a time series are its buckets, which alone have keys and come back as they were written.
 */
record Space(String database, String collection, BsonDocument options) {
    static final String TIME_SERIES = "timeseries";
    static final String EXPIRY = "expireAfterSeconds";

    static Space of(Table table) {
        return of(table.name(), Json.parse(table.options()));
    }

    static Space of(TableName name, BsonDocument options) {
        return new Space(
                name.namespace(), (options.containsKey(TIME_SERIES) ? "system.buckets." : "") + name.name(), options);
    }

    static boolean expires(Table table) {
        return of(table).options().containsKey(EXPIRY)
                || table.indexes().stream()
                        .anyMatch(index -> Json.parse(index.definition()).containsKey(EXPIRY));
    }

    boolean isCapped() {
        return Json.flag(options, "capped");
    }

    boolean isTimeSeries() {
        return options.containsKey(TIME_SERIES);
    }

    /** Whether it is read from end to end as it is stored, and not in ranges of _id. */
    boolean isReadAsStored() {
        return isCapped() || isTimeSeries();
    }

    BsonDocument find(BsonDocument filter) {
        return doc("find", collection, "filter", filter);
    }

    long count(Link link, BsonDocument filter, BsonDocument concern) {
        return link
                .list(
                        database,
                        Json.both(Link.aggregate(collection, doc("$match", filter), doc("$count", "n")), concern))
                .stream()
                .mapToLong(found -> Json.number(found, "n"))
                .sum();
    }
}
