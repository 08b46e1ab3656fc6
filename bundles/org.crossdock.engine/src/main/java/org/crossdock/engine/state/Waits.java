package org.crossdock.engine.state;

import java.util.List;
import java.util.Map;
import org.crossdock.engine.progress.ShardWait;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.target.StateStore;

/** The stored form of the shards that are awaited: by a source that stands still, or by a merged table whose rows flow. */
public final class Waits {
    private static final String PREFIX = "awaiting/";

    private Waits() {}

    public static String keyOf(String sourceId) {
        return PREFIX + "source/" + sourceId;
    }

    public static String keyOf(TableName table) {
        return PREFIX + "table/" + Merge.label(table);
    }

    /** Puts the wait under the key, or removes that if no shard is awaited. */
    public static Update update(String key, ShardWait wait) {
        Fields out = new Fields()
                .with("target", wait.target())
                .with("cause", wait.cause())
                .with("standing", wait.standing())
                .withList(
                        "shards",
                        wait.shards(),
                        (item, shard) -> item.with("source", shard.sourceId()).with("table", shard.table()));
        return wait.shards().isEmpty()
                ? new Update(Map.of(), List.of(key))
                : new Update(Map.of(key, out.toString()), List.of());
    }

    public static List<ShardWait> read(StateStore store) {
        return read(store.read(PREFIX));
    }

    public static List<ShardWait> read(Map<String, String> stored) {
        return Entries.under(stored, PREFIX)
                .map(in -> new ShardWait(
                        in.table("target"),
                        in.text("cause"),
                        in.list("shards", item -> new ShardWait.Awaited(item.text("source"), item.table("table"))),
                        in.find("standing")))
                .toList();
    }
}
