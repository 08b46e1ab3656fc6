package org.crossdock.spi.target;

import java.util.List;
import java.util.Optional;
import org.crossdock.spi.data.Command;
import org.crossdock.spi.schema.ForeignKey;

/** A set of changes to one table. A key is a row of the source table's key columns. */
public sealed interface Write {
    record DeleteKeys(List<byte[]> keys) implements Write {}

    /** Inserts rows, or overwrites those with the same key. No two have the same key. */
    record Upsert(List<byte[]> rows) implements Write {}

    record Insert(List<byte[]> rows) implements Write {}

    /** Sets the values that each row holds on the one with its key. No two have the same key. */
    record Patch(List<byte[]> rows) implements Write {}

    /** In a table with no key, deletes one identical row for each row given. */
    record DeleteCopies(List<byte[]> rows) implements Write {}

    /**
     * Sets the values that a row holds on the one with the given key.
     *
     * @param cascade whether foreign keys act on it
     */
    record UpdateRow(byte[] key, byte[] row, boolean cascade) implements Write {}

    /** Deletes a row with foreign keys acting on it. */
    record DeleteCascading(byte[] key) implements Write {}

    /**
     * Fails unless every row has its parent by this key of the target table.
     *
     * @param among the values of the key's columns to look at, if not all
     */
    record RequireParents(ForeignKey key, Optional<List<byte[]>> among) implements Write {}

    record DeleteAll() implements Write {}

    /** Replays a command, after all that were given before it for any table. */
    record Replay(Command command) implements Write {}
}
