package org.crossdock.engine.progress;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.crossdock.spi.Problem;

/**
 * A task's progress at one moment.
 *
 * @param running whether a runner holds the task
 * @param streams one for each source whose log is followed
 * @param notes what the user should know, such as objects that are not carried over; a run only appends to it
 * @param retrying the problem that the run is waiting out
 */
public record Progress(
        String task,
        Phase phase,
        boolean running,
        boolean paused,
        Duration elapsed,
        List<TableProgress> tables,
        List<StreamProgress> streams,
        Rates rates,
        List<String> notes,
        Optional<Problem> retrying) {
    public long rowsCopied() {
        return tables.stream().mapToLong(TableProgress::rows).sum();
    }

    /** From 0 to 1, by the estimated size of each table. */
    public double copiedFraction() {
        double total =
                tables.stream().mapToDouble(table -> table.estimatedBytes() + 1).sum();
        return total == 0
                ? 0
                : tables.stream()
                                .mapToDouble(table -> (table.estimatedBytes() + 1) * table.copiedFraction())
                                .sum()
                        / total;
    }

    public ChangeCounts changes() {
        return tables.stream().map(TableProgress::changes).reduce(ChangeCounts.NONE, ChangeCounts::plus);
    }

    /** The greatest lag of any source that has one. */
    public Optional<Duration> lag() {
        return streams.stream().flatMap(stream -> stream.lag().stream()).max(Comparator.naturalOrder());
    }
}
