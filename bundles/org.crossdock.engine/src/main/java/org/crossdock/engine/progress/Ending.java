package org.crossdock.engine.progress;

import java.time.Duration;
import java.util.List;
import org.crossdock.spi.Problem;

/**
 * How a run ended.
 *
 * @param ago by the target's clock
 */
public record Ending(String run, Who runner, Kind kind, Duration ago, List<Problem> problems) {

    public enum Kind {
        FINISHED,
        STOPPED,
        FAILED,
        /** It did not say: it was killed, or cannot reach the target. */
        VANISHED
    }

    String sentence(String subject) {
        String verb = switch (kind) {
            case FINISHED -> "finished";
            case STOPPED -> "was stopped";
            case FAILED -> "failed";
            case VANISHED -> "was last heard";
        };
        return subject + ", by " + runner.withProcess() + ", " + verb + " " + Amounts.duration(ago) + " ago.";
    }
}
