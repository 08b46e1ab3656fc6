package org.crossdock.engine.inline;

import java.util.ArrayList;
import java.util.List;
import org.crossdock.spi.target.Write;

/** The writes of one transaction of the target. Its writer fills it, and hands it over with the commit. */
final class Written {
    record Step(int table, Write write) {}

    final Stretch stretch;
    final List<Step> steps = new ArrayList<>();
    long rows;
    long keylessRows;

    /** What it has of the queue's room. */
    long bytes;

    /** Whether it has outgrown the queue, and so keeps no steps. */
    boolean overflows;

    Written(Stretch stretch) {
        this.stretch = stretch;
    }
}
