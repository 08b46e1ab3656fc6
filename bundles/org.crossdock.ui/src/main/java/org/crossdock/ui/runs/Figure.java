package org.crossdock.ui.runs;

import static java.util.stream.Collectors.joining;

import java.util.Optional;
import java.util.function.Function;
import org.crossdock.engine.progress.Amounts;
import org.crossdock.engine.progress.ChangeCounts;
import org.crossdock.engine.progress.Phase;
import org.crossdock.engine.progress.Progress;
import org.crossdock.engine.progress.StreamProgress;
import org.crossdock.engine.progress.TableProgress;
import org.crossdock.engine.progress.Unit;
import org.crossdock.ui.kit.Units;

/** A headline number of the monitor, with what it is and a line more about it. */
record Figure(String title, String value, String detail) {
    private static final String NONE = "–";

    static Figure copied(RunState state, Unit unit) {
        return of(
                unit.title() + " copied",
                state.progress().filter(progress -> !progress.tables().isEmpty()),
                progress -> Amounts.exact(progress.rowsCopied()),
                progress -> {
                    long done = progress.tables().stream()
                            .filter(table -> table.copiedFraction() == 1)
                            .count();
                    return Amounts.exact(done) + " of "
                            + Amounts.count(progress.tables().size(), "table");
                });
    }

    static Figure time(RunState state) {

        if (state.phase() == Phase.COPY) {
            return of(
                    "Time left",
                    measured(state),
                    progress -> progress.rates().timeLeft().map(Units::clock).orElse(NONE),
                    progress -> Units.clock(progress.elapsed()) + " elapsed");
        }
        return of(
                "Elapsed",
                state.progress().filter(progress -> !progress.elapsed().isZero()),
                progress -> Units.clock(progress.elapsed()),
                progress -> "in this run");
    }

    /** In place of the changes, for a task that does not stream. The size of rows on disk says little of the bytes that they send. */
    static Figure data(RunState state, Unit unit) {
        return of(
                "Data copied",
                state.progress().filter(progress -> !progress.tables().isEmpty()),
                progress -> Amounts.bytes(progress.tables().stream()
                        .mapToLong(TableProgress::bytes)
                        .sum()),
                progress -> unit == Unit.ROW
                        ? ""
                        : "of "
                                + Amounts.bytes(progress.tables().stream()
                                        .mapToLong(TableProgress::estimatedBytes)
                                        .sum()));
    }

    static Figure changes(RunState state) {
        return of(
                "Changes applied",
                state.progress(),
                progress -> Amounts.exact(progress.changes().total()),
                progress -> {
                    ChangeCounts counts = progress.changes();
                    return Amounts.rough(counts.inserts()) + " inserts · " + Amounts.rough(counts.updates())
                            + " updates · " + Amounts.rough(counts.deletes()) + " deletes · "
                            + Amounts.rough(counts.ddl()) + " DDL";
                });
    }

    static Figure bottleneck(RunState state) {
        if (state.status() == Status.PAUSED) {
            return new Figure("Bottleneck", "Paused", "until you resume");
        }
        if (state.standsForShards()) {
            return new Figure("Bottleneck", "Shards", "one lacks a change");
        }
        return of(
                "Bottleneck",
                measured(state),
                progress -> Units.word(progress.rates().bottleneck()),
                progress -> switch (progress.rates().bottleneck()) {
                    case NONE -> "nothing is held up";
                    case SOURCE -> "reading takes longest";
                    case CROSSDOCK -> "converting takes longest";
                    case TARGET -> "writing takes longest";
                    case THROTTLE -> "held to your limit";
                });
    }

    static Figure throughput(RunState state) {
        return of(
                "Throughput",
                measured(state),
                progress -> Amounts.rough(progress.rates().rowsPerSecond()) + " "
                        + progress.unit().noun() + "s/s",
                progress -> Amounts.bytes(progress.rates().bytesPerSecond()) + "/s");
    }

    static Figure lag(RunState state) {
        return of(
                "Lag",
                state.progress(),
                progress -> live(state).flatMap(Progress::lag).map(Units::lag).orElse(NONE),
                progress -> progress.streams().stream()
                        .filter(stream -> !stream.position().isEmpty())
                        .map(stream -> (progress.streams().size() > 1 ? stream.sourceId() + " " : "") + retained(stream)
                                + "at " + stream.position())
                        .collect(joining(", ")));
    }

    private static String retained(StreamProgress stream) {
        return stream.retainedBytes().stream()
                .mapToObj(bytes -> Amounts.bytes(bytes) + " of log retained · ")
                .findAny()
                .orElse("");
    }

    private static Optional<Progress> measured(RunState state) {
        return state.progress().filter(progress -> state.isMeasured());
    }

    private static Optional<Progress> live(RunState state) {
        return state.progress().filter(progress -> state.isLive());
    }

    private static Figure of(
            String title,
            Optional<Progress> progress,
            Function<Progress, String> value,
            Function<Progress, String> detail) {
        return new Figure(
                title, progress.map(value).orElse(NONE), progress.map(detail).orElse(""));
    }

    @Override
    public String toString() {
        return title + ": " + value + (detail.isEmpty() ? "" : " (" + detail + ")");
    }
}
