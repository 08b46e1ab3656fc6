package org.crossdock.soak;

import java.util.Random;
import java.util.concurrent.Callable;

/** A business whose applications write all the time. */
interface LiveBusiness extends Business {
    void startWrites(Random seeds);

    /** A verification or a cutover is refused while tables come and go. */
    default void settleSchema() {}

    /** Has a long stretch of log gather, while no runner reads it. */
    default void pileUp() {}

    /** Whether a runner reads such a stretch, as far as the source can tell. */
    default boolean isBacklogBeingRead() {
        return true;
    }

    /** Makes a write to the source, and returns whether it has reached the target by the time of asking. */
    Callable<Boolean> mark(int number);

    /** It may be called twice. */
    void stopWrites();
}
