package org.crossdock.spi.source;

import java.util.Optional;

/** Where in a source's log a stream with no copy before it begins. The texts are as the user wrote them. */
public sealed interface Start {
    /** A place in a binary log, as FILE:OFFSET. */
    record Offset(String place) implements Start {}

    /** The transactions that the target has already. */
    record Gtids(String set) implements Start {}

    /** A time in an oplog, after which the stream begins. */
    record Timestamp(String time) implements Start {}

    /** The resume token of a change stream. */
    record Token(String token) implements Start {}

    /**
     * A replication slot and a publication that exist.
     *
     * @param lsn empty for where the slot stands
     * @param optional whether the stream begins now if there is no such slot
     */
    record Slot(String slot, String publication, Optional<String> lsn, boolean optional) implements Start {}
}
