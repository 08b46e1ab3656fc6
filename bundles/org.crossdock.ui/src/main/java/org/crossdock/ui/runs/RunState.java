package org.crossdock.ui.runs;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.crossdock.engine.OpenChange;
import org.crossdock.engine.progress.Phase;
import org.crossdock.engine.progress.Progress;
import org.crossdock.engine.progress.ShardWait;
import org.crossdock.spi.Problem;
import org.crossdock.ui.kit.Tone;
import org.crossdock.ui.kit.Units;

/** All that the screens show of a task at one moment. */
public record RunState(Status status, Optional<Progress> progress, List<Sample> samples, List<Problem> problems) {
    static final int MOST_SAMPLES = 300;

    /** A point of the charts. What is not known, such as the lag while nothing streams, is NaN. */
    public record Sample(Instant at, double rowsPerSecond, double lagMillis) {}

    static RunState of(Status status, List<Problem> problems) {
        return new RunState(status, Optional.empty(), List.of(), problems);
    }

    RunState with(Status next, List<Problem> nextProblems) {
        return new RunState(next, progress, samples, nextProblems);
    }

    RunState with(Progress next) {
        return new RunState(status, Optional.of(next), samples, problems);
    }

    RunState sampled(Progress next, Instant now) {
        Sample sample = new Sample(
                now,
                status.isActive() ? next.rates().rowsPerSecond() : Double.NaN,
                next.lag().map(lag -> (double) lag.toMillis()).orElse(Double.NaN));
        List<Sample> kept = Stream.concat(
                        samples.stream().skip(samples.size() < MOST_SAMPLES ? 0 : 1), Stream.of(sample))
                .toList();
        return new RunState(status, Optional.of(next), kept, problems);
    }

    Phase phase() {
        return progress.map(Progress::phase).orElse(Phase.NEW);
    }

    /** Whether rates and lag are of this moment. */
    boolean isLive() {
        return status.isActive() || status == Status.ELSEWHERE;
    }

    /** Whether a start goes on from earlier work. */
    public boolean resumes() {
        return phase().compareTo(Phase.CHECK) > 0
                || progress.isEmpty()
                        && (status == Status.STOPPED || status == Status.INTERRUPTED || status == Status.FAILED);
    }

    List<ShardWait> awaited() {
        return progress.map(Progress::awaited).orElse(List.of());
    }

    boolean standsForShards() {
        return isLive()
                && status != Status.PAUSED
                && awaited().stream().anyMatch(wait -> wait.standing().isPresent());
    }

    /** What keeps selected tables out of the stream. */
    List<Problem> unfollowed() {
        return progress.map(Progress::unfollowed).orElse(List.of());
    }

    List<Problem> mismatches() {
        return progress.map(Progress::mismatches).orElse(List.of());
    }

    /** Without the changes of schema that the stored progress no longer stands at: anyone may have decided on them. */
    List<Problem> unsettledProblems() {
        return problems.stream()
                .filter(problem -> problem.code() != Problem.Code.SCHEMA_CHANGE
                        || unfollowed().contains(problem))
                .toList();
    }

    boolean awaitsDecision() {
        return !status.isActive()
                && shownProblems().stream().anyMatch(problem -> problem.code() == Problem.Code.SCHEMA_CHANGE);
    }

    /** What ended the run, here or elsewhere, or else what it is waiting out. Tables that are not followed are shown apart. */
    List<Problem> shownProblems() {
        return status.isActive()
                ? retrying()
                : Stream.concat(
                                problems.stream()
                                        .filter(problem -> !unfollowed().contains(problem)),
                                progress.stream()
                                        .flatMap(stored -> stored.openChanges().stream())
                                        .map(RunState::problemOf))
                        .toList();
    }

    private static Problem problemOf(OpenChange change) {
        return new Problem(
                Problem.Code.SCHEMA_CHANGE,
                "Source " + change.sourceId(),
                "Its schema changed (" + change.cause() + "). " + change.reason(),
                "Apply, skip or replace the change.");
    }

    private List<Problem> retrying() {
        return progress.flatMap(Progress::retrying).stream()
                .map(problem -> new Problem(
                        problem.code(),
                        "Trying again: " + problem.subject(),
                        problem.cause(),
                        problem.remedy(),
                        problem.fix()))
                .toList();
    }

    /** The latest note of the run, in one line. */
    String lastNote() {
        List<String> notes = progress.map(Progress::notes).orElse(List.of());
        return notes.isEmpty()
                ? ""
                : (notes.size() == 1 ? "" : Units.count(notes.size(), "note") + " in the Log. Last: ")
                        + notes.get(notes.size() - 1).replaceAll("\\s+", " ");
    }

    public Tone tone() {
        return awaitsDecision() || !unfollowed().isEmpty() || !mismatches().isEmpty()
                ? Tone.DANGER
                : standsForShards() ? Tone.WARNING : status.tone();
    }

    /** A few words, such as "Copying 62 %". */
    public String summary() {
        if (phase() == Phase.CUT_OVER) {
            return "Cut over";
        }
        if (awaitsDecision()) {
            return "Waits for a decision";
        }
        if (!unfollowed().isEmpty()
                && shownProblems().isEmpty()
                && (status == Status.RUNNING || status == Status.ELSEWHERE || status == Status.FAILED)) {
            return "Tables not followed";
        }
        if (standsForShards()) {
            return "Awaits shards";
        }
        if (status != Status.RUNNING || progress.isEmpty()) {
            return status.text();
        }
        Progress now = progress.get();
        if (now.retrying().isPresent()) {
            return "Trying again";
        }
        return switch (now.phase()) {
            case NEW, CHECK -> "Checking";
            case SCHEMA -> "Creating tables";
            case COPY -> "Copying " + Units.percent(now.copiedFraction());
            case INDEXES -> "Building indexes";
            case STREAM ->
                "Streaming" + (mismatches().isEmpty() ? "" : ", rows differ")
                        + now.lag().map(lag -> ", lag " + Units.lag(lag)).orElse("");
            case DONE, CUT_OVER -> "Finishing";
        };
    }
}
