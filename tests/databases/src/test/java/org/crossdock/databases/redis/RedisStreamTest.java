package org.crossdock.databases.redis;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.crossdock.databases.rig.Await;
import org.crossdock.databases.rig.OnServers;
import org.crossdock.databases.rig.Running;
import org.crossdock.servers.RedisServer;
import org.crossdock.servers.compare.RedisContents;
import org.crossdock.spi.Problem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RedisStreamTest extends OnServers {
    private RedisTrial trial() {
        return closing(new RedisTrial());
    }

    @ParameterizedTest
    @CsvSource({"7.4, 7.4, no", "7.4, 8, yes", "8, 8, yes"})
    void everyTypeIsCopiedAndStreamed(String from, String to, String diskless) {
        RedisTrial trial = closing(new RedisTrial(from, to));
        IntConsumer fill = database -> {
            EveryType.fill(trial.source, database);
            if (from.equals("8")) {
                EveryType.fillNewest(trial.source, database);
            }
        };
        trial.source.run(0, "CONFIG SET repl-diskless-sync " + diskless + " maxmemory-policy allkeys-lfu");
        fill.accept(0);
        trial.sync();
        fill.accept(2);
        trial.sync();
        trial.verifyEqual();
        assertThat(trial.source.info("sync_partial_ok")).isEqualTo("1");
    }

    @Test
    void aVectorSetIsCopiedAndStreamed() {
        RedisTrial trial = closing(new RedisTrial("8", "8"));
        trial.source.run(0, "VADD vectors VALUES 2 1 0 east");
        trial.catchUp();
        trial.source.run(0, "VADD vectors VALUES 2 0 1 north");
        trial.catchUp();
        assertThat(trial.target.run(0, "VSIM vectors VALUES 2 0.1 1")).isEqualTo(List.of("north", "east"));
    }

    @Test
    void databasesAreMappedAndCommandsAcrossThemFollow() {
        RedisTrial trial = trial().with("routes: [{from: '0.*', to: '5.*'}, {from: '1.*', to: '0.*'}]");
        trial.source.run(
                0, "MSET a 1 b 2 c 3", "SELECT 1", "SET d 4", "SELECT 2", "SET e 5", "SELECT 3", "MSET in 6 stays 7");
        trial.target.run(1, "SET foreign 1");
        trial.catchUp();
        for (List<String> commands : List.of(
                List.of("MOVE a 1", "COPY b b2 DB 2", "COPY b b3", "MOVE c 3", "SELECT 3", "MOVE in 0", "FLUSHDB"),
                List.of("SWAPDB 0 1", "SET after 1"),
                List.of("SELECT 1", "FLUSHDB", "SET later 1"),
                List.of("FLUSHALL", "SET last 1"))) {
            trial.source.run(0, commands.toArray(String[]::new));
            trial.catchUp();
            Map.of(0, 5, 1, 0, 2, 2).forEach((from, to) -> trial.requireEqual(from, to, key -> true));
        }
        assertThat(RedisContents.of(trial.target, 1)).containsOnlyKeys("foreign");
        assertThat(RedisContents.of(trial.target, 3)).isEmpty();
        trial.source.run(0, "SWAPDB 0 3");
        assertThat(trial.stop().cause()).contains("SWAPDB");
    }

    @Test
    void keysAreFilteredAlsoWithinOneCommand() {
        RedisTrial trial = trial().with("keys: {include: ['user:*', 'k[a-c]?'], exclude: ['*:tmp']}");
        Predicate<String> taken = key -> key.matches("user:.*|k[a-c].") && !key.endsWith(":tmp");
        trial.source.run(
                0, "MSET user:1 a user:1:tmp b other c kb1 d kd1 e kb f", "SADD hidden x y", "RPUSH user:queue 3 1 2");
        trial.catchUp();
        assertThat(RedisContents.of(trial.target, 0)).containsOnlyKeys("user:1", "kb1", "user:queue");
        trial.source.run(
                0,
                "MSET user:2 a another b user:3 c",
                "DEL another user:3",
                "RENAME user:1:tmp user:4",
                "APPEND user:4 more",
                "COPY user:4 user:5",
                "RENAME user:1 gone",
                "SUNIONSTORE user:set hidden",
                "LMOVE user:queue outside LEFT LEFT",
                "SORT user:queue STORE user:sorted");
        trial.catchUp();
        trial.requireEqual(0, 0, taken);
        trial.verifyEqual();
        assertThat(trial.set("keys.exclude[0]", "x").stop().code()).isEqualTo(Problem.Code.STATE_MISMATCH);
    }

    @Test
    void ignoredCommandsAreLeftOut() {
        RedisTrial trial = trial().with("keys: {ignore-commands: [flushall, DEL]}");
        trial.source.run(0, "MSET a 1 b 2");
        trial.catchUp();
        trial.source.run(0, "DEL a", "FLUSHALL", "SET c 3");
        trial.catchUp();
        assertThat(RedisContents.of(trial.target, 0)).containsOnlyKeys("a", "b", "c");
    }

    @ParameterizedTest
    @ValueSource(strings = {"7.4", "8"})
    void whatExpiresInTheTargetWhileTheSourceRenewsItComesBack(String version) {
        RedisTrial trial = closing(new RedisTrial(version, version));
        Running running = trial.stream();
        trial.source.run(
                0, "HSET session a 1 b 2", "HSET fields a 1 b 2", "RPUSH list x y", "MSET kept 1 set 1 gone 1");
        trial.source.run(
                0,
                Stream.concat(
                                Stream.of("session", "list", "kept", "set", "gone")
                                        .map(key -> "PEXPIRE " + key + " 3000"),
                                Stream.of("HPEXPIRE fields 3000 FIELDS 1 a", "SET marker 1 PX 3000"))
                        .toArray(String[]::new));
        Await.until("the expiries", () -> trial.target.run(0, "GET marker") != null);
        running.stop();
        trial.source.run(
                0,
                "HSET session c 3",
                "EXPIRE session 900",
                "HPERSIST fields FIELDS 1 a",
                "LSET list 1 z",
                "LMOVE list other LEFT LEFT",
                "PERSIST kept",
                "SET set 2 XX",
                "INCR gone");
        Await.until("them to pass", () -> trial.target.run(0, "GET marker") == null);
        assertThat(RedisContents.of(trial.target, 0)).containsOnlyKeys("fields");
        trial.source.run(0, "EXISTS list gone marker");
        trial.sync();
        assertThat(RedisContents.of(trial.target, 0)).containsOnlyKeys("session", "fields", "other", "kept", "set");
    }

    @Test
    void keysAndFieldsThatExpireBeforeTheyAreLoadedDoNoHarm() {
        RedisTrial trial = trial().set("mode", "full");
        trial.source.run(
                0, "DEBUG SET-ACTIVE-EXPIRE 0", "SET a 1 PX 1", "HSET h f 1", "HPEXPIRE h 1 FIELDS 1 f", "SET b 2");
        trial.catchUp();
        Await.until(
                "the expiries", () -> RedisContents.of(trial.target, 0).keySet().equals(Set.of("b")));
        trial.verifyEqual();
    }

    @Test
    void aLostBacklogStopsTheTaskAndANewCopyLeavesNoDeletedKey() {
        RedisTrial trial = trial();
        trial.source.run(0, "CONFIG SET repl-backlog-size 16kb", "MSET 1 a 2 b 3 c");
        trial.catchUp();
        trial.source.run(0, "DEL 2");
        IntStream.range(0, 20).forEach(i -> trial.source.run(1, "SET filler " + "x".repeat(50_000)));
        assertThat(trial.stop().code()).isEqualTo(Problem.Code.LOG_LOST);
        assertThat(trial.source.info("sync_full")).isEqualTo("1");
        trial.reset();
        assertThat(trial.target.run(0, "KEYS crossdock*")).isEqualTo(List.of());
        assertThat(trial.refusal().code()).isEqualTo(Problem.Code.TARGET_NOT_EMPTY);
        trial.set("copy.existing", "truncate").sync();
    }

    @Test
    void aPausedStreamOutlastsTheBacklogAndLostConnectionsAreResumed() {
        RedisTrial trial = trial();
        trial.source.run(0, "CONFIG SET repl-backlog-size 16kb");
        Running running = trial.stream();
        running.run.setPaused(true);
        IntStream.range(0, 20).forEach(i -> trial.source.run(1, "APPEND filler " + "x".repeat(50_000)));
        running.run.setPaused(false);
        running.until("the commands", progress -> progress.changes().total() == 20);
        trial.source.run(0, "CLIENT KILL TYPE replica", "INCR n");
        running.until("the next", progress -> progress.changes().total() == 21);
        trial.target.run(0, "CLIENT KILL TYPE normal");
        trial.source.run(0, "INCR n");
        running.until("the last", progress -> progress.changes().total() == 22);
        assertThat(trial.differences()).isEmpty();
        assertThat(trial.source.info("sync_full")).isEqualTo("1");
    }

    @Test
    void theStreamGoesOnAfterAFailoverButNotOnAServerThatLostItsHistory() {
        RedisTrial trial = trial();
        trial.catchUp();
        trial.source.run(1, "INCR n");
        trial.catchUp();
        RedisServer heir = closing(RedisServer.start(
                "7.4", "masterauth " + trial.source.password(), "replicaof 127.0.0.1 " + trial.source.port()));
        Await.until("the replica", () -> heir.info("master_link_status").equals("up"));
        trial.catchUp();
        trial.source.run(1, "INCR n");
        Await.until("the write", () -> "2".equals(heir.run(1, "GET n")));
        trial.set("sources[0].url", heir.url()).set("sources[0].password", heir.password());
        assertThat(trial.refusal().cause()).contains("replica");
        heir.run(1, "REPLICAOF NO ONE", "INCR n");
        trial.catchUp();
        assertThat(trial.target.run(1, "GET n")).isEqualTo("3");
        heir.run(0, "DEBUG CHANGE-REPL-ID");
        assertThat(trial.stop().code()).isEqualTo(Problem.Code.LOG_LOST);
    }

    @Test
    void upsertKeepsOtherKeysAndNeverEmptiesTheirDatabase() {
        RedisTrial trial = trial().set("copy.existing", "upsert");
        trial.source.run(0, "SET a new", "RPUSH b x");
        trial.target.run(0, "RPUSH a old", "SET b old", "SET own 1");
        trial.catchUp();
        assertThat(RedisContents.of(trial.target, 0))
                .containsKey("own")
                .containsAllEntriesOf(RedisContents.of(trial.source, 0));
        trial.source.run(0, "FLUSHDB");
        assertThat(trial.stop().cause()).contains("did not bring");
        assertThat(RedisContents.of(trial.target, 0)).containsOnlyKeys("a", "b", "own");
    }

    @Test
    void oneDatabaseCanFollowAnotherOfTheSameServer() {
        RedisTrial trial = trial().with(
                        "routes: [{from: '0.*', to: '10.*'}, {from: '1.*', to: '11.*'}, {from: '2.*', to: '12.*'}]");
        trial.set("target.url", trial.source.url()).set("target.password", trial.source.password());
        for (int round = 0; round < 2; round++) {
            trial.source.run(0, "INCR n", "EXPIRE n 900");
            trial.catchUp();
            assertThat(RedisContents.of(trial.source, 10)).hasSize(1).isEqualTo(RedisContents.of(trial.source, 0));
        }
    }

    @Test
    void modeIncrementalCopiesNothing() {
        RedisTrial trial = trial().set("mode", "incremental");
        trial.source.run(0, "MSET old 1 n 5");
        trial.target.run(0, "SET n 5");
        trial.catchUp();
        trial.source.run(0, "INCR n");
        trial.catchUp();
        trial.requireEqual(0, 0, "n"::equals);
    }

    @Test
    void whatAnOlderTargetCannotHoldStopsTheTask() {
        RedisTrial trial = closing(new RedisTrial("8", "7.4"));
        trial.source.run(0, "SET a 1", "ARSET sparse 0 x");
        assertThat(trial.stop().subject()).endsWith("key sparse");
        trial.source.run(0, "DEL sparse");
        trial.sync();
        trial.source.run(0, "MULTI", "INCR a", "ARSET sparse 0 x", "EXEC");
        assertThat(trial.stop().cause()).containsIgnoringCase("unknown command 'ARSET'");
        assertThat(trial.target.run(0, "GET a")).isEqualTo("1");
    }
}
