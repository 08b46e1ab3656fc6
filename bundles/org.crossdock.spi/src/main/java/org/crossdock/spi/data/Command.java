package org.crossdock.spi.data;

import java.util.List;

/** A step of a log that tells what was done, and not what became of the rows. Only a target of its own engine can read it. */
public interface Command {
    enum Effect {
        /** It only prepares the next. */
        NONE,
        WRITES,
        DELETES,
        /** It may change or remove any row of its table. */
        REPLACES_ALL
    }

    Effect effect();

    /** Those that it may change, with all values but their keys left out. */
    List<byte[]> rows();

    /** About how much memory it takes. */
    int bytes();
}
