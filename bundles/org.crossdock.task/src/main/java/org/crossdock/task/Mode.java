package org.crossdock.task;

/** Whether a task copies, streams, or does both. */
public enum Mode {
    FULL,
    INCREMENTAL,
    ALL;

    public boolean copies() {
        return this != INCREMENTAL;
    }

    public boolean streams() {
        return this != FULL;
    }
}
