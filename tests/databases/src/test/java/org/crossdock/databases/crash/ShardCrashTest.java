package org.crossdock.databases.crash;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Random;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.crossdock.databases.rig.Database;
import org.crossdock.databases.rig.Direction;
import org.crossdock.databases.rig.OnServers;
import org.crossdock.databases.rig.Sharded;
import org.crossdock.databases.rig.Trial;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A merge under live writes, killed in its copy and at each stage of a change that all shards make. */
class ShardCrashTest extends OnServers {
    private static final int ROWS = 400;
    private static final String ALTER = "ALTER TABLE @ ADD extra int NOT NULL DEFAULT 5, DROP note";

    @TempDir
    Path folder;

    private final Random random = new Random(7);

    @ParameterizedTest
    @CsvSource({
        "MYSQL_TO_MYSQL, pessimistic",
        "MYSQL_TO_POSTGRES, optimistic",
        "POSTGRES_TO_POSTGRES, pessimistic",
        "POSTGRES_TO_MYSQL, optimistic"
    })
    void theMergedTableEndsAsTheUnionOfItsShards(Direction direction, String mode) throws IOException, SQLException {
        Sharded shards = closing(new Sharded(direction, ROWS));
        Trial trial = shards.trial.set("stream.shard-mode", mode).set("copy.chunk-rows", 50);

        killWhen(shards, 1000, 0, () -> trial.status().rowsCopied() > ROWS);
        killWhen(shards, 0, 0, () -> trial.status().changes().total() > 20);
        shards.on(1, ALTER);
        killWhen(shards, 0, 1, () -> shards.awaited().size() == 3);
        IntStream.of(2, 3, 4).forEach(shard -> {
            write(shards, shard - 1);
            shards.on(shard, ALTER);
        });
        try (Connection reader = trial.target.connect()) {
            // Its lock keeps the next ALTER at work until the runner is dead.
            Database.run(reader, "BEGIN; SELECT * FROM t LIMIT 1");
            killWhen(
                    shards,
                    0,
                    4,
                    () -> !trial.target
                            .rows(
                                    "SELECT 1 FROM crossdock_meta.entries WHERE name LIKE 'pending/%' AND value LIKE '%steps.0.sql=ALTER%' AND task = '"
                                            + trial.task().name() + "'")
                            .isEmpty());
        }

        shards.sync("id, code, amount, extra");
        assertThat(shards.columns()).containsExactly("amount", "code", "extra", "id");
    }

    /** @param altered how many of the shards have the new column */
    private void killWhen(Sharded shards, long rowsPerSecond, int altered, BooleanSupplier condition)
            throws IOException {
        try (Victim victim = new Victim(shards.trial, folder, rowsPerSecond)) {
            victim.outlive(Duration.ofMillis(40), () -> {
                write(shards, altered);
                return condition.getAsBoolean();
            });
        }
    }

    private void write(Sharded shards, int altered) {
        for (int shard = 1; shard <= 4; shard++) {
            int id = shard * Sharded.RANGE + random.nextInt(ROWS);
            shards.on(
                    shard,
                    switch (random.nextInt(4)) {
                        case 0 -> "DELETE FROM @ WHERE id = " + id;
                        case 1 ->
                            "DELETE FROM @ WHERE id = %1$s; INSERT INTO @ (id, code, amount) VALUES (%1$s, 'n%1$s', 0)"
                                    .formatted(id);
                        case 2 -> "UPDATE @ SET amount = amount + 1 WHERE id BETWEEN %1$s AND %1$s + 5".formatted(id);
                        default ->
                            "UPDATE @ SET " + (shard <= altered ? "extra" : "note") + " = amount WHERE id = " + id;
                    });
        }
    }
}
