package org.crossdock.connector.redis;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.crossdock.spi.Fence;
import org.crossdock.spi.Problem;
import org.crossdock.spi.Tuning;
import org.crossdock.spi.assess.Assessor;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.target.Lease;
import org.crossdock.spi.target.RowWriter;
import org.crossdock.spi.target.SchemaEditor;
import org.crossdock.spi.target.SchemaWriter;
import org.crossdock.spi.target.StateStore;
import org.crossdock.spi.target.TableDesigner;
import org.crossdock.spi.target.TableMapping;
import org.crossdock.spi.target.Target;
import org.jspecify.annotations.Nullable;

/** Redis, written as by any client. */
final class RedisTarget extends LinkedServer implements Target {
    private final Map<String, StateStore> stores = new ConcurrentHashMap<>();

    /** How far the server's clock is ahead of ours. */
    private @Nullable Duration skew;

    RedisTarget(Link link) {
        super(link, new Keyspace(link, true));
    }

    @Override
    public void tune(Tuning tuning) {
        link.tune(tuning);
    }

    @Override
    public TableDesigner designer() {
        return new RedisDesigner(link, keyspace);
    }

    @Override
    public StateStore state(String task) {
        return stores.computeIfAbsent(task, name -> new RedisStateStore(link, keyspace, new Meta(name)));
    }

    @Override
    public RowWriter openRowWriter(Lease lease) {
        return new RedisWriter(link, lease);
    }

    @Override
    public boolean replays() {
        return true;
    }

    @Override
    public Map<TableName, List<byte[]>> doubtedKeys(String task, List<TableMapping> tables) {
        List<Reply> replies = link.control.pipeline(tables.stream()
                .flatMap(table -> Stream.<List<?>>of(
                        List.of("SELECT", Keyspace.database(table.target().name())),
                        List.of("SRANDMEMBER", new Meta(task).doubts(), MOST_DOUBTS)))
                .toList());
        Map<TableName, List<byte[]>> keys = new HashMap<>();
        for (int i = 0, room = MOST_DOUBTS; i < tables.size(); i++) {
            List<byte[]> some = replies.get(2 * i + 1).items().stream()
                    .limit(room)
                    .map(key -> KeyRow.naming(key.bytes()))
                    .toList();
            room -= some.size();
            keys.put(tables.get(i).source().name(), some);
        }
        keys.values().removeIf(List::isEmpty);
        return keys;
    }

    @Override
    public synchronized boolean hasExpired(byte[] row) {
        if (skew == null) {
            skew = Duration.between(Instant.now(), RedisStateStore.now(link));
        }
        long now = Instant.now().plus(skew).toEpochMilli();
        return KeyRow.of(row).firstExpiry().orElse(Long.MAX_VALUE) <= now;
    }

    @Override
    public SchemaWriter openSchemaWriter() {
        return new NoSchema();
    }

    @Override
    public SchemaEditor openSchemaEditor() {
        throw new UnsupportedOperationException("Redis has no schema that could change");
    }

    @Override
    public Fence fence() {
        return new RedisFence(link);
    }

    @Override
    public Assessor assessor() {
        return new RedisAssessor(link, demand -> {
            Map<String, String> memory = link.info("memory");
            long limit = Link.number(memory, "maxmemory");
            return limit > 0 && Link.number(memory, "used_memory") + demand.bytes() > limit
                    ? List.of(link.problem(
                            Problem.Code.SERVER_SETTING,
                            "Its maxmemory leaves less room than the source's keys take.",
                            "Raise it, or the copy stops when it is reached."))
                    : List.of();
        });
    }

    @Override
    public void close() {
        link.close();
    }
}
