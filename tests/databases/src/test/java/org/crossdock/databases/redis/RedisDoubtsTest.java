package org.crossdock.databases.redis;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.crossdock.databases.rig.Await;
import org.crossdock.databases.rig.OnServers;
import org.crossdock.engine.Verifier;
import org.crossdock.servers.RedisServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Commands that do not do in the target what they did on the source. */
class RedisDoubtsTest extends OnServers {
    private static final String LATER = " " + EveryType.FAR;

    private RedisTrial trial() {
        return closing(new RedisTrial());
    }

    /** As if the target's clock had come to the expiries of these keys, and the source's had not. */
    private static void expire(RedisServer target, String keys) {
        assertThat(target.run(0, "DEL " + keys)).isEqualTo((long) keys.split(" ").length);
    }

    @ParameterizedTest
    @CsvSource({"7.4, copy", "7.4, stream", "8, stream", "7.4, resend", "7.4, repair", "7.4, incremental"})
    void aKeyThatExpiredOnlyInTheTargetSpoilsNoOther(String version, String arrival) {
        RedisTrial trial = closing(new RedisTrial(version, version));
        String[] commands = {"SADD members a", "PEXPIREAT members" + LATER, "SET text a PXAT" + LATER};
        switch (arrival) {
            case "copy" -> trial.source.run(0, commands);
            case "stream" -> {
                trial.catchUp();
                trial.source.run(0, commands);
            }
            case "resend" -> {
                trial.catchUp();
                trial.source.run(3, commands);
                trial.source.run(3, "MOVE members 0", "MOVE text 0");
            }
            case "repair" -> {
                trial.with("keys: {ignore-commands: [move]}").catchUp();
                trial.source.run(3, commands);
                trial.source.run(3, "MOVE members 0", "MOVE text 0");
                trial.catchUp();
                trial.verify(Verifier.Remedy.REPAIR);
            }
            default -> {
                trial.set("mode", "incremental");
                List.of(trial.source, trial.target).forEach(server -> server.run(0, commands));
            }
        }
        trial.sync();
        expire(trial.target, "members text");
        trial.source.run(0, "SADD members b", "SUNIONSTORE all members", "APPEND text b", "BITOP NOT flipped text");
        trial.source.run(0, "DEL members text");
        trial.sync();
    }

    @Test
    void anExpiryIsKnownAfterItsKeyHasMovedAndTheFirstDatabaseWasEmptied() {
        RedisTrial trial = trial();
        trial.catchUp();
        trial.source.run(1, "SET a 5 PXAT" + LATER, "RENAME a b", "COPY b c", "MOVE c 2");
        trial.source.run(0, "FLUSHDB", "SWAPDB 0 2");
        trial.sync();
        expire(trial.target, "c");
        trial.source.run(0, "INCR c");
        trial.sync();
    }

    @Test
    void theNewestCommandsGiveExpiriesThatAreKnown() {
        RedisTrial trial = closing(new RedisTrial("8", "8"));
        trial.catchUp();
        trial.source.run(
                0,
                "MSETEX 2 a 5 b 5 EX 900",
                "INCREX c EX 900",
                "HSETEX d EX 900 FIELDS 1 f 5",
                "HSETEX e EX 900 FIELDS 2 f 5 g 5",
                "SET f 5",
                "GETEX f EX 900");
        trial.sync();
        expire(trial.target, "a b c d f");
        trial.target.run(0, "HDEL e f");
        trial.source.run(0, "INCR a", "SET b 6 KEEPTTL", "INCREX c", "HSET d g 1", "HINCRBYFLOAT e f 0.5", "INCR f");
        trial.sync();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void fieldsThatExpiredOnlyInTheTargetSpoilNeitherTheirHashNorItsCopy(boolean copied) {
        RedisTrial trial = trial();
        if (!copied) {
            trial.catchUp();
        }
        trial.source.run(0, "HSET counts f 5 g 5", "HSET lone f 5", "EXPIRE lone 900");
        trial.source.run(0, "HPEXPIREAT counts" + LATER + " FIELDS 1 f", "HPEXPIREAT lone" + LATER + " FIELDS 1 f");
        trial.sync();
        trial.target.run(0, "HDEL counts f", "HDEL lone f");
        trial.source.run(0, "HINCRBY counts f 1", "COPY counts second", "DEL counts", "HSET lone f 6");
        trial.sync();
    }

    @Test
    void aKeyThatRunsOutOnBothSidesIsNotLeftInTheTargetForGood() {
        RedisTrial trial = trial();
        trial.catchUp();
        trial.source.run(0, "DEBUG SET-ACTIVE-EXPIRE 0", "MULTI", "SET hits 1 PX 300", "INCR hits", "EXEC");
        trial.target.run(0, "SET clock 1 PX 300");
        Await.until("the expiry", () -> trial.target.run(0, "GET clock") == null);
        trial.catchUp();
        assertThat(trial.target.run(0, "GET hits")).isNull();
    }

    @Test
    void queuesAndFirstExpiriesCostTheSourceNoReading() {
        RedisTrial trial = trial();
        trial.catchUp();
        IntStream.range(0, 50)
                .forEach(job -> trial.source.run(
                        0,
                        "HSET session" + job + " a 1",
                        "EXPIRE session" + job + " 900",
                        "HINCRBY session" + job + " b 1",
                        "SET cached " + job + " EX 900",
                        "DEL cached",
                        "LPUSH waiting " + job,
                        "LMOVE waiting working RIGHT LEFT",
                        "LREM working 1 " + job));
        trial.sync();
        assertThat(trial.source.info("cmdstat_dump")).isEmpty();
    }

    @Test
    void aFailureIsMendedThoughTheRunEndedBeforeItCouldNoteIt() {
        RedisTrial trial = withAListThatIsTooShort();
        trial.source.run(0, "LSET list 1 z");
        // Only what follows the answer needs it.
        trial.target.run(0, "ACL SETUSER default -sadd");
        trial.stop();
        trial.target.run(0, "ACL SETUSER default +sadd");
        trial.sync();
    }

    @Test
    void whatFollowsAFailureInItsTransactionIsMendedToo() {
        RedisTrial trial = withAListThatIsTooShort();
        trial.source.run(0, "MULTI", "LSET list 1 z", "COPY list second DB 2", "SWAPDB 0 1", "EXEC");
        trial.sync();
    }

    private RedisTrial withAListThatIsTooShort() {
        RedisTrial trial = trial();
        trial.source.run(0, "RPUSH list x y");
        trial.catchUp();
        trial.target.run(0, "RPOP list");
        return trial;
    }

    @Test
    void aKeyInDoubtDoesNotKeepAnotherFromTakingItsName() {
        RedisTrial trial = trial();
        trial.source.run(0, "MSET a 1 b 2");
        trial.catchUp();
        trial.target.run(0, "SET c stale", "SELECT 1", "SET b stale");
        trial.source.run(0, "RENAMENX a c", "MOVE b 1");
        trial.sync();
    }
}
