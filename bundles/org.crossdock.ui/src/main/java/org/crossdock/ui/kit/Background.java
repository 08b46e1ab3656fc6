package org.crossdock.ui.kit;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.crossdock.spi.Problem;
import org.eclipse.core.runtime.jobs.ISchedulingRule;
import org.eclipse.core.runtime.jobs.Job;
import org.eclipse.swt.widgets.Display;
import org.eclipse.swt.widgets.Widget;
import org.eclipse.ui.PlatformUI;
import org.jspecify.annotations.Nullable;

/** Does a widget's slow work in Eclipse jobs. Of several requests, only the last one is answered. */
public final class Background {
    private final Widget owner;
    private final AtomicInteger latest = new AtomicInteger();
    private @Nullable ISchedulingRule turn;

    public Background(Widget owner) {
        this.owner = owner;
    }

    /** For work that loads a server and is asked for at each edit: a request waits for the one before it to end. */
    public static Background oneAtATime(Widget owner) {
        Background background = new Background(owner);
        background.turn = new Turn();
        return background;
    }

    /**
     * Answers on the UI thread, unless the widget is gone by then.
     *
     * @param name what the Progress view shows; empty for work too brief to show
     */
    public <T> void fetch(String name, Callable<T> work, Consumer<T> done, Consumer<List<Problem>> failed) {
        int request = latest.incrementAndGet();
        Job job = Job.create(name, monitor -> {
            if (request == latest.get()) {
                Runnable answer = attempt(work, done, failed);
                onUi(owner, () -> {
                    if (request == latest.get()) {
                        answer.run();
                    }
                });
            }
        });
        job.setSystem(name.isEmpty());
        job.setRule(turn);
        job.setPriority(Job.INTERACTIVE);
        job.schedule();
    }

    /** Drops the answer that is awaited. */
    public void forget() {
        latest.incrementAndGet();
    }

    /** Does work for the window as a whole, and shows a failure in a dialog. */
    public static <T> void run(String name, Callable<T> work, Consumer<T> done) {
        new Background(Parts.window().getShell()).fetch(name, work, done, problems -> Dialogs.report(name, problems));
    }

    public static void onUi(Widget owner, Runnable work) {
        Display display = PlatformUI.getWorkbench().getDisplay();
        if (!display.isDisposed()) {
            display.asyncExec(() -> {
                if (!owner.isDisposed()) {
                    work.run();
                }
            });
        }
    }

    private static <T> Runnable attempt(Callable<T> work, Consumer<T> done, Consumer<List<Problem>> failed) {
        try {
            T result = work.call();
            return () -> done.accept(result);
        } catch (Exception failure) {
            List<Problem> problems = Failures.problems(failure);
            return () -> failed.accept(problems);
        }
    }

    private static final class Turn implements ISchedulingRule {
        @Override
        public boolean contains(ISchedulingRule other) {
            return other == this;
        }

        @Override
        public boolean isConflicting(ISchedulingRule other) {
            return other == this;
        }
    }
}
