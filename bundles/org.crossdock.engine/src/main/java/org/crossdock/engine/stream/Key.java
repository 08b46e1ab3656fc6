package org.crossdock.engine.stream;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.function.Predicate;
import org.crossdock.engine.state.Slice;
import org.jspecify.annotations.Nullable;

/** Bytes as the key of a map. Their order is about that of the first value in the target. */
public final class Key implements Comparable<Key> {
    private final byte[] bytes;

    /** The start of the first value, which settles most comparisons with no look at the array. */
    private final long lead;

    private final int hash;

    public Key(byte[] bytes) {
        this.bytes = bytes;
        long start = 0;
        for (int at = Integer.BYTES; at < Integer.BYTES + Long.BYTES; at++) {
            start = start << Byte.SIZE | (at < bytes.length ? bytes[at] & 0xff : 0);
        }
        lead = start;
        // FNV-1a: the usual hash of an array maps runs of integers onto few values.
        int mixed = 0x811c9dc5;
        for (byte next : bytes) {
            mixed = (mixed ^ next) * 0x01000193;
        }
        hash = mixed;
    }

    public byte[] bytes() {
        return bytes;
    }

    /** Whether a key lies in the slice. */
    static Predicate<Key> within(Slice slice) {
        Key from = new Key(HexFormat.of().parseHex(slice.from()));
        Key to = new Key(HexFormat.of().parseHex(slice.to()));
        return key -> key.compareTo(from) >= 0 && (slice.to().isEmpty() || key.compareTo(to) < 0);
    }

    String asBound() {
        return HexFormat.of().formatHex(bytes);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Key key && Arrays.equals(bytes, key.bytes);
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public int compareTo(Key other) {
        return lead == other.lead ? Arrays.compareUnsigned(bytes, other.bytes) : Long.compareUnsigned(lead, other.lead);
    }
}
