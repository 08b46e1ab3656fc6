package org.crossdock.connector.redis;

import java.util.List;

/**
 * What a command of a writer's transaction is about.
 *
 * @param keys those that it writes
 * @param mendable whether the task can go on if it fails, as its keys will be sent again
 * @param derived whether they are written from other keys
 */
record Sent(int database, List<byte[]> keys, boolean mendable, boolean derived) {
    /** One that must not fail. */
    static Sent vital(int database, List<byte[]> keys) {
        return new Sent(database, keys, false, false);
    }

    /** With where its keys are once two databases have been swapped. */
    Sent swapping(int one, int other) {
        return database == one || database == other ? new Sent(one + other - database, keys, mendable, derived) : this;
    }
}
