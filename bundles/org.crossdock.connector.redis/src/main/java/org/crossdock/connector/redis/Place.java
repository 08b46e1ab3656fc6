package org.crossdock.connector.redis;

import java.util.Comparator;
import java.util.Map;
import org.crossdock.spi.source.Position;

/**
 * A place in a server's stream of commands.
 *
 * @param history its replication id
 * @param database the one selected there, which a stream that is resumed does not say again
 */
record Place(String history, long offset, int database) {
    static final Comparator<Position> ORDER = Comparator.comparingLong(Place::offsetOf);

    /** The length of a replication id. */
    static final int ID = 40;

    static Place of(Position position) {
        String text = position.text();
        return new Place(
                text.substring(0, ID), offsetOf(position), Integer.parseInt(text.substring(text.lastIndexOf(':') + 1)));
    }

    /** The end of the stream, by the fields of INFO. No feed can start there, as its database is not known. */
    static Position end(Map<String, String> replication) {
        return new Position(replication.get("master_replid") + ":" + replication.get("master_repl_offset"));
    }

    static long offsetOf(Position position) {
        String text = position.text();
        int end = text.indexOf(':', ID + 1);
        return Long.parseLong(text, ID + 1, end < 0 ? text.length() : end, 10);
    }

    Position position() {
        return new Position(history + ":" + offset + ":" + database);
    }
}
