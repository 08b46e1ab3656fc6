package org.crossdock.spi.target;

import java.util.List;
import org.crossdock.spi.schema.ForeignKey;

/** A set of changes to one table. A key is a row of the source table's key columns. */
public sealed interface Write {
    record DeleteKeys(List<byte[]> keys) implements Write {}

    /** Inserts rows, or overwrites those with the same key. No two have the same key. */
    record Upsert(List<byte[]> rows) implements Write {}

    record Insert(List<byte[]> rows) implements Write {}

    /** In a table with no key, deletes one identical row for each row given. */
    record DeleteCopies(List<byte[]> rows) implements Write {}

    /**
     * Sets the values that a row holds on the one with the given key.
     *
     * @param cascade whether foreign keys act on it
     */
    record UpdateRow(byte[] key, byte[] row, boolean cascade) implements Write {}

    /** Deletes rows with foreign keys acting on it. */
    record DeleteCascading(List<byte[]> keys) implements Write {}

    /** Fails unless every row has its parent by this key of the target table. */
    record RequireParents(ForeignKey key) implements Write {}

    record DeleteAll() implements Write {}
}
