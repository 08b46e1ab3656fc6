package org.crossdock.soak;

import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.crossdock.servers.compare.RedisContents;
import org.crossdock.servers.load.RandomWrites;

final class RedisBusiness implements LiveBusiness {
    private static final int KEYS = 10_000;

    private final RedisDeployment from;
    private final RedisDeployment to;
    private Optional<RandomWrites> writes = Optional.empty();

    RedisBusiness(RedisDeployment from, RedisDeployment to) {
        this.from = from;
        this.to = to;
        from.server().run(0, "DEBUG POPULATE " + KEYS);
    }

    @Override
    public End source() {
        return new End(from, from.server().url());
    }

    @Override
    public End target() {
        return new End(to, to.server().url());
    }

    @Override
    public String keys() {
        return """
                tables: {include: ["0.*", "1.*", "2.*"]}
                copy: {batch-kb: 2}
                """;
    }

    @Override
    public void startWrites(Random seeds) {
        writes = Optional.of(new RandomWrites(from.server(), seeds.nextLong()));
    }

    @Override
    public Callable<Boolean> mark(int number) {
        from.server().run(0, "SET mark" + number + " 1");
        return () -> to.server().run(0, "GET mark" + number) != null;
    }

    @Override
    public void stopWrites() {
        writes.ifPresent(RandomWrites::close);
    }

    @Override
    public List<String> differences() {
        return IntStream.range(0, RandomWrites.DATABASES)
                .boxed()
                .flatMap(database ->
                        RedisContents.differences(from.server(), database, to.server(), database, key -> true))
                .toList();
    }

    @Override
    public void close() {
        stopWrites();
        from.server().run(0, "FLUSHALL");
        to.server().run(0, "FLUSHALL");
    }
}
