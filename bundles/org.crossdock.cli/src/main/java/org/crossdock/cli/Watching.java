package org.crossdock.cli;

import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.crossdock.engine.Order;
import org.crossdock.engine.Watcher;
import org.crossdock.engine.progress.Amounts;
import org.crossdock.engine.progress.Custody;
import org.crossdock.engine.progress.Phase;
import org.crossdock.engine.progress.Progress;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;

/** The commands that follow a task or give it an order, through its target alone. */
record Watching(Watcher watcher, Output output) implements AutoCloseable {
    private static final Duration INTERVAL = Duration.ofSeconds(1);
    private static final Duration GLANCE = Duration.ofMillis(100);
    /** How long a runner has to take an order. */
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    int status() {
        Progress progress = watcher.look();
        output.result(ProgressText.status(progress), json -> Results.status(json, progress));
        return Exit.DONE;
    }

    /** Until the task has ended for good, or nobody reads on. Only at the start does an outage end it. */
    int follow() {
        var screen = new Screen();
        for (boolean over = screen.show(watcher.look()); !over && output.isRead(); over = screen.lookAgain()) {
            LockSupport.parkNanos(INTERVAL.toNanos());
        }
        return Exit.DONE;
    }

    /** Ends the run that holds the task now. */
    int stop() {
        Progress now = watcher.look();
        if (!now.custody().hasRunner()) {
            throw Usage.refusal("Task " + now.task(), "It has no run to stop.", "See with status where it stands.");
        }
        String run = now.custody().run();
        return order(
                new Order.Stop(run),
                "stopped",
                custody -> custody.hasRunner() && custody.run().equals(run));
    }

    /** @param result completes "The task is" */
    int order(Order order, String result) {
        return order(order, result, Custody::orderWaits);
    }

    private int order(Order order, String result, Predicate<Custody> waits) {
        watcher.order(order);
        long began = System.nanoTime();
        Progress seen = watcher.look();
        while (waits.test(seen.custody())
                && seen.custody().state() == Custody.State.ANSWERING
                && System.nanoTime() - began < PATIENCE.toNanos()) {
            LockSupport.parkNanos(GLANCE.toNanos());
            seen = watcher.look();
        }
        Progress last = seen;
        boolean unanswered = waits.test(last.custody());
        boolean taken = !unanswered && (last.custody().hasRunner() || order instanceof Order.Stop);
        String line = "Task " + last.task() + (taken ? " is " : " will be ") + result
                + (taken
                        ? "."
                        : unanswered ? " once its runner answers. The request is stored." : " when it next runs.");
        output.problems(unanswered ? last.custody().problems() : List.of());
        output.result(
                List.of(Text.line(line)),
                json -> Results.custody(
                        json.put("task", last.task())
                                .put("outcome", taken ? "taken" : unanswered ? "unanswered" : "stored"),
                        last));
        return unanswered ? Exit.FAILED : Exit.DONE;
    }

    /** What the command {@code throttle} was given. */
    int throttle(String rows) {
        if (rows.strip().equalsIgnoreCase("default")) {
            return order(
                    new Order.Throttle(OptionalLong.empty()), "held to the limit of its file or of --throttle, if any");
        }
        long limit = Usage.rowsPerSecond(rows);
        return order(
                new Order.Throttle(OptionalLong.of(limit)),
                limit == 0 ? "free of any limit on rows" : "held to " + Amounts.count(limit, "row") + " a second");
    }

    @Override
    public void close() {
        watcher.close();
    }

    /** Shows a run as its own terminal does, and says whenever the task changes hands. */
    private final class Screen {
        private ProgressDisplay display = newDisplay();
        private String run = "";
        private List<?> told = List.of();

        private ProgressDisplay newDisplay() {
            return new ProgressDisplay(output.err(), Integer.getInteger("crossdock.columns", 0));
        }

        boolean lookAgain() {
            try {
                return show(watcher.look());
            } catch (CrossdockException failure) {
                Problem problem = failure.problems().get(0);
                if (!problem.retriable()) {
                    throw failure;
                }
                tell(
                        List.of("unreachable"),
                        List.of(Text.line("The target is out of reach, so nothing is known of the run. Trying again. "
                                + problem.cause())));
                output.result(List.of(), json -> Results.problems(json, "problems", failure.problems()));
                return false;
            }
        }

        /** Returns whether the task has ended for good. */
        boolean show(Progress progress) {
            Custody custody = progress.custody();
            boolean answering = custody.state() == Custody.State.ANSWERING;
            tell(
                    List.of(custody.run(), custody.state(), progress.openChanges(), answering || progress.paused()),
                    ProgressText.standing(progress));
            if (!custody.run().equals(run)) {
                run = custody.run();
                display = newDisplay();
                display.warn(watcher.warnings());
            }
            if (answering) {
                display.show(progress);
            }
            output.result(List.of(), json -> Results.status(json, progress));
            return custody.state() == Custody.State.FREE && progress.phase().compareTo(Phase.DONE) >= 0;
        }

        /** Says it only if the matter has changed. */
        private void tell(List<?> matter, List<String> lines) {
            if (!matter.equals(told)) {
                told = matter;
                display.interrupt(lines);
            }
        }
    }
}
