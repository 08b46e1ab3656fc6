package org.crossdock.connector.redis;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.crossdock.spi.Problem;
import org.crossdock.spi.target.Lease;
import org.crossdock.spi.target.StateStore;

/** A task's state as fields of one hash. Its lock is a subscription, which goes when the runner's connection does. */
final class RedisStateStore implements StateStore {
    /** Long enough for the server to notice that a killed runner is gone. */
    private static final Duration LOCK_WAIT = Duration.ofSeconds(3);

    private static final Duration GLANCE = Duration.ofMillis(50);

    private static final String READ = """
            local found = {}
            for _, field in ipairs(redis.call('HKEYS', KEYS[1])) do
              if field:sub(1, #ARGV[1]) == ARGV[1] then table.insert(found, {field, redis.call('HGET', KEYS[1], field)}) end
            end
            return found""";

    /** Takes the lease's field and stamp, how many fields go, those, and the fields that come with their values. */
    private static final String WRITE = """
            if redis.call('HGET', KEYS[1], ARGV[1]) ~= ARGV[2] then return 0 end
            local last = 3 + tonumber(ARGV[3])
            for i = 4, last do redis.call('HDEL', KEYS[1], ARGV[i]) end
            for i = last + 1, #ARGV, 2 do redis.call('HSET', KEYS[1], ARGV[i], ARGV[i + 1]) end
            return 1""";

    /** Takes how the fields begin that go. The last task takes the bitmap along. */
    private static final String CLEAR = """
            for _, field in ipairs(redis.call('HKEYS', KEYS[1])) do
              if field:sub(1, #ARGV[1]) == ARGV[1] then redis.call('HDEL', KEYS[1], field) end
            end
            if redis.call('EXISTS', KEYS[1]) == 0 then redis.call('UNLINK', KEYS[2]) end""";

    private final Link link;
    private final Keyspace keyspace;
    private final Meta meta;
    private boolean locked;

    RedisStateStore(Link link, Keyspace keyspace, Meta meta) {
        this.link = link;
        this.keyspace = keyspace;
        this.meta = meta;
    }

    @Override
    public synchronized boolean tryLock() {
        if (locked) {
            return true;
        }
        Wire holder = link.open();
        holder.call("SUBSCRIBE", meta.queue());
        // Those who wait already go first, or a runner would take back the lock that it has just handed over.
        LockSupport.parkNanos(listeners(meta.queue()) > 1 ? 5 * GLANCE.toNanos() : 0);
        for (long since = System.nanoTime(); System.nanoTime() - since < LOCK_WAIT.toNanos(); ) {
            if (!isLocked()) {
                holder.call("SUBSCRIBE", meta.lock());
                locked = listeners(meta.lock()) == 1;
                holder.call("UNSUBSCRIBE", locked ? meta.queue() : meta.lock());
                if (locked) {
                    return true;
                }
            }
            // At random, so that of two that came at once one gets it.
            LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(GLANCE.toNanos()));
        }
        holder.close();
        return false;
    }

    @Override
    public boolean isLocked() {
        return listeners(meta.lock()) > 0;
    }

    private long listeners(String channel) {
        return link.control.call("PUBSUB", "NUMSUB", channel).item(1).number();
    }

    @Override
    public Instant now() {
        return now(link);
    }

    static Instant now(Link link) {
        List<String> time = link.control.call("TIME").texts();
        return Instant.ofEpochSecond(Long.parseLong(time.get(0)), 1000 * Long.parseLong(time.get(1)));
    }

    @Override
    public Map<String, String> read() {
        String stamp =
                link.control.callIn(0, "HGET", Meta.HASH, meta.leaseField()).text();
        if (!stamp.isEmpty() && !stamp.startsWith(VERSION + " ")) {
            throw new Problem(
                            Problem.Code.STATE_MISMATCH,
                            "Task " + meta.task(),
                            "Its state is not in format " + VERSION + ", which this Crossdock reads.",
                            "Use the release that wrote it, or a later one.")
                    .exception();
        }
        return read("");
    }

    @Override
    public Map<String, String> read(String prefix) {
        return link.control.callIn(0, "EVAL", READ, 1, Meta.HASH, meta.field(prefix)).items().stream()
                .collect(Collectors.toMap(
                        entry -> entry.item(0).text().substring(meta.field("").length()),
                        entry -> entry.item(1).text()));
    }

    @Override
    public void post(String name, String value) {
        link.control.callIn(0, "HSET", Meta.HASH, meta.field(name), value);
    }

    @Override
    public Lease lease() {
        Lease lease = new Lease(meta.task(), UUID.randomUUID().getLeastSignificantBits());
        voidLeases(List.of("HSET", Meta.HASH, meta.leaseField(), Meta.stamp(lease)));
        link.control.callIn(0, Unanswered.doubtingAll(meta).toArray());
        return lease;
    }

    private void voidLeases(List<?> command) {
        List<Reply> replies = link.control.pipeline(List.of(
                List.of("SELECT", 0),
                List.of("MULTI"),
                command,
                List.of("SET", meta.alarm(), ""),
                List.of("DEL", meta.alarm()),
                List.of("EXEC")));
        replies.get(replies.size() - 1).items().forEach(link::checked);
    }

    @Override
    public void write(Lease lease, Map<String, String> entries, Collection<String> removed) {
        List<Object> words = new ArrayList<>(
                List.of("EVAL", WRITE, 1, Meta.HASH, meta.leaseField(), Meta.stamp(lease), removed.size()));
        removed.forEach(name -> words.add(meta.field(name)));
        entries.forEach((name, value) -> words.addAll(List.of(meta.field(name), value)));
        if (link.control.callIn(0, words.toArray()).number() == 0) {
            throw meta.leaseLost();
        }
    }

    @Override
    public void clear() {
        voidLeases(Stream.concat(
                        Stream.of("HDEL", Meta.HASH, meta.leaseField()),
                        read("").keySet().stream().map(meta::field))
                .toList());
        link.control.callIn(0, "EVAL", CLEAR, 2, Meta.HASH, ExpiringNames.BITMAP, meta.ownFields());
        IntStream.range(0, keyspace.databases())
                .forEach(database -> link.control.callIn(database, "UNLINK", meta.doubts()));
    }
}
