package org.crossdock.databases.schema;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.crossdock.databases.rig.Direction;
import org.crossdock.databases.rig.FourWays;
import org.crossdock.databases.rig.OnServers;
import org.crossdock.databases.rig.Trial;

/** Generated schemas and rows. The system property {@code seed} gives others. */
class RandomSchemasTest extends OnServers {
    static final long SEED = Long.getLong("seed", 1);
    private static final int TABLES = 25;

    @FourWays
    void rowsArriveEqualAndTheSameEngineGetsTheSameSchema(Direction direction) {
        Random random = new Random(SEED * 31 + direction.ordinal());
        Trial trial = trial(direction).set("copy.chunk-rows", 10);
        if (direction.source.isPostgres()) {
            trial.source.execute(RandomTable.POSTGRES_TYPES);
        }
        List<RandomTable> tables = IntStream.range(0, TABLES)
                .mapToObj(number -> new RandomTable(random, trial.source, number))
                .toList();
        tables.forEach(table -> table.insert(1 + random.nextInt(25)));
        trial.sync();
        tables.forEach(RandomTable::change);
        trial.sync();
        if (!direction.crosses()) {
            assertThat(Schemas.dump(trial.target)).isEqualTo(Schemas.dump(trial.source));
        }
    }
}
