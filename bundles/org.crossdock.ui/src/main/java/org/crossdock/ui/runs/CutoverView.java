package org.crossdock.ui.runs;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.crossdock.engine.progress.CutoverProgress;
import org.crossdock.engine.progress.CutoverProgress.Gate;
import org.crossdock.engine.progress.CutoverProgress.State;
import org.crossdock.engine.progress.CutoverProgress.Step;
import org.crossdock.spi.Problem;

/**
 * All that the cutover's screen shows at one moment.
 *
 * @param acts whether it is more than a dry run
 * @param failures of the workbench's own part, such as reading the file
 */
record CutoverView(Optional<CutoverProgress> progress, boolean busy, boolean acts, List<Problem> failures) {
    private static final String NONE = "–";

    private boolean is(State state) {
        return progress.filter(now -> now.state() == state).isPresent();
    }

    boolean mayChoose() {
        return !(busy && acts) && !is(State.DONE);
    }

    /** Only once the user has seen the gates passed, with what the fence would stop. */
    boolean mayStart() {
        return !busy && is(State.READY);
    }

    boolean mayAbort() {
        return busy ? acts && progress.isPresent() && !is(State.FINISHING) && !is(State.DONE) : is(State.UNFINISHED);
    }

    List<Gate> gates() {
        return progress.map(CutoverProgress::gates).orElse(List.of());
    }

    List<Step> steps() {
        return progress.map(CutoverProgress::steps).orElse(List.of());
    }

    List<Problem> problems() {
        return Stream.concat(failures.stream(), progress.stream().flatMap(now -> now.allProblems().stream()))
                .toList();
    }

    /** What the gates found in full, and later what was done. */
    String notes() {
        return progress.stream()
                .flatMap(now -> now.notes().isEmpty()
                        ? now.gates().stream()
                                .filter(gate -> gate.name().equals("Source writes"))
                                .map(Gate::finding)
                        : now.notes().stream())
                .collect(joining("\n"));
    }

    String summary() {
        if (busy && !acts) {
            return "Trying the gates";
        }
        return progress.map(now -> switch (now.state()) {
                    case CHECKING -> "Trying the gates";
                    case READY -> "Ready to cut over";
                    case REFUSED -> "Not ready";
                    case RUNNING -> "Cutting over";
                    case FINISHING -> "Past the point of no return";
                    case DONE -> "Cut over";
                    case UNDONE -> "Undone";
                    case UNFINISHED -> "Not finished";
                })
                .orElse("Cutover");
    }

    /** What the step in hand waits for, which the list of steps has no room to show. */
    String activity() {
        return steps().stream()
                .filter(step -> step.status() == CutoverProgress.Status.RUNNING)
                .map(step -> step.detail().isEmpty() ? step.action().title() : step.detail())
                .findAny()
                .orElse("Moves the applications from the source to the target");
    }

    Figure downtime() {
        return new Figure(
                "Write downtime",
                progress.flatMap(CutoverProgress::downtime)
                        .map(time -> String.format(Locale.ROOT, "%.2f s", time.toMillis() / 1000.0))
                        .orElse(NONE),
                progress.flatMap(CutoverProgress::downtime).isEmpty()
                        ? "no write has been stopped"
                        : is(State.UNDONE)
                                ? "until the cutover was undone"
                                : progress.get().targetTakesWrites()
                                        ? "until the target was ready"
                                        : "since the source's writes stopped");
    }

    Figure applications() {
        String title = "Applications write to";
        if (progress.filter(CutoverProgress::targetTakesWrites).isPresent()) {
            return new Figure(title, "The target", "point them at it now");
        } else if (is(State.UNFINISHED)) {
            return new Figure(title, "Not known", "Abort undoes or completes the cutover");
        }
        return progress.flatMap(CutoverProgress::downtime).isPresent() && !is(State.UNDONE)
                ? new Figure(title, "Neither", "stop any that still write")
                : new Figure(title, "The source", "the task can go on");
    }

    Figure position() {
        List<String> positions = progress.stream()
                .flatMap(now -> now.positions().values().stream())
                .toList();
        return new Figure("Final position", positions.isEmpty() ? NONE : "Reached", String.join(", ", positions));
    }
}
