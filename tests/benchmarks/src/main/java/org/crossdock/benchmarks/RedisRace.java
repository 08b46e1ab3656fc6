package org.crossdock.benchmarks;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.awaitility.Awaitility;
import org.crossdock.servers.Product;
import org.crossdock.servers.RedisClient;
import org.crossdock.servers.RedisServer;
import org.crossdock.servers.SetupException;
import org.crossdock.servers.ThrowawayServer;
import org.jspecify.annotations.Nullable;

/** A copy of Redis, beside the full resync of a replica. Neither waits for other replicas to join. */
record RedisRace(long keys) implements Report {
    private static final int KEYS_PER_SCRIPT = 100_000;

    /** Of twenty keys, twelve are strings of 80 bytes, three such with an expiry, two hashes, and one each a list, a set and a sorted set. */
    private static final String FILL = """
            for i = tonumber(ARGV[1]), tonumber(ARGV[2]) do
              local key, kind, a, b = 'key:' .. i, i % 20, redis.sha1hex(i), redis.sha1hex(-i)
              if kind < 12 then redis.call('SET', key, a .. b)
              elseif kind < 15 then redis.call('SET', key, a .. b, 'EX', 86400)
              elseif kind < 17 then redis.call('HSET', key, 'name', a, 'token', b, 'visits', i)
              elseif kind == 17 then redis.call('RPUSH', key, a, b, i)
              elseif kind == 18 then redis.call('SADD', key, a, b, i)
              else redis.call('ZADD', key, i, a, i / 7, b) end
            end""";

    @Override
    public String run(int rounds) throws Exception {
        try (RedisServer source = RedisServer.start("8");
                RedisServer target = RedisServer.start("8", "masterauth " + source.password());
                RedisClient filler = source.connect(0)) {
            for (long first = 1; first <= keys; first += KEYS_PER_SCRIPT) {
                filler.call("EVAL", FILL, 0, first, Math.min(keys, first + KEYS_PER_SCRIPT - 1));
            }
            Object digest = source.run(0, "DEBUG DIGEST");
            Crossdock ours = new Crossdock(
                    Product.writeTask(source.folder(), source, target),
                    source.folder().resolve("cache"));
            ours.runFirst();
            target.run(0, "FLUSHALL");
            return new Race(
                            String.format(
                                    Locale.ROOT, "Copy of %,d keys, Redis %s", keys, source.info("redis_version")),
                            () -> {},
                            List.of(
                                    new Contender("Crossdock", () -> checked(ours.run(), target, digest)),
                                    new Contender(
                                            "Full resync",
                                            () -> checked(
                                                    Measurement.of(() -> resync(source, target)), target, digest))))
                    .run(rounds);
        }
    }

    private static void resync(RedisServer source, RedisServer target) {
        target.run(0, "REPLICAOF " + ThrowawayServer.HOST + " " + source.port());
        Awaitility.await("the replica")
                .pollInterval(Duration.ofMillis(20))
                .atMost(Duration.ofHours(1))
                .until(() -> target.info("master_link_status").equals("up"));
    }

    /** Leaves the target empty. */
    private static Measurement checked(Measurement taken, RedisServer target, @Nullable Object digest) {
        if (!Objects.equals(
                digest,
                target.run(0, "REPLICAOF NO ONE", "DEL crossdock_meta crossdock_meta:expiring", "DEBUG DIGEST"))) {
            throw new SetupException("The target's digest is not the source's.");
        }
        target.run(0, "FLUSHALL");
        return taken;
    }
}
