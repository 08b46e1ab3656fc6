package org.crossdock.soak;

import java.io.IOException;

/** From where to where. Another kind of database takes a constant here, a {@link Deployment} and a {@link Business}. */
enum Pair {
    MYSQL_POSTGRES,
    POSTGRES_MYSQL,
    MONGODB,
    REDIS,
    POSTGRES_POSTGRES,
    MYSQL_MYSQL,
    HIVE;

    /** Fills the source. */
    Round begin(Fleet fleet, String name, Round.Setting setting) throws IOException {
        return switch (this) {
            case MYSQL_POSTGRES ->
                new StreamRound(new SqlBusiness(fleet.mysql(false), fleet.postgres(1), name), setting);
            case POSTGRES_MYSQL ->
                new StreamRound(new SqlBusiness(fleet.postgres(1), fleet.mysql(false), name), setting);
            case POSTGRES_POSTGRES ->
                new StreamRound(new SqlBusiness(fleet.postgres(1), fleet.postgres(2), name), setting);
            case MYSQL_MYSQL -> new StreamRound(new SqlBusiness(fleet.mysql(false), fleet.mysql(true), name), setting);
            case MONGODB -> new StreamRound(new MongoBusiness(fleet.mongo(1), fleet.mongo(2), name), setting);
            case REDIS -> new StreamRound(new RedisBusiness(fleet.redis(false), fleet.redis(true)), setting);
            case HIVE ->
                new ReplicaRound(new HiveBusiness(fleet.hive(1), fleet.hive(2), name, setting.random()), setting);
        };
    }

    @Override
    public String toString() {
        return Tally.word(this);
    }
}
