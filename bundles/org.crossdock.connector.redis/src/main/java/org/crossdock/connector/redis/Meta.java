package org.crossdock.connector.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.UUID;
import org.crossdock.spi.target.Lease;
import org.crossdock.spi.target.StateStore;

/** Where a task keeps its state in the target. */
record Meta(String task) {
    /** In database 0, for all tasks. */
    static final String HASH = Keyspace.META;

    /** All that database 0 must keep when it is emptied or swapped. */
    static final List<String> KEYS = List.of(HASH, ExpiringNames.BITMAP);

    String field(String entry) {
        return task + "\n" + entry;
    }

    /** How the fields begin that are the connector's own, and no entries. */
    String ownFields() {
        return task + "\t";
    }

    /** It is there if the task has copied its keys, and so has seen all their expiries. */
    String copiedField() {
        return ownFields() + "copied";
    }

    String unansweredFields() {
        return ownFields() + "unanswered ";
    }

    /** The field that holds the format's version and the runner's epoch. */
    String leaseField() {
        return task;
    }

    static String stamp(Lease lease) {
        return StateStore.VERSION + " " + lease.epoch();
    }

    /** A key that is touched whenever the lease changes, and that a writer therefore watches. */
    String alarm() {
        return Keyspace.META + ":alarm:" + task;
    }

    /** No ordinary user may end a frozen runner's connection, so its lock is broken by giving the lock a new generation here. */
    String generationField() {
        return ownFields() + "lock";
    }

    /** A channel, on which the runner alone listens. */
    String lock(String generation) {
        return Keyspace.META + ":lock:" + task + "\n" + generation;
    }

    /** How the channels begin whose names end in the time of a renewal. It holds nothing that is special in a pattern. */
    String renewals(String generation) {
        return Keyspace.META + ":alive:"
                + UUID.nameUUIDFromBytes(lock(generation).getBytes(UTF_8)) + ":";
    }

    /** Another, for those who wait for the lock. */
    String queue() {
        return Keyspace.META + ":queue:" + task;
    }

    /** In each database, the set of its keys that are in doubt. */
    String doubts() {
        return Keyspace.META + ":doubts:" + task;
    }
}
