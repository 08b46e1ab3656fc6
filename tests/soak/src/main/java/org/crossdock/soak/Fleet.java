package org.crossdock.soak;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.crossdock.servers.ServerKind;

/** The servers, each started when it is first wanted and shared by the later rounds. */
final class Fleet implements AutoCloseable {
    private final Map<String, Deployment> started = new HashMap<>();

    SqlDeployment mysql(boolean loadsInBulk) {
        return get(
                "mysql " + loadsInBulk,
                SqlDeployment.class,
                () -> new SqlDeployment(ServerKind.MYSQL.start("local_infile=" + loadsInBulk)));
    }

    SqlDeployment postgres(int number) {
        return get("postgres " + number, SqlDeployment.class, () -> new SqlDeployment(ServerKind.POSTGRES.start()));
    }

    MongoDeployment mongo(int number) {
        return get("mongo " + number, MongoDeployment.class, MongoDeployment::start);
    }

    RedisDeployment redis(boolean durable) {
        return get("redis " + durable, RedisDeployment.class, () -> RedisDeployment.start(durable));
    }

    HiveDeployment hive(int number) {
        return get("hive " + number, HiveDeployment.class, HiveDeployment::start);
    }

    private <D extends Deployment> D get(String name, Class<D> type, Supplier<D> start) {
        return type.cast(started.computeIfAbsent(name, any -> start.get()));
    }

    @Override
    public void close() {
        started.values().forEach(Deployment::close);
    }
}
