package org.crossdock.engine.stream;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Bytes as the key of a map. */
record Key(byte[] bytes) implements Comparable<Key> {
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Key key && Arrays.equals(bytes, key.bytes);
    }

    /** FNV-1a: the usual hash of an array maps runs of integers onto few values. */
    @Override
    public int hashCode() {
        int hash = 0x811c9dc5;
        for (byte next : bytes) {
            hash = (hash ^ next) * 0x01000193;
        }
        return hash;
    }

    @Override
    public int compareTo(Key other) {
        return Arrays.compareUnsigned(bytes, other.bytes);
    }
}
