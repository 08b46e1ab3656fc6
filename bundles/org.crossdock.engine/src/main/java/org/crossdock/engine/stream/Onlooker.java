package org.crossdock.engine.stream;

import org.crossdock.engine.lane.Lane;
import org.crossdock.spi.target.RowWriter;

/** Sees what a stream reads and writes, stretch by stretch. */
public interface Onlooker {
    Onlooker NONE = new Onlooker() {};

    /** A stretch begins. Returns what is to stand in its gate's place. */
    default Gate around(Lane stretch, Gate gate) {
        return gate;
    }

    /** The same for each of the stretch's writers. Any thread may call it. */
    default RowWriter around(RowWriter writer) {
        return writer;
    }

    /** The stretch has ended. Until the next begins, anything may be done to the target's tables. */
    default void rest() {}
}
