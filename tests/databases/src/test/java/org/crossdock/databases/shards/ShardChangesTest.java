package org.crossdock.databases.shards;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.IntStream;
import org.crossdock.databases.rig.BothWays;
import org.crossdock.databases.rig.Database;
import org.crossdock.databases.rig.Direction;
import org.crossdock.databases.rig.FourWays;
import org.crossdock.databases.rig.FromMySql;
import org.crossdock.databases.rig.OnServers;
import org.crossdock.databases.rig.Running;
import org.crossdock.databases.rig.Sharded;
import org.crossdock.databases.rig.Trial;
import org.crossdock.engine.OpenChange;
import org.crossdock.engine.progress.Phase;
import org.crossdock.engine.progress.ShardWait;
import org.crossdock.spi.Problem;
import org.junit.jupiter.api.Test;

/** Changes of schema that shards make one after another. */
class ShardChangesTest extends OnServers {

    private static void awaitShards(Running running, Sharded shards, int... expected) {
        List<ShardWait.Awaited> names =
                IntStream.of(expected).mapToObj(shards::name).toList();
        running.until(
                "the wait for " + names,
                progress -> progress.awaited().size() == (names.isEmpty() ? 0 : 1)
                        && shards.awaited().equals(names));
    }

    private static void awaitRows(Running running, Sharded shards, String condition) {
        running.until(
                condition,
                progress -> !shards.trial
                        .target
                        .rows("SELECT 1 FROM t WHERE " + condition)
                        .isEmpty());
    }

    @BothWays
    void pessimisticTheTargetChangesOnceAllShardsHave(Direction direction) {
        Sharded shards = closing(new Sharded(direction, 5));
        Running running = shards.trial.start().untilStreaming();
        String alter = "ALTER TABLE @ ADD extra int NOT NULL DEFAULT 7";

        shards.on(1, alter, "INSERT INTO @ VALUES (1, 'ahead', 0, NULL, 8)");
        awaitShards(running, shards, 2, 3, 4);
        shards.on(3, "INSERT INTO @ VALUES (3, 'behind', 0, NULL)");
        awaitRows(running, shards, "id = 3");
        assertThat(shards.columns()).doesNotContain("extra");
        assertThat(shards.trial.target.rows("SELECT 1 FROM t WHERE id = 1")).isEmpty();
        assertThatThrownBy(shards.trial::verify).hasMessageContaining("It awaits");

        IntStream.of(2, 3, 4).forEach(shard -> shards.on(shard, alter));
        awaitRows(running, shards, "id = 1");
        awaitShards(running, shards);
        running.stop();
        shards.sync("id, code, amount, extra");
        assertThat(running.run.progress().notes())
                .filteredOn(note -> note.contains("ALTER TABLE"))
                .hasSize(1);
    }

    @Test
    void aWaitForShardsDoesNotUseUpTheSourcesConnections() {
        Sharded shards = closing(new Sharded(Direction.POSTGRES_TO_POSTGRES, 1));
        Running running = shards.trial
                .start()
                .until(
                        "both streams",
                        progress -> progress.streams().stream()
                                        .filter(stream -> stream.lag().isPresent())
                                        .count()
                                == 2);
        String alter = "ALTER TABLE @ ADD extra int";
        String sessions =
                "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND backend_type = 'client backend'";

        shards.on(1, alter, "INSERT INTO @ VALUES (1, 'ahead', 0, NULL, 8)");
        awaitShards(running, shards, 2, 3, 4);
        int before = shards.second.rows(sessions).size();
        shards.on(2, alter);
        awaitShards(running, shards, 3, 4);
        shards.on(2, "ALTER TABLE @ DROP extra");
        awaitShards(running, shards, 2, 3, 4);
        shards.on(2, alter);
        awaitShards(running, shards, 3, 4);

        // That took three looks at least. The source's own feed may have opened a session meanwhile.
        assertThat(shards.second.rows(sessions)).hasSizeLessThan(before + 3);
    }

    @BothWays
    void optimisticRowsFlowWhileTheShardsDiffer(Direction direction) {
        Sharded shards = closing(new Sharded(direction, 5));
        Running running =
                shards.trial.set("stream.shard-mode", "optimistic").start().untilStreaming();
        String alter = "ALTER TABLE @ DROP amount, ADD extra int DEFAULT ";

        shards.on(3, alter + 3, "INSERT INTO @ VALUES (3, 'ahead', NULL, 8)");
        awaitShards(running, shards, 1, 2, 4);
        shards.on(4, "INSERT INTO @ VALUES (4, 'behind', 9, NULL)");
        awaitRows(running, shards, "id = 3 AND extra = 8");
        awaitRows(running, shards, "id = 4 AND amount = 9");
        assertThat(shards.columns()).contains("amount?", "extra?");
        shards.trial.verifyEqual();
        running.stop();

        IntStream.of(1, 2, 4)
                .forEach(shard -> shards.on(shard, alter + shard, "ALTER TABLE @ ALTER extra SET DEFAULT 3"));
        shards.sync("id, code, extra");
        assertThat(shards.columns()).containsExactly("code", "extra?", "id", "note?");
        assertThat(shards.awaited()).isEmpty();
    }

    @FourWays
    void aBacklogOfSeveralChangesOnEachShardIsExact(Direction direction) {
        Sharded shards = closing(new Sharded(direction, 5));
        shards.trial.catchUp();
        Database source = shards.trial.source;

        shards.onAll(
                "UPDATE @ SET note = 'old'",
                "ALTER TABLE @ RENAME COLUMN amount TO total",
                "UPDATE @ SET total = total + 1",
                "ALTER TABLE @ " + source.dialect("MODIFY code varchar(40) NOT NULL", "ALTER code TYPE varchar(40)")
                        + ", ADD extra int NOT NULL DEFAULT 1",
                "ALTER TABLE @ ALTER extra DROP DEFAULT",
                "UPDATE @ SET code = concat(code, repeat('x', 30)), extra = 2 WHERE id % 2 = 0",
                "CREATE INDEX @_total ON @ (total)");

        shards.sync("id, code, total, note, extra");
        assertThat(shards.columns()).containsExactly("code", "extra", "id", "note?", "total");
        assertThat(shards.trial.target.indexes("t")).hasSize(3);
    }

    @BothWays
    void aWiderKeyAndThenAnotherKeyReachTheTable(Direction direction) {
        Sharded shards = closing(new Sharded(direction, 5));
        shards.trial.catchUp();
        Database source = shards.trial.source;

        shards.onAll(
                "ALTER TABLE @ " + source.dialect("MODIFY id bigint", "ALTER id TYPE bigint"),
                "UPDATE @ SET id = id * 1000000");
        shards.sync("id, code, amount");

        shards.onAll("ALTER TABLE @ " + source.dialect("DROP PRIMARY KEY", "DROP CONSTRAINT @_pkey")
                + ", ADD PRIMARY KEY (amount, id)");
        Running running = shards.trial.start();
        running.until(
                "the new key",
                progress -> shards.trial.target.indexes("t").toString().contains("amount")
                        && progress.phase() == Phase.STREAM
                        && progress.unfollowed().isEmpty()
                        && progress.lateTables().isEmpty());
        running.stop();
        shards.on(2, "DELETE FROM @ WHERE amount = 1");
        shards.sync("id, code, amount");
    }

    @FromMySql
    void eachShardKeepsItsOwnMomentAndItsLabels(Direction direction) {
        Sharded shards = closing(new Sharded(direction, 5));
        shards.onAll(
                "ALTER TABLE @ DROP PRIMARY KEY, DROP KEY code, ADD kind enum('a', 'b') NOT NULL, ADD raw binary(2) NOT NULL DEFAULT 0xFF00, ADD seen timestamp(6) NOT NULL DEFAULT now(6) ON UPDATE now(6),"
                        + " MODIFY code varchar(20) CHARSET latin1 NOT NULL, ADD PRIMARY KEY (code, raw, id) PARTITION BY HASH (id) PARTITIONS 2");
        shards.trial.catchUp();

        shards.onAll(
                "ALTER TABLE @ ADD made datetime(6) NOT NULL DEFAULT now(6), MODIFY kind enum('a', 'b', 'c') NOT NULL",
                "UPDATE @ SET kind = 'c' WHERE amount = 1",
                "DELETE FROM @ WHERE amount = 2");

        shards.sync("id, code, kind");
        assertThat(shards.trial.target.value("SELECT count(DISTINCT made) FROM t"))
                .isEqualTo("4");
    }

    @Test
    void aReleasedShardGoesOnInTheShapeOfTheOthers() {
        Sharded shards = closing(new Sharded(Direction.MYSQL_TO_POSTGRES, 5));
        Running running = shards.trial.start().untilStreaming();
        assertThatThrownBy(() -> shards.release(4)).hasMessageContaining("No change of schema awaits it");
        IntStream.of(1, 2, 3)
                .forEach(shard -> shards.on(
                        shard, "ALTER TABLE @ DROP note, RENAME COLUMN amount TO total, ADD extra int NOT NULL"));
        running.until("the wait for the last", progress -> shards.awaited().equals(List.of(shards.name(4))));

        shards.release(4);
        shards.on(4, "INSERT INTO @ VALUES (4, 'behind', 9, 'lost')");
        running.until("the new shape", progress -> shards.columns().equals(List.of("code", "extra?", "id", "total")));
        awaitRows(running, shards, "id = 4 AND total = 9");
        awaitShards(running, shards);
        running.until(
                        "the note on what is left out",
                        progress -> progress.notes().toString().contains("t_4: column note"))
                .stop();

        shards.on(4, "ALTER TABLE @ DROP note, RENAME COLUMN amount TO total, ADD extra int NOT NULL");
        shards.sync("id, code, total, extra");
        assertThat(shards.columns()).contains("extra");
    }

    @Test
    void changesThatCannotBeCoordinatedStopByName() {
        Sharded shards = closing(new Sharded(Direction.MYSQL_TO_POSTGRES, 5));
        shards.trial.set("stream.shard-mode", "optimistic").catchUp();
        shards.on(1, "ALTER TABLE @ ADD extra int");
        shards.on(2, "ALTER TABLE @ ADD extra date");

        assertThat(shards.trial.stop().toString()).contains("cannot be coordinated", "t_1", "t_2", "column extra");

        shards.on(2, "ALTER TABLE @ DROP extra");
        shards.copyAgain(2);
        IntStream.of(2, 3, 4).forEach(shard -> shards.on(shard, "ALTER TABLE @ ADD extra int"));
        shards.sync("id, extra");
    }

    @Test
    void thePolicyForChangesOfSchemaHoldsForMergedTables() {
        Sharded shards = closing(new Sharded(Direction.MYSQL_TO_POSTGRES, 5));
        Trial trial = shards.trial.set("stream.schema-changes", "stop");
        trial.catchUp();
        shards.onAll("ALTER TABLE @ ADD extra int DEFAULT 1");
        assertThat(trial.stop().code()).isEqualTo(Problem.Code.SCHEMA_CHANGE);
        trial.decide(new OpenChange.Decision.Apply());
        shards.sync("id, extra");

        trial.set("stream.schema-changes", "ignore");
        shards.onAll("ALTER TABLE @ RENAME COLUMN amount TO total, ADD more int", "UPDATE @ SET total = 77, more = 1");
        shards.on(1, "DROP TABLE @");
        trial.catchUp();
        assertThat(shards.columns()).containsExactly("amount", "code", "extra?", "id", "note?");
        assertThat(trial.target.value("SELECT count(*) FROM t WHERE amount = 77"))
                .isEqualTo("20");
    }

    @Test
    void aColumnGoesWithItsOnlyShardUnaskedOnlyIfTheRowsGoToo() {
        Sharded shards = closing(new Sharded(Direction.POSTGRES_TO_POSTGRES, 5));
        Trial trial = shards.trial
                .set("stream.shard-mode", "optimistic")
                .set("events[0].table", "*.t_1")
                .set("events[0].ignore", "drop-table");
        trial.catchUp();
        shards.on(1, "ALTER TABLE @ ADD kept int", "UPDATE @ SET kept = 1");
        shards.on(2, "ALTER TABLE @ ADD gone int", "DROP TABLE @");
        trial.catchUp();
        assertThat(shards.columns()).contains("kept?").doesNotContain("gone?");

        shards.on(1, "DROP TABLE @");
        assertThat(trial.stop().cause()).contains("its rows stay", "column kept");
        trial.decide(new OpenChange.Decision.Skip());
        shards.on(3, "ALTER TABLE @ ADD other int", "UPDATE @ SET other = 1");
        trial.catchUp();
        assertThat(trial.target.value("SELECT sum(kept) FROM t")).isEqualTo("5");

        trial.set("tables.exclude[0]", "*.t_3");
        assertThat(trial.stop().cause()).contains("its rows stay", "column other");
        trial.decide(new OpenChange.Decision.Apply());
        trial.catchUp();
        assertThat(shards.columns()).contains("kept?").doesNotContain("other?");
    }
}
