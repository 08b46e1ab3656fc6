package org.crossdock.servers.load;

import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.crossdock.servers.RedisClient;
import org.crossdock.servers.RedisServer;

/** Writes at random until it is closed, mostly with commands that must not run twice. */
public final class RandomWrites implements AutoCloseable {
    /** It writes to the databases from 0 up to this, not included. */
    public static final int DATABASES = 3;

    private static final int KEYS = 40;
    private static final Duration PAUSE = Duration.ofMillis(2);

    /** A letter and # stand for one of the keys of a type, and % for a number. */
    private static final List<String> COMMANDS = List.of(
            "INCR n#",
            "INCRBYFLOAT f# 0.1",
            "APPEND s# %",
            "SET s# % XX",
            "MSET s# % n# %",
            "DEL s# l#",
            "RENAME s# s#",
            "LPUSH l# % %",
            "RPOP l#",
            "LMOVE l# l# LEFT RIGHT",
            "LSET l# 0 %",
            "SADD m# % % %",
            "SPOP m#",
            "SMOVE m# m# %",
            "SUNIONSTORE m# m# m#",
            "ZINCRBY z# 1.5 %",
            "ZPOPMIN z#",
            "ZUNIONSTORE u# 2 z# z#",
            "HINCRBY h# % 1",
            "HPEXPIRE h# 900000 FIELDS 1 %",
            "XADD x# MAXLEN ~ 50 * field %",
            "XGROUP CREATE x# readers 0",
            "XREADGROUP GROUP readers c% COUNT 2 STREAMS x# >",
            "XAUTOCLAIM x# readers c% 0 0 COUNT 1",
            "PFADD p# %",
            "EXPIRE n# 900",
            "PERSIST n#",
            "MOVE l# 1",
            "COPY h# h# DB 2 REPLACE",
            "SELECT 0",
            "SELECT 1",
            "SELECT 2",
            "PUBLISH news %",
            "EVAL redis.call('INCR',KEYS[1])redis.call('RPUSH',KEYS[2],'lua') 2 n# l#",
            "MULTI;INCR n#;LPUSH l# %;HINCRBY h# % 1;EXEC",
            // Sessions that live only by being renewed, and that a stopped task's target therefore loses.
            "MULTI;HINCRBY session# % 1;PEXPIRE session# 1500;EXEC");

    private final Writing writing;

    public RandomWrites(RedisServer server, long seed) {
        writing = new Writing(open -> write(server, new Random(seed), open));
    }

    private void write(RedisServer server, Random random, BooleanSupplier open) {
        Pattern blank = Pattern.compile("[#%]");
        try (RedisClient client = server.connect(0)) {
            while (open.getAsBoolean()) {
                // Some are refused, such as the renaming of a key that is not there.
                client.pipeline(random.ints(10, 0, COMMANDS.size())
                        .mapToObj(COMMANDS::get)
                        .map(text -> blank.matcher(text)
                                .replaceAll(any -> "" + random.nextInt(text.contains("session") ? 4 : KEYS)))
                        .flatMap(text -> Stream.of(text.split(";")))
                        .map(command -> List.of(command.split(" ")))
                        .toList());
                LockSupport.parkNanos(PAUSE.toNanos());
            }
            for (int database = 0; database < DATABASES; database++) {
                client.call("SELECT", database);
                client.pipeline(client.list("KEYS", "session*").stream()
                        .map(key -> List.of("EXPIRE", key, 900))
                        .toList());
            }
        }
    }

    @Override
    public void close() {
        writing.close();
    }
}
