package org.crossdock.engine.stream;

import java.util.Optional;
import org.crossdock.spi.source.ChangeSink;
import org.crossdock.spi.source.Position;

/** Stands between a feed and the writers, and decides where a stretch of the stream ends. */
public interface Gate {
    /** What the feed is read into. It passes on to the writers the changes of the lane's tables, and nothing once it is shut. */
    ChangeSink before(Intake writers);

    /** Once it is, the transactions that were passed on whole are committed, and the rest is dropped. */
    boolean isShut();

    /** The position that the stretch will not pass. */
    default Optional<Position> ceiling() {
        return Optional.empty();
    }
}
