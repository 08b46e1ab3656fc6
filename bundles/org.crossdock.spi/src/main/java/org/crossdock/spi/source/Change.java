package org.crossdock.spi.source;

import org.crossdock.spi.data.Command;

/** A change to one table. Rows are as {@code Rows} describes, and may leave values out. */
public sealed interface Change {
    record Insert(byte[] row) implements Change {}

    /**
     * An update.
     *
     * @param before holds at least the key, or the whole row if the table has no key
     * @param cascades whether the source ran the actions of foreign keys without logging what they did
     */
    record Update(byte[] before, byte[] after, boolean cascades) implements Change {}

    record Delete(byte[] before, boolean cascades) implements Change {}

    record Truncate() implements Change {}

    /** Comes in a log that is replayed in order, and then no other kind does. */
    record Replay(Command command) implements Change {}
}
