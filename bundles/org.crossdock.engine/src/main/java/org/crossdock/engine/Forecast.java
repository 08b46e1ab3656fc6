package org.crossdock.engine;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.crossdock.engine.progress.Amounts;
import org.crossdock.spi.Problem;
import org.crossdock.spi.assess.LogGauge;

/**
 * What a rehearsal predicts.
 *
 * @param copyTime from the start of a run until every table is loaded and indexed
 * @param indexTime the part of it after the last row is loaded
 * @param streams one for each source, if the task streams
 * @param caveats what the times leave out
 */
public record Forecast(
        Duration copyTime,
        Duration indexTime,
        long sampledRows,
        double sampledShare,
        List<Stream> streams,
        List<String> caveats) {
    /**
     * How one source's stream would fare.
     *
     * @param writeRate the changes of the task's rows each second
     * @param applyRate those that one writer of the target takes each second; 0 if there were no rows to try it on
     * @param logRate the bytes that the source logs each second
     */
    public record Stream(
            String sourceId, double writeRate, double applyRate, double logRate, LogGauge.Retention retention) {
        /** How long the stream takes to work off what piles up in that time. Empty if it does not gain on the source, or that is not known. */
        public Optional<Duration> catchUpAfter(Duration copy) {
            if (writeRate == 0) {
                return Optional.of(Duration.ZERO);
            }
            return applyRate > writeRate
                    ? Optional.of(Duration.ofMillis(Math.round(copy.toMillis() * writeRate / (applyRate - writeRate))))
                    : Optional.empty();
        }

        /** For how long the source keeps a change, at this rate. Empty for no limit. */
        public Optional<Duration> logLasts() {
            Optional<Duration> bySize = retention.bytes().isPresent() && logRate > 0
                    ? Optional.of(Duration.ofSeconds((long) (retention.bytes().getAsLong() / logRate)))
                    : Optional.empty();
            return retention
                    .age()
                    .map(age -> bySize.filter(time -> time.compareTo(age) < 0).orElse(age))
                    .or(() -> bySize);
        }

        public boolean logOutlasts(Duration copy) {
            return logLasts().filter(time -> time.compareTo(copy) <= 0).isEmpty();
        }
    }

    /** For a person, in the units of the caller's screen. */
    public List<String> sentences() {
        List<String> sentences = new ArrayList<>();
        sentences.add(String.format(
                Locale.ROOT,
                "The copy takes about %s, of which %s for indexes. The sample was %,d rows, %.1f %% of the work.",
                Amounts.duration(copyTime),
                Amounts.duration(indexTime),
                sampledRows,
                100 * sampledShare));
        for (Stream stream : streams) {
            sentences.add(String.format(
                    Locale.ROOT,
                    "Source %s changes %,.0f rows and logs %s a second. The target applies %,.0f changes a second.",
                    stream.sourceId(),
                    stream.writeRate(),
                    Amounts.bytes(stream.logRate()),
                    stream.applyRate()));
            sentences.add(stream.catchUpAfter(copyTime)
                    .map(span -> span.isZero()
                            ? "There is nothing to catch up on."
                            : "The stream catches up about " + Amounts.duration(span) + " after the copy.")
                    .orElse("The stream may never catch up."));
            sentences.add(
                    (stream.logOutlasts(copyTime) ? "The log outlasts the copy" : "The log does NOT outlast the copy")
                            + stream.logLasts()
                                    .map(span -> ": it is kept for " + Amounts.duration(span) + ".")
                                    .orElse(", while the source's disk holds another "
                                            + Amounts.bytes(stream.logRate() * copyTime.toMillis() / 1000) + "."));
        }
        sentences.addAll(caveats);
        return sentences;
    }

    /** What it shows will go wrong. */
    public List<Problem> warnings() {
        List<Problem> warnings = new ArrayList<>();
        for (Stream stream : streams) {
            String subject = "Source " + stream.sourceId();
            if (!stream.logOutlasts(copyTime)) {
                warnings.add(new Problem(
                        Problem.Code.LOG_LOST,
                        subject,
                        "It will discard its log before the copy ends, and the stream will not start.",
                        "Have it keep more log, or split the task."));
            }
            if (stream.applyRate() > 0 && stream.catchUpAfter(copyTime).isEmpty()) {
                warnings.add(new Problem(
                        Problem.Code.BUSY,
                        subject,
                        "It writes faster than one writer of the target applies, so the stream may never catch up.",
                        "Migrate at a quieter time, or give the target more power."));
            }
        }
        return warnings;
    }
}
