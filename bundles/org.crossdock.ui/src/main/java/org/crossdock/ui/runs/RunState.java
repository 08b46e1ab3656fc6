package org.crossdock.ui.runs;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.crossdock.engine.OpenChange;
import org.crossdock.engine.progress.Amounts;
import org.crossdock.engine.progress.Custody;
import org.crossdock.engine.progress.Ending;
import org.crossdock.engine.progress.Phase;
import org.crossdock.engine.progress.Progress;
import org.crossdock.engine.progress.ShardWait;
import org.crossdock.spi.Problem;
import org.crossdock.ui.kit.Tone;
import org.crossdock.ui.kit.Units;

/**
 * All that the screens show of a task at one moment.
 *
 * @param ours whether the status is of this workbench's run
 * @param unread why the target was not read, if it was not: no problem stands for a password that was not asked for
 */
public record RunState(
        Status status,
        boolean ours,
        Optional<Progress> progress,
        List<Sample> samples,
        List<Problem> problems,
        Optional<List<Problem>> unread) {
    static final int MOST_SAMPLES = 300;

    /** A point of the charts. What is not known, such as the lag while nothing streams, is NaN. */
    public record Sample(Instant at, double rowsPerSecond, double lagMillis) {}

    static RunState of(Status status, List<Problem> problems) {
        return new RunState(status, true, Optional.empty(), List.of(), problems, Optional.empty());
    }

    static RunState after(Optional<RunRecord> own) {
        return own.map(last -> of(last.status(), last.problems())).orElse(of(Status.IDLE, List.of()));
    }

    /** For a change that the screens read from the runner. */
    RunState anew() {
        return new RunState(status, ours, progress, samples, problems, unread);
    }

    RunState here(Status next, List<Problem> nextProblems) {
        return new RunState(next, true, progress, samples, nextProblems, Optional.empty());
    }

    private RunState elsewhere(Status next, List<Problem> nextProblems) {
        return new RunState(next, false, progress, samples, nextProblems, Optional.empty());
    }

    RunState after(Ending ending) {
        return elsewhere(Status.of(ending.kind()), ending.problems());
    }

    RunState with(Progress next) {
        boolean going = status == Status.RUNNING || status == Status.PAUSED;
        return new RunState(
                going ? next.paused() ? Status.PAUSED : Status.RUNNING : status,
                ours,
                Optional.of(next),
                samples,
                problems,
                unread);
    }

    RunState sampled(Progress next, Instant now) {
        RunState later = with(next);
        Sample sample = new Sample(
                now,
                later.isMeasured() ? next.rates().rowsPerSecond() : Double.NaN,
                next.lag().map(lag -> (double) lag.toMillis()).orElse(Double.NaN));
        List<Sample> kept = Stream.concat(
                        samples.stream().skip(samples.size() < MOST_SAMPLES ? 0 : 1), Stream.of(sample))
                .toList();
        return new RunState(later.status, ours, later.progress, kept, problems, unread);
    }

    /** With what the target tells. Of this workbench's last run the history knows better, since a refusal or a kill leaves no word there. */
    RunState seen(Progress stored, Optional<RunRecord> own, Instant now) {
        Custody custody = stored.custody();
        boolean wasOurs = own.filter(last -> last.run().equals(custody.run())).isPresent();
        Optional<Status> held = switch (custody.state()) {
            case FREE -> Optional.empty();
            case ANSWERING -> Optional.of(Status.RUNNING).filter(any -> !wasOurs);
            case SILENT -> Optional.of(wasOurs ? Status.IN_USE : Status.SILENT);
            case CUTOVER -> Optional.of(Status.CUTTING_OVER);
            case OTHER -> Optional.of(Status.IN_USE);
        };
        if (held.isPresent()) {
            return elsewhere(held.get(), wasOurs ? List.of() : custody.problems())
                    .sampled(stored, now);
        }
        RunState ended = custody.ending()
                .filter(ending ->
                        !wasOurs && own.stream().allMatch(last -> last.started().isBefore(now.minus(ending.ago()))))
                .map(this::after)
                .orElseGet(() -> after(own));
        List<Problem> left = stored.unsettled(ended.problems);
        return new RunState(
                stored.phase() == Phase.NEW && left.isEmpty() ? Status.IDLE : ended.status,
                ended.ours,
                Optional.of(stored),
                samples,
                left,
                Optional.empty());
    }

    RunState unseen(List<Problem> why) {
        return isElsewhere()
                ? new RunState(Status.UNREACHABLE, false, progress, samples, List.of(), Optional.of(why))
                : new RunState(status, ours, progress, samples, problems, Optional.of(why));
    }

    /** Whether a job of this workbench holds the task. */
    public boolean isLocal() {
        return ours && status.isActive();
    }

    boolean isElsewhere() {
        return !ours && status.isActive();
    }

    Custody custody() {
        return progress.map(Progress::custody).orElse(Custody.NONE);
    }

    /** Whether a runner is there to be paused or resumed, now or on waking. */
    boolean canBeOrdered() {
        return status == Status.RUNNING || status == Status.PAUSED || status == Status.SILENT;
    }

    private boolean isPaused() {
        return status == Status.PAUSED
                || status == Status.SILENT && progress.filter(Progress::paused).isPresent();
    }

    boolean canPause() {
        return canBeOrdered() && !isPaused();
    }

    boolean canStart() {
        return isPaused() || !status.isActive() && phase() != Phase.CUT_OVER;
    }

    boolean canStop() {
        return canBeOrdered() || status == Status.STARTING;
    }

    boolean hasBegun() {
        return phase().compareTo(Phase.CHECK) > 0;
    }

    /** Whether it would help to log in to the target, with a password that the user gives. */
    boolean needsLogin() {
        return unread.filter(why -> why.stream().allMatch(problem -> problem.code() == Problem.Code.LOGIN))
                .isPresent();
    }

    /** Who else holds the task or last ran it, or why that is not known. */
    String whereabouts() {
        if (status == Status.UNREACHABLE) {
            return "The figures are the last that were read. The run may well be going on.";
        } else if (needsLogin()) {
            return "With the target's password, the monitor shows the task's progress and any run of it elsewhere.";
        }
        return ours ? "" : String.join(" ", custody().sentences());
    }

    Phase phase() {
        return progress.map(Progress::phase).orElse(Phase.NEW);
    }

    /** Whether the lag is of this moment. */
    boolean isLive() {
        return status.isActive() && status != Status.UNREACHABLE;
    }

    /** Only a runner knows its rates. */
    boolean isMeasured() {
        return isLocal() || status == Status.RUNNING || status == Status.PAUSED;
    }

    /** Whether a start goes on from earlier work. */
    public boolean resumes() {
        return hasBegun()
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

    boolean awaitsDecision() {
        return !status.isActive()
                && shownProblems().stream().anyMatch(problem -> problem.code() == Problem.Code.SCHEMA_CHANGE);
    }

    /** What ended the run, here or elsewhere, or else what it is waiting out. Tables that are not followed are shown apart. */
    List<Problem> shownProblems() {
        List<Problem> known = status.isActive()
                ? Stream.concat(problems.stream(), retrying().stream().filter(any -> isMeasured()))
                        .toList()
                : Stream.concat(
                                problems.stream()
                                        .filter(problem -> !unfollowed().contains(problem)),
                                progress.stream()
                                        .flatMap(stored -> stored.openChanges().stream())
                                        .map(RunState::problemOf))
                        .toList();
        return known.isEmpty() ? unread.orElse(known) : known;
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
                : (notes.size() == 1 ? "" : Amounts.count(notes.size(), "note") + " in the Log. Last: ")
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
                && (status == Status.RUNNING || status == Status.FAILED)) {
            return "Tables not followed";
        }
        if (standsForShards()) {
            return "Awaits shards";
        }
        if (status == Status.PAUSED && custody().orderWaits()) {
            return "Pausing";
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
            case COPY -> "Copying " + Amounts.percent(now.copiedFraction());
            case INDEXES -> "Building indexes";
            case STREAM ->
                "Streaming" + (mismatches().isEmpty() ? "" : ", rows differ")
                        + now.lag().map(lag -> ", lag " + Units.lag(lag)).orElse("");
            case DONE, CUT_OVER -> "Finishing";
        };
    }
}
