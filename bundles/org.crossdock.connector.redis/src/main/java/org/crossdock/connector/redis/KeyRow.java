package org.crossdock.connector.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.moilioncircle.redis.replicator.Constants;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.crossdock.spi.data.Bytes;
import org.crossdock.spi.data.Cursor;
import org.crossdock.spi.data.Rows;

/**
 * A key as a row. Equal values give equal rows, however each server has encoded and ordered them.
 *
 * @param expiry in milliseconds since 1970; 0 for none
 * @param value a string as it is, and any other as a {@link Recipe}
 */
record KeyRow(byte[] key, String type, long expiry, byte[] value) {
    private static final String STRING = "string";
    private static final String FIELD_EXPIRY = "HPEXPIREAT";
    private static final int SHOWN_BYTES = 200;

    /** Reads the value of the key in hand. */
    static KeyRow read(Rdb rdb) throws IOException {
        if (rdb.type == Constants.RDB_TYPE_MODULE_2 || rdb.type == Value.ARRAY) {
            Bytes payload = new Bytes();
            Payload.take(rdb, new Value(rdb, false), payload);
            Recipe whole = new Recipe().line("RESTORE * 0").word(payload.toArray());
            return new KeyRow(rdb.key, rdb.type == Value.ARRAY ? "array" : "module", rdb.expiry, whole.text.toArray());
        }
        Value value = new Value(rdb, true);
        String type = value.walk();
        Recipe recipe = value.recipe;
        switch (type) {
            case "list" -> recipe.line("RPUSH *").words(value.items);
            case "set" -> sorted(value.items, 1, recipe.line("SADD *")::words);
            case "zset" -> {
                recipe.line("ZADD *");
                sorted(
                        value.items,
                        2,
                        member -> recipe.plain(score(member.get(1))).word(member.get(0)));
            }
            case "hash" -> hash(value);
            default -> {}
        }
        return new KeyRow(rdb.key, type, rdb.expiry, type.equals(STRING) ? value.items.get(0) : recipe.text.toArray());
    }

    private static void hash(Value value) {
        Recipe recipe = value.recipe.line("HSET *");
        sorted(value.items, value.hasFieldExpiries() ? 3 : 2, field -> recipe.words(field.subList(0, 2)));
        if (value.hasFieldExpiries()) {
            sorted(value.items, 3, field -> {
                String expiry = Resp.text(field.get(2));
                if (!expiry.equals("0")) {
                    recipe.line(FIELD_EXPIRY + " * " + expiry + " FIELDS 1").word(field.get(0));
                }
            });
        }
    }

    /** Gives groups of so many items, in the order of their first. */
    private static void sorted(List<byte[]> items, int width, Consumer<List<byte[]>> action) {
        IntStream.range(0, items.size() / width)
                .mapToObj(group -> items.subList(group * width, (group + 1) * width))
                .sorted((one, other) -> Arrays.compareUnsigned(one.get(0), other.get(0)))
                .forEach(action);
    }

    /** A listpack keeps no sign on a zero. */
    private static String score(byte[] text) {
        return Double.toString(Double.parseDouble(Resp.text(text).replace("inf", "Infinity")) + 0.0);
    }

    static KeyRow of(byte[] row) {
        Cursor next = new Cursor(row);
        return new KeyRow(
                bytes(next.next()), next.next().asText(), next.next().isNull() ? 0 : next.asLong(), bytes(next.next()));
    }

    /** The first value of a row. */
    static byte[] keyOf(byte[] row) {
        return bytes(new Cursor(row).next());
    }

    /** A row of the key alone. */
    static byte[] naming(byte[] key) {
        return new Bytes(Integer.BYTES + key.length).putInt(key.length).put(key).array();
    }

    static byte[] withoutValues(byte[] key) {
        return new Bytes()
                .put(naming(key))
                .putInt(Rows.ABSENT)
                .putInt(Rows.ABSENT)
                .putInt(Rows.ABSENT)
                .toArray();
    }

    private static byte[] bytes(Cursor value) {
        return Arrays.copyOfRange(value.array(), value.start(), value.end());
    }

    void putInto(Bytes rows) {
        Rows.putBytes(rows, key, 0, key.length);
        Rows.putText(rows, type);
        if (expiry == 0) {
            rows.putInt(Rows.NULL);
        } else {
            Rows.putLong(rows, expiry);
        }
        Rows.putBytes(rows, value, 0, value.length);
    }

    /** Those that put it in place of any key of its name. */
    List<List<?>> commands() {
        List<List<?>> commands = new ArrayList<>();
        commands.add(List.of(Words.UNLINK, key));
        commands.addAll(type.equals(STRING) ? List.of(List.of("SET", key, value)) : Recipe.commands(key, value));
        if (expiry != 0) {
            commands.add(List.of("PEXPIREAT", key, expiry));
        }
        return commands;
    }

    /** When the key or the first of its fields expires. */
    OptionalLong firstExpiry() {
        Stream<List<byte[]>> fields =
                type.equals("hash") ? Recipe.commands(key, value).stream().skip(1) : Stream.empty();
        return LongStream.concat(
                        LongStream.of(expiry).filter(time -> time != 0),
                        fields.mapToLong(command -> Long.parseLong(Resp.text(command.get(2)))))
                .min();
    }

    /** For a person: the start of it, with what is not text as a question mark. */
    static String shown(byte[] bytes) {
        return new String(bytes, 0, Math.min(bytes.length, SHOWN_BYTES), UTF_8).replaceAll("[\\p{Cc}\\x{FFFD}]", "?")
                + (bytes.length > SHOWN_BYTES ? "..." : "");
    }
}
