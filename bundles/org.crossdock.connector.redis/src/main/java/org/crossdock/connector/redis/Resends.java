package org.crossdock.connector.redis;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keys that were read again, and wait until a feed comes to the offset at which that was. No feed moves while they are read. */
final class Resends {
    private final LiveReader reader;
    private LiveReader.@Nullable Moment waiting;

    Resends(Link link) {
        reader = new LiveReader(link);
    }

    synchronized void read(List<LiveReader.Wanted> keys) {
        if (waiting == null) {
            waiting = reader.readFirst(keys);
        }
    }

    synchronized List<LiveReader.Found> takeAt(long offset) {
        LiveReader.Moment due = waiting;
        if (due == null || due.offset() > offset) {
            return List.of();
        }
        waiting = null;
        return due.offset() == offset ? due.keys() : List.of();
    }
}
