package org.crossdock.connector.redis;

import java.util.List;
import java.util.UUID;
import org.crossdock.spi.data.Bytes;

/**
 * A writer's record of the keys of a transaction whose answers it has not read. Redis commits a transaction even if some of its
 * commands fail, so the keys of a record that is left behind are in doubt.
 */
final class Unanswered {
    /** Takes how the fields of the records begin, and the name of the sets of doubts. */
    private static final String DOUBT = """
            for _, field in ipairs(redis.call('HKEYS', KEYS[1])) do
              if field:sub(1, #ARGV[1]) == ARGV[1] then
                local keys, at = redis.call('HGET', KEYS[1], field), 1
                while at <= #keys do
                  local database, length, start = struct.unpack('>I4I4', keys, at)
                  at = start + length
                  redis.call('SELECT', database)
                  redis.call('SADD', ARGV[2], keys:sub(start, at - 1))
                end
                redis.call('SELECT', 0)
                redis.call('HDEL', KEYS[1], field)
              end
            end""";

    private final Meta meta;
    private final String field;

    Unanswered(Meta meta) {
        this.meta = meta;
        field = meta.unansweredFields() + UUID.randomUUID();
    }

    /** Turns what any writer of the task has left behind into doubts. Like the other commands, it is for database 0. */
    static List<?> doubtingAll(Meta meta) {
        return doubting(meta, meta.unansweredFields());
    }

    private static List<?> doubting(Meta meta, String prefix) {
        return List.of("EVAL", DOUBT, 1, Meta.HASH, prefix, meta.doubts());
    }

    List<?> doubting() {
        return doubting(meta, field);
    }

    List<?> recording(List<Sent> commands) {
        Bytes keys = new Bytes();
        for (Sent command : commands) {
            command.keys()
                    .forEach(key ->
                            keys.putInt(command.database()).putInt(key.length).put(key));
        }
        return List.of("HSET", Meta.HASH, field, keys.toArray());
    }

    List<?> forgetting() {
        return List.of("HDEL", Meta.HASH, field);
    }
}
