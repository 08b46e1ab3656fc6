package org.crossdock.engine;

import org.crossdock.engine.progress.Progress;

/** One run of a task. One thread executes it, and any thread may watch and steer it. */
public interface Run {
    enum Until {
        STOPPED,
        /** Until the target holds all that the source had committed when streaming began or resumed. */
        CAUGHT_UP
    }

    /** Runs or resumes the task to its end. Call it once. It does not throw: the outcome tells what went wrong. */
    Outcome execute();

    /** Cheap, and never blocks on a server. Rates are worked out between calls. */
    Progress progress();

    /** Asks the run to end, and returns at once. What was committed stays, and the next run goes on from there. */
    void stop();

    void setPaused(boolean paused);

    /** Limits the rows moved each second; 0 lifts the limit. */
    void setThrottle(long rowsPerSecond);
}
