package org.crossdock.engine.state;

import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.target.StateStore;

/** What a user has asked of a task, whichever machine runs it. Each is an entry that needs no lease. */
public sealed interface Request {
    String PREFIX = "request/";

    String sourceId();

    TableName table();

    /** Stays for good, as a part of the task. It brings its rules along, since the runner may have read an older file. */
    record Add(String sourceId, TableName table, Pins pins) implements Request {}

    /** Goes once the table is waiting for its copy. */
    record CopyAgain(String sourceId, TableName table) implements Request {}

    /** By the keys of their entries. */
    static Map<String, Request> readAll(Map<String, String> stored) {
        Map<String, Request> requests = new TreeMap<>();
        stored.keySet().stream().filter(key -> key.startsWith(PREFIX)).forEach(key -> {
            Fields in = Entries.find(stored, key).orElseThrow();
            requests.put(
                    key,
                    in.flag("adds")
                            ? new Add(in.text("source"), in.table("table"), Pins.read(in.at("pins")))
                            : new CopyAgain(in.text("source"), in.table("table")));
        });
        return requests;
    }

    default void post(StateStore store) {
        Fields out =
                new Fields().with("source", sourceId()).with("table", table()).with("adds", this instanceof Add);
        if (this instanceof Add add) {
            add.pins().write(out.at("pins"));
        }
        store.post(PREFIX + UUID.randomUUID(), out.toString());
    }
}
