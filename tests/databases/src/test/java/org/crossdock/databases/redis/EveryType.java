package org.crossdock.databases.redis;

import static java.util.stream.Collectors.joining;

import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.crossdock.servers.RedisServer;

/** A key of each type in each of its encodings. */
final class EveryType {
    static final long FAR = 4_000_000_000_000L;

    private EveryType() {}

    static void fill(RedisServer server, int database) {
        server.run(
                database,
                "SET text hello",
                "SET number -12345",
                "SET wide 9223372036854775807",
                "SET empty ",
                "SET  nameless",
                "SET \u0000\u00ff\r\n:;* \u0000\u00fe;*:\r\n",
                "SET packed" + "k".repeat(100) + " " + "ab".repeat(100_000),
                "SET expiring soon PXAT " + FAR,
                "SETBIT bits 100000 1",
                "PFADD visitors a b c",
                "GEOADD places 13.361389 38.115556 Palermo",
                "RPUSH list a 1 -5000 70000 5000000000 ; * 3:x",
                "RPUSH list:long " + words(3000, i -> "item" + i) + " " + "x".repeat(20_000),
                "RPUSH list:edge " + words(7, i -> "y".repeat(16_375 + i)),
                "SADD set:small b a ",
                "SADD set:16 -3 7",
                "SADD set:32 -70000 7",
                "SADD set:64 -5000000000 7",
                "SADD set:large " + words(600, i -> "member" + i),
                "ZADD zset:small 1.5 a -inf b inf c 0 d 1e300 e 0.1 f",
                "ZADD zset:large " + words(300, i -> i / 7.0 + " member" + i) + " inf top",
                "HSET hash:small name Ada age 36",
                "PEXPIREAT hash:small " + FAR,
                "HSET hash:large " + words(600, i -> "field" + i + " " + i),
                "HSET fields:small a 1 b 2",
                "HSET fields:large " + words(600, i -> "field" + i + " " + i),
                "XADD stream 1-1 a 1 b 2",
                "XADD stream 2-0 c 3",
                "XADD stream 3-0 a 4 b 5",
                "XADD stream 4-0 a 6 a 7",
                "XDEL stream 4-0",
                "XGROUP CREATE stream readers 0",
                "XREADGROUP GROUP readers ann COUNT 2 STREAMS stream >",
                "XGROUP CREATE stream:empty readers $ MKSTREAM");
        // Fields expire from Redis 7.4.
        if (!server.info("redis_version").matches("7\\.[02]\\..*")) {
            server.run(
                    database,
                    "HPEXPIREAT fields:small " + FAR + " FIELDS 1 b",
                    "HPEXPIREAT fields:large " + FAR + " FIELDS 1 field5",
                    "HPEXPIREAT fields:large " + (FAR + 77) + " FIELDS 1 field6");
        }
    }

    /** What Redis 8.8 has added. */
    static void fillNewest(RedisServer server, int database) {
        server.run(
                database,
                "ARSET array 0 hello 1 3.5 " + "long".repeat(20),
                "ARINSERT ring a b",
                "XNACK stream readers FAIL IDS 1 1-1",
                "XADD produced IDMP producer 1 * a 1",
                "MSETEX 2 one 1 two 2 PXAT " + FAR,
                "HSETEX fields:small FXX PXAT " + FAR + " FIELDS 1 a 9");
    }

    private static String words(int count, IntFunction<String> word) {
        return IntStream.range(0, count).mapToObj(word).collect(joining(" "));
    }
}
