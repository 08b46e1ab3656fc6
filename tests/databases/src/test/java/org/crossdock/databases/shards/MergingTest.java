package org.crossdock.databases.shards;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.crossdock.databases.rig.BothWays;
import org.crossdock.databases.rig.Database;
import org.crossdock.databases.rig.Direction;
import org.crossdock.databases.rig.FourWays;
import org.crossdock.databases.rig.Host;
import org.crossdock.databases.rig.OnServers;
import org.crossdock.databases.rig.Running;
import org.crossdock.databases.rig.Sharded;
import org.crossdock.databases.rig.Trial;
import org.crossdock.engine.Cutover;
import org.crossdock.engine.Preview;
import org.crossdock.engine.Verification;
import org.crossdock.engine.Verifier;
import org.crossdock.engine.progress.CutoverProgress;
import org.crossdock.engine.state.Merge;
import org.crossdock.spi.Problem;
import org.crossdock.task.Credentials;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whose each row of a merged table is. */
class MergingTest extends OnServers {
    private static final String ALL = "id, code, amount, note";

    @FourWays
    void shardsComeAndGoAndEachKeepsToItsOwnRows(Direction direction) {
        Sharded shards = closing(new Sharded(direction, 30));
        Trial trial = shards.trial;
        trial.source.execute("CREATE TABLE plain (id int PRIMARY KEY)", "INSERT INTO plain VALUES (1)");
        Preview preview = trial.preview();
        assertThat(preview.problems()).isEmpty();
        assertThat(preview.creations()).hasSize(2);
        shards.sync(ALL);
        assertThat(trial.target.tables()).containsExactlyInAnyOrder("plain", "t");
        assertThat(Trial.ENGINE.report(trial.task(), Credentials.STANDARD))
                .contains("t_1", "t_4")
                .doesNotContain("Left out");

        shards.onAll("UPDATE @ SET amount = 0, id = id + 500 WHERE id % 7 = 0", "DELETE FROM @ WHERE id % 5 = 0");
        shards.on(1, "TRUNCATE @", "INSERT INTO @ VALUES (1, 'after', 1, 'x')");
        shards.on(3, "DROP TABLE @");
        shards.on(4, "ALTER TABLE @ RENAME TO t_6");
        shards.create(5, 10);
        shards.sync(ALL);

        trial.target.execute("UPDATE t SET amount = -1 WHERE id IN (1, 200001)");
        shards.copyAgain(2);
        trial.catchUp();
        assertThat(trial.target.rows("SELECT id FROM t WHERE amount = -1")).containsExactly("1");

        trial.reset();
        assertThat(ledgers(trial)).isEmpty();
    }

    private static List<String> ledgers(Trial trial) {
        return trial.target.rows(
                "SELECT table_name FROM information_schema.tables WHERE table_schema = 'crossdock_meta' AND table_name = '"
                        + Merge.ledger(trial.task().name(), trial.target.table("t"))
                                .name() + "'");
    }

    @Test
    void aCollisionCanBeMendedOnTheShardThatCameFirst() {
        Sharded shards = closing(new Sharded(Direction.POSTGRES_TO_POSTGRES, 5));
        shards.trial.catchUp();
        shards.on(3, "INSERT INTO @ VALUES (100002, 'twin', 0, NULL)");
        assertCollision(shards, "key (id=100002)", 1, 3);
        shards.on(1, "DELETE FROM @ WHERE id = 100002");
        shards.copyAgain(1);
        shards.sync(ALL);
    }

    @Test
    void besideEarlierRowsAShardOverwritesARowThatItKept() {
        Sharded shards = closing(new Sharded(Direction.POSTGRES_TO_POSTGRES, 5));
        Trial trial = shards.trial
                .set("copy.existing", "upsert")
                .set("events[0].table", "*.*")
                .set("events[0].ignore", "truncate-table");
        trial.target.execute("CREATE TABLE t " + Sharded.COLUMNS, "INSERT INTO t VALUES (1, 'earlier', 0, NULL)");
        trial.catchUp();
        shards.on(1, "TRUNCATE @", "INSERT INTO @ VALUES (100002, 'again', 0, NULL)");
        trial.catchUp();
        assertThat(trial.target.rows("SELECT code FROM t WHERE id < 100003 ORDER BY id"))
                .containsExactly("earlier", "c100001", "again");
    }

    @FourWays
    void aCollisionNamesBothShardsAndOverwritesNothing(Direction direction) {
        Sharded shards = closing(new Sharded(direction, 30));
        Trial trial = shards.trial;
        shards.on(4, "INSERT INTO @ VALUES (100007, 'twin', 0, NULL)");
        assertCollision(shards, "key (id=100007)", 1, 4);
        // Either may have been copied first.
        shards.onAll("DELETE FROM @ WHERE id = 100007");
        shards.sync(ALL);

        shards.on(3, "UPDATE @ SET code = 'c200009' WHERE id = 300001");
        assertCollision(shards, "key (code=c200009)", 2, 3);
        assertCollision(shards, "key (code=c200009)", 2, 3);
        assertThat(trial.target.rows("SELECT id FROM t WHERE code = 'c200009'")).containsExactly("200009");
        shards.on(3, "DELETE FROM @ WHERE id = 300001");
        shards.copyAgain(3);
        shards.sync(ALL);

        trial.source.execute(
                "BEGIN",
                "INSERT INTO t_1 VALUES (5, 'a', 0, NULL)",
                "INSERT INTO t_2 VALUES (5, 'b', 0, NULL)",
                "COMMIT");
        assertCollision(shards, "key (id=5)", 1, 2);
    }

    private static void assertCollision(Sharded shards, String key, int one, int other) {
        Problem problem = shards.trial.stop();
        assertThat(problem.code()).as("%s", problem).isEqualTo(Problem.Code.COLLISION);
        assertThat(problem.toString())
                .contains(key, shards.name(one).toString(), shards.name(other).toString());
    }

    @BothWays
    void aResumedCopyDeletesNoRowOfAnotherShard(Direction direction) {
        Sharded shards = closing(new Sharded(direction, 300));
        Trial trial = shards.trial.set("copy.chunk-rows", 50);
        trial.stopInTheCopy(700);
        // Resuming deletes and reads again each key that the log names.
        shards.on(
                1,
                "INSERT INTO @ SELECT id + 200000, concat('x', id), 0, NULL FROM @",
                "DELETE FROM @ WHERE id > 300000");
        shards.on(
                3,
                "INSERT INTO @ SELECT id - 200000, concat('y', id), 0, NULL FROM @",
                "DELETE FROM @ WHERE id < 300000");
        trial.copyAgain("t_2");
        shards.sync(ALL);
    }

    @BothWays
    void verificationFindsAndRepairMendsEachShardsRows(Direction direction, @TempDir Path folder) {
        Sharded shards = closing(new Sharded(direction, 30));
        Trial trial = shards.trial;
        Running running = trial.start().untilStreaming();
        String[] damage = {
            "DELETE FROM t WHERE id = 200001",
            "UPDATE t SET amount = -1 WHERE id = 400002",
            "INSERT INTO t VALUES (7, 'stray', 0, NULL)"
        };
        trial.target.execute(damage);

        Verification found = trial.verify();
        assertThat(List.of(
                        found.counts().rows(),
                        found.counts().missing(),
                        found.counts().different(),
                        found.counts().extra()))
                .containsExactly(120L, 1L, 1L, 1L);
        Path script = folder.resolve("repair.sql");
        trial.verify(Verifier.Scope.ALL, new Verifier.Remedy.Script(script));
        trial.target.server.runScript(trial.target.name, script);
        trial.verifyEqual();
        trial.target.execute(damage);
        assertThat(trial.verify(Verifier.Scope.ALL, Verifier.Remedy.REPAIR).verdict())
                .isEqualTo(Verification.Verdict.EQUAL);
        running.stop();
        shards.on(2, "TRUNCATE @");
        shards.sync(ALL);
    }

    @Test
    void updatesThatLeaveValuesOutKeepTheLedger() {
        Sharded shards = closing(new Sharded(Direction.POSTGRES_TO_MARIADB, 5));
        shards.onAll("ALTER TABLE @ ALTER note SET STORAGE EXTERNAL", "UPDATE @ SET note = repeat('x', 3000)");
        shards.trial.catchUp();
        shards.onAll("UPDATE @ SET amount = 0", "UPDATE @ SET id = id + 50 WHERE id % 2 = 0");
        shards.sync(ALL);

        shards.on(2, "UPDATE @ SET id = 100001 WHERE id = 200001");
        assertCollision(shards, "key (id=100001)", 1, 2);
    }

    @Test
    void aFilledColumnKeepsApartTheShardsOfTwoEnginesInATableThatExists() {
        Trial trial = trial(
                Direction.MYSQL_TO_POSTGRES,
                "CREATE TABLE t (id int PRIMARY KEY, name varchar(9))",
                "INSERT INTO t VALUES (1, 'my')");
        Database second = closing(new Database(Host.POSTGRES));
        second.execute("CREATE TABLE t (id int PRIMARY KEY, name varchar(9))", "INSERT INTO t VALUES (1, 'pg')");
        trial.target.execute(
                "CREATE TABLE t (origin text, id int, name text, PRIMARY KEY (origin, id))",
                "INSERT INTO t VALUES ('main', 1, 'old')");
        trial.set("mode", "full")
                .set("copy.existing", "truncate")
                .set("sources[1].id", "second")
                .set("sources[1].url", second.url())
                .set("sources[1].password", second.server.password())
                .set("tables.include[1]", "public.t")
                .columnRule("t", "origin", "fill", "source")
                .set("columns[0].table", "*.t");

        trial.catchUp();

        assertThat(trial.target.rows("SELECT * FROM t")).containsExactlyInAnyOrder("main|1|my", "second|1|pg");
        trial.verifyEqual();
    }

    @Test
    void aCutoverSwitchesAllShardsAndTheCounterPassesTheHighest() {
        Sharded shards = closing(new Sharded(Direction.POSTGRES_TO_POSTGRES, 30));
        shards.onAll("ALTER TABLE @ ALTER id ADD GENERATED BY DEFAULT AS IDENTITY");
        shards.on(3, "ALTER TABLE @ ALTER id RESTART WITH 900000");
        shards.trial.catchUp();
        shards.onAll("UPDATE @ SET amount = 3");

        CutoverProgress done = Trial.ENGINE
                .cutover(shards.trial.task(), Credentials.STANDARD, Cutover.Options.DEFAULT)
                .execute();

        assertThat(done.state()).as("%s", done.allProblems()).isEqualTo(CutoverProgress.State.DONE);
        shards.assertUnion(ALL);
        assertThat(shards.trial.target.value("INSERT INTO t (code, amount) VALUES ('new', 0) RETURNING id"))
                .isEqualTo("900000");
    }

    @Test
    void aTableThatWasAloneIsJoinedByOneThatIsLikeIt() {
        Sharded shards = closing(new Sharded(Direction.POSTGRES_TO_POSTGRES, 30));
        IntStream.of(2, 3, 4).forEach(shard -> shards.on(shard, "DROP TABLE @"));
        shards.second.execute("CREATE TABLE tail (id int PRIMARY KEY)");
        shards.sync(ALL);

        shards.create(3, 5);
        shards.on(3, "ALTER TABLE @ ADD odd int");
        assertThat(shards.trial.stop().toString()).contains("t_1", "t_3", "only one has the column odd");
        shards.on(3, "ALTER TABLE @ DROP odd");
        shards.sync(ALL);
        shards.on(1, "TRUNCATE @");
        shards.sync(ALL);
    }

    @Test
    void rowsFromBeforeAnIncrementalTaskAreFollowedButNeverEmptiedOrOverwrittenByAnInsert() {
        Sharded shards = closing(new Sharded(Direction.POSTGRES_TO_POSTGRES, 30));
        Trial trial = shards.trial;
        trial.catchUp();
        trial.reset();
        trial.set("mode", "incremental").catchUp();
        shards.onAll("UPDATE @ SET amount = 0 WHERE id % 2 = 0", "DELETE FROM @ WHERE id % 5 = 0");
        shards.sync(ALL);

        shards.on(1, "INSERT INTO @ VALUES (300001, 'twin', 0, NULL)");
        assertThat(trial.stop().toString()).contains("key (id=300001)", "the task did not bring");
        trial.target.execute("DELETE FROM t WHERE id = 300001");
        trial.catchUp();
        shards.on(1, "TRUNCATE @");
        assertThat(trial.stop().toString()).contains("holds rows that the task did not bring");
    }

    @Test
    void shardsThatCannotBeMergedAreRefusedByName() {
        Sharded shards = closing(new Sharded(Direction.MYSQL_TO_POSTGRES, 1));
        shards.on(4, "ALTER TABLE @ MODIFY amount bigint NOT NULL");
        assertThat(shards.trial.refusal().toString())
                .contains("t_1 of source main", "t_4 of source second", "column amount");

        shards.on(4, "ALTER TABLE @ MODIFY amount int NOT NULL");
        shards.trial.source.execute(
                "CREATE TABLE child (id int PRIMARY KEY, FOREIGN KEY (id) REFERENCES t_1 (id) ON DELETE CASCADE)");
        assertThat(shards.trial.refusal().toString()).contains("child", "a merged table has no foreign keys");

        shards.trial.source.execute("DROP TABLE child");
        shards.onAll("ALTER TABLE @ DROP PRIMARY KEY, DROP KEY code");
        assertThat(shards.trial.refusal().toString()).contains("without a key");
    }
}
