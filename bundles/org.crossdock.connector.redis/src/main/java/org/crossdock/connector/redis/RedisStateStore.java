package org.crossdock.connector.redis;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.crossdock.spi.target.Lease;
import org.crossdock.spi.target.StateStore;
import org.jspecify.annotations.Nullable;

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

    /** Takes the field of the lock's generation and what it must hold, and the fields that come with their values. */
    private static final String LEASE = """
        if (redis.call('HGET', KEYS[1], ARGV[1]) or '') ~= ARGV[2] then return 0 end
        redis.call('HSET', KEYS[1], unpack(ARGV, 3))
        redis.call('SET', KEYS[2], '')
        redis.call('DEL', KEYS[2])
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
    private @Nullable Wire holder;
    private volatile String generation = "";
    private Optional<String> renewal = Optional.empty();
    private boolean renews;

    RedisStateStore(Link link, Keyspace keyspace, Meta meta) {
        this.link = link;
        this.keyspace = keyspace;
        this.meta = meta;
    }

    @Override
    public synchronized void promiseRenewals() {
        renews = true;
    }

    @Override
    public synchronized boolean tryLock() {
        if (holder != null) {
            return true;
        }
        Wire wire = link.open();
        wire.call("SUBSCRIBE", meta.queue());
        // Those who wait already go first, or a runner would take back the lock that it has just handed over.
        LockSupport.parkNanos(listeners(meta.queue()) > 1 ? 5 * GLANCE.toNanos() : 0);
        for (long since = System.nanoTime(); System.nanoTime() - since < LOCK_WAIT.toNanos(); ) {
            generation = storedGeneration();
            String lock = meta.lock(generation);
            if (listeners(lock) == 0) {
                renewal = renews ? Optional.of(nextRenewal()) : Optional.empty();
                List<String> channels =
                        Stream.concat(Stream.of(lock), renewal.stream()).toList();
                atOnce(wire, "SUBSCRIBE", channels);
                if (listeners(lock) == 1) {
                    wire.call("UNSUBSCRIBE", meta.queue());
                    holder = wire;
                    return true;
                }
                atOnce(wire, "UNSUBSCRIBE", channels);
            }
            // At random, so that of two that came at once one gets it.
            LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(GLANCE.toNanos()));
        }
        wire.close();
        return false;
    }

    /** In one write, so that a stall cannot leave a lock that never lapses. */
    private void atOnce(Wire wire, String command, List<String> channels) {
        wire.pipeline(
                channels.stream().map(channel -> List.of(command, channel)).toList());
    }

    private String nextRenewal() {
        return meta.renewals(generation) + now().toEpochMilli();
    }

    @Override
    public boolean isLocked() {
        return listeners(meta.lock(storedGeneration())) > 0;
    }

    @Override
    public void occupy() {
        renew();
    }

    /** It writes no key, so a run that is refused leaves none. */
    @Override
    public void renew() {
        String channel = nextRenewal();
        Wire wire = requireNonNull(holder);
        wire.call("SUBSCRIBE", channel);
        renewal.filter(last -> !last.equals(channel)).ifPresent(last -> wire.call("UNSUBSCRIBE", last));
        renewal = Optional.of(channel);
        if (!storedGeneration().equals(generation)) {
            throw Lease.lapsed(meta.task());
        }
    }

    @Override
    public boolean hasLapsed() {
        return hasLapsed(storedGeneration());
    }

    private boolean hasLapsed(String ofGeneration) {
        String prefix = meta.renewals(ofGeneration);
        Instant due = now().minus(link.tuning().lease());
        return link.control.call("PUBSUB", "CHANNELS", prefix + "*").texts().stream()
                        .mapToLong(channel -> Long.parseLong(channel.substring(prefix.length())))
                        .max()
                        .orElse(Long.MAX_VALUE)
                <= due.toEpochMilli();
    }

    @Override
    public boolean breakLock() {
        String stale = storedGeneration();
        return hasLapsed(stale)
                && newLease(
                                stale,
                                List.of(
                                        meta.generationField(),
                                        UUID.randomUUID().toString()))
                        .isPresent();
    }

    private String storedGeneration() {
        return link.control.callIn(0, "HGET", Meta.HASH, meta.generationField()).text();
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
        if (!stamp.isEmpty()) {
            StateStore.requireReadable(meta.task(), Integer.parseInt(stamp.split(" ", 2)[0]));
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
        Lease lease = newLease(generation, List.of()).orElseThrow(() -> Lease.lapsed(meta.task()));
        link.control.callIn(0, Unanswered.doubtingAll(meta).toArray());
        return lease;
    }

    /** Empty if the lock has another generation by now. */
    private Optional<Lease> newLease(String ofGeneration, List<String> otherFields) {
        Lease lease = new Lease(meta.task(), UUID.randomUUID().getLeastSignificantBits());
        List<Object> words = new ArrayList<>(List.of(
                "EVAL",
                LEASE,
                2,
                Meta.HASH,
                meta.alarm(),
                meta.generationField(),
                ofGeneration,
                meta.leaseField(),
                Meta.stamp(lease)));
        words.addAll(otherFields);
        return link.control.callIn(0, words.toArray()).number() == 1 ? Optional.of(lease) : Optional.empty();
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
            throw lease.lost();
        }
    }

    @Override
    public void clear() {
        voidLeases(Stream.concat(
                        Stream.of("HDEL", Meta.HASH, meta.leaseField()),
                        read("").keySet().stream().map(meta::field))
                .toList());
        link.control.callIn(0, "EVAL", CLEAR, 2, Meta.HASH, ExpiringNames.BITMAP, meta.ownFields());
        generation = "";
        IntStream.range(0, keyspace.databases())
                .forEach(database -> link.control.callIn(database, "UNLINK", meta.doubts()));
    }
}
