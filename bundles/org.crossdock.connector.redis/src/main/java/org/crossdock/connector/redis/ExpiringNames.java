package org.crossdock.connector.redis;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * The names of the keys that have had an expiry in a target, as a bitmap there of their hashes. It may hold a name wrongly, but
 * never lacks one. All databases and tasks share it, so it stays true when keys move between databases.
 *
 * <p>A writer reads it once. Only that writer then changes the keys that it asks about.
 */
final class ExpiringNames {
    /** In database 0. */
    static final String BITMAP = Keyspace.META + ":expiring";

    private static final int BITS = 1 << 25;
    private static final List<byte[]> SET_BIT = List.of(Resp.bytes("SET"), Resp.bytes("u1"));
    private static final byte[] ONE = Resp.bytes(1);

    private final Link link;
    private final Meta meta;
    private final List<Integer> unsaved = new ArrayList<>();
    private byte @Nullable [] bitmap;

    /** What may expire. Each includes those before it, since a hash goes with its last field. */
    enum Reach {
        NOTHING,
        KEY,
        FIELDS;

        static Reach of(long expiry, int type) {
            return Value.hasFieldExpiries(type) ? FIELDS : expiry == 0 ? NOTHING : KEY;
        }

        void eachBit(byte[] key, IntConsumer action) {
            for (int i = 0; i < ordinal(); i++) {
                action.accept(firstBit(key) + i);
            }
        }
    }

    ExpiringNames(Link link, Meta meta) {
        this.link = link;
        this.meta = meta;
    }

    /** The command that stores bits. */
    static List<?> saving(List<Integer> bits) {
        List<Object> words = new ArrayList<>(List.of("BITFIELD", BITMAP));
        for (Integer bit : bits) {
            words.addAll(SET_BIT);
            words.add(bit);
            words.add(ONE);
        }
        return words;
    }

    Reach reach(byte[] key) {
        int bit = firstBit(key);
        return !isSet(bit) ? Reach.NOTHING : isSet(bit + 1) ? Reach.FIELDS : Reach.KEY;
    }

    void add(byte[] key, Reach reach) {
        reach.eachBit(key, bit -> {
            if (!isSet(bit)) {
                bitmap()[bit / Byte.SIZE] |= mask(bit);
                unsaved.add(bit);
            }
        });
    }

    /** The bits that were added since the last call. They must be committed with the commands that they are about. */
    List<Integer> takeUnsaved() {
        List<Integer> bits = List.copyOf(unsaved);
        unsaved.clear();
        return bits;
    }

    private static int firstBit(byte[] key) {
        CRC32 hash = new CRC32();
        hash.update(key);
        return (int) (hash.getValue() % (BITS - 1));
    }

    private boolean isSet(int bit) {
        return (bitmap()[bit / Byte.SIZE] & mask(bit)) != 0;
    }

    private static byte mask(int bit) {
        return (byte) (0x80 >> bit % Byte.SIZE);
    }

    private byte[] bitmap() {
        if (bitmap == null) {
            bitmap = Arrays.copyOf(link.control.callIn(0, "GET", BITMAP).bytes(), BITS / Byte.SIZE);
            // Keys that came by other means may have any expiry.
            if (link.control.callIn(0, "HEXISTS", Meta.HASH, meta.copiedField()).number() == 0) {
                Arrays.fill(bitmap, (byte) -1);
            }
        }
        return bitmap;
    }
}
