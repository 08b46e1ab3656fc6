package org.crossdock.connector.redis;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.crossdock.spi.KeyFilter;
import org.crossdock.spi.Problem;

/** Tells which keys a task takes, by patterns as SCAN has them. A key is bytes, and so ? stands for one byte. */
final class KeyPatterns {
    private static final byte[] META = Resp.bytes(Keyspace.META);
    private static final BitSet STAR = new BitSet();
    private static final int BYTE_VALUES = 256;

    /** A pattern is the bytes that each of its places allows. */
    private final List<List<BitSet>> include;

    private final List<List<BitSet>> exclude;

    KeyPatterns(KeyFilter filter) {
        include = filter.include().stream().map(KeyPatterns::compile).toList();
        exclude = filter.exclude().stream().map(KeyPatterns::compile).toList();
    }

    static boolean isMeta(byte[] key) {
        return key.length >= META.length
                && Arrays.equals(key, 0, META.length, META, 0, META.length)
                && (key.length == META.length || key[META.length] == ':');
    }

    boolean takes(byte[] key) {
        return !isMeta(key) && (include.isEmpty() || anyMatches(include, key)) && !anyMatches(exclude, key);
    }

    private static List<BitSet> compile(String pattern) {
        ByteBuffer rest = ByteBuffer.wrap(Resp.bytes(pattern));
        List<BitSet> places = new ArrayList<>();
        while (rest.hasRemaining()) {
            BitSet allowed = new BitSet();
            if (skips(rest, '*')) {
                allowed = STAR;
            } else if (skips(rest, '?')) {
                allowed.set(0, BYTE_VALUES);
            } else if (skips(rest, '[')) {
                boolean negated = skips(rest, '^');
                while (!skips(rest, ']')) {
                    int from = plain(rest, pattern);
                    int to = skips(rest, '-') ? plain(rest, pattern) : from;
                    allowed.set(Math.min(from, to), Math.max(from, to) + 1);
                }
                allowed.flip(0, negated ? BYTE_VALUES : 0);
            } else {
                allowed.set(plain(rest, pattern));
            }
            places.add(allowed);
        }
        return places;
    }

    private static boolean skips(ByteBuffer rest, char wanted) {
        return rest.hasRemaining() && rest.get(rest.position()) == wanted && rest.get() == wanted;
    }

    private static int plain(ByteBuffer rest, String pattern) {
        skips(rest, '\\');
        if (!rest.hasRemaining()) {
            throw new Problem(
                            Problem.Code.BAD_TASK,
                            "Pattern " + pattern,
                            "It ends in a backslash, or has a [ that is not closed.",
                            "Put a backslash before a [, a - or a backslash that is a part of the key.")
                    .exception();
        }
        return rest.get() & 0xff;
    }

    private static boolean anyMatches(List<List<BitSet>> patterns, byte[] key) {
        for (int i = 0; i < patterns.size(); i++) {
            if (matches(patterns.get(i), key)) {
                return true;
            }
        }
        return false;
    }

    /** After a mismatch only the last star takes one byte more, so the steps are at most length times length. */
    private static boolean matches(List<BitSet> pattern, byte[] key) {
        int place = 0;
        int star = -1;
        for (int at = 0, resume = 0; at < key.length || place < pattern.size(); ) {
            if (place < pattern.size() && pattern.get(place) == STAR) {
                star = ++place;
                resume = at;
            } else if (place < pattern.size()
                    && at < key.length
                    && pattern.get(place).get(key[at] & 0xff)) {
                place++;
                at++;
            } else if (star >= 0 && resume < key.length) {
                place = star;
                at = ++resume;
            } else {
                return false;
            }
        }
        return true;
    }
}
