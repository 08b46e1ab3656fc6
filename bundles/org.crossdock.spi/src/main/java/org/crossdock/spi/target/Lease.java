package org.crossdock.spi.target;

import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;

/** The right to commit for a task, until another runner takes a later one. */
public record Lease(String task, long epoch) {
    /** For the writer of a rehearsal's scratch tables, which have no state. */
    public static final Lease SCRATCH = new Lease("", 0);

    /** For whoever finds that it no longer holds. */
    public CrossdockException lost() {
        return new Problem(
                        Problem.Code.LEASE_LOST,
                        "Task " + task,
                        "Another runner has taken the task over, or it was reset.",
                        "Nothing more was committed here. Use status to see where it stands.")
                .exception();
    }
}
