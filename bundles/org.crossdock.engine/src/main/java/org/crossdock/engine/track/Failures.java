package org.crossdock.engine.track;

import java.util.Arrays;
import java.util.List;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;

/** Tells what a failure means for the user. */
public final class Failures {
    private Failures() {}

    public static List<Problem> problems(Throwable failure) {
        if (failure instanceof CrossdockException known) {
            return known.problems();
        }
        if (failure instanceof OutOfMemoryError) {
            return List.of(
                    new Problem(
                            Problem.Code.INTERNAL,
                            "Crossdock",
                            "It ran out of memory.",
                            "Lower copy.workers, or give Java a heap of ten times the largest row for each worker (-Xmx in CROSSDOCK_OPTS)."));
        }
        return List.of(new Problem(
                Problem.Code.INTERNAL,
                "Crossdock",
                "It met a fault of its own: " + failure + " at "
                        + Arrays.stream(failure.getStackTrace()).limit(4).toList() + ".",
                "Please report this. What was committed stays, and the task can be run again."));
    }

    public static boolean retriable(Throwable failure) {
        return problems(failure).stream().allMatch(Problem::retriable);
    }
}
