package org.crossdock.engine.progress;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.crossdock.spi.Problem;

/**
 * In whose hands a task is.
 *
 * @param run the id of the latest run, or empty if there was none
 * @param runner of that run; empty in a run's own progress
 * @param silence since that run was last heard, by the target's clock
 * @param throttle in rows a second, with 0 for no limit; empty if no runner has said and no user has asked
 * @param orderWaits whether a runner has yet to take the last order
 * @param ending of the latest run that has ended
 */
public record Custody(
        State state,
        String run,
        Optional<Who> runner,
        Duration silence,
        Optional<Who> pausedBy,
        OptionalLong throttle,
        boolean orderWaits,
        Optional<Ending> ending) {

    public static final Custody NONE = own(State.FREE, "", OptionalLong.empty());

    public enum State {
        FREE,
        ANSWERING,
        /** The task is locked, and its runner has neither spoken lately nor ended. */
        SILENT,
        CUTOVER,
        /** Locked by a run that is still in its check, a verification or a reset. */
        OTHER
    }

    /** As a run has it of itself. */
    public static Custody own(State state, String run, OptionalLong throttle) {
        return new Custody(
                state, run, Optional.empty(), Duration.ZERO, Optional.empty(), throttle, false, Optional.empty());
    }

    /** Whether an order has someone to take it, now or on waking. */
    public boolean hasRunner() {
        return state == State.ANSWERING || state == State.SILENT;
    }

    /** Who holds the task and what is asked of it, for a person. */
    public List<String> sentences() {
        String who = runner.map(Who::withProcess).orElse("this process");
        List<String> sentences = new ArrayList<>(
                switch (state) {
                    case FREE ->
                        ending.map(last -> last.sentence("The last run")).stream()
                                .toList();
                    case ANSWERING -> List.of("Run by " + who + ".");
                    case SILENT -> List.of("Run by " + who + ", last heard " + Amounts.duration(silence) + " ago.");
                    case CUTOVER -> List.of("A cutover holds the task.");
                    case OTHER -> List.of("A run that is still checking, a verification or a reset holds the task.");
                });
        pausedBy.ifPresent(
                user -> sentences.add("Paused by " + user + (hasRunner() ? "." : ", also for the next run.")));
        if (orderWaits) {
            sentences.add("The runner has yet to take the last request.");
        }
        trouble().ifPresent(last -> sentences.add(last.sentence("The run before")));
        return sentences;
    }

    /** The end of the run before this one, unless all was well. */
    public Optional<Ending> trouble() {
        return ending.filter(last -> hasRunner() && !last.problems().isEmpty());
    }

    /** Why nothing moves. */
    public List<Problem> problems() {
        return switch (state) {
            case FREE -> ending.map(Ending::problems).orElse(List.of());
            case SILENT ->
                List.of(
                        new Problem(
                                Problem.Code.BUSY,
                                runner.orElseThrow().withProcess(),
                                "The runner does not answer, and the task is still locked. It is frozen or cut off from the target, or a new run is checking the task.",
                                "Look at that process. A pause or a throttle waits in the target for it, or for the run that takes over."));
            case ANSWERING, CUTOVER, OTHER -> List.of();
        };
    }
}
