package org.crossdock.ui.runs;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.crossdock.engine.Cutover;
import org.crossdock.engine.progress.CutoverProgress;
import org.crossdock.engine.progress.CutoverProgress.State;
import org.crossdock.engine.progress.Glances;
import org.crossdock.spi.Problem;
import org.crossdock.task.Task;
import org.crossdock.task.file.ReverseFile;
import org.crossdock.task.file.TaskFile;
import org.crossdock.ui.kit.Failures;
import org.crossdock.ui.kit.Icon;
import org.crossdock.ui.kit.Listeners;
import org.eclipse.core.runtime.IProgressMonitor;
import org.eclipse.core.runtime.jobs.Job;

/** One task's cutover in this workbench, which goes on when its screen is closed. No method blocks. */
final class Switching {
    private static final long SAMPLE_MILLIS = 100;

    private final Path file;
    private final Runs.Context context;
    private final Listeners changed = new Listeners();
    private volatile Cutover.Options chosen = Cutover.Options.DEFAULT;
    private volatile Optional<Cutover> atWork = Optional.empty();
    private volatile CutoverView view = new CutoverView(Optional.empty(), false, false, List.of());

    Switching(Path file, Runs.Context context) {
        this.file = file;
        this.context = context;
    }

    Listeners changed() {
        return changed;
    }

    CutoverView view() {
        return view;
    }

    /** Whether a source may be fenced on its account. */
    boolean isActing() {
        return view.busy() && view.acts();
    }

    /** Those of the last dry run, with which a screen that is opened again begins. */
    Cutover.Options options() {
        return chosen;
    }

    void dryRun(Cutover.Options options) {
        chosen = options;
        start(options, Cutover::dryRun, false, reverse -> {});
    }

    /** @param withReverse takes the saved file of the reverse task, off the UI thread */
    void execute(Cutover.Options options, Consumer<Path> withReverse) {
        start(options, Cutover::execute, true, withReverse);
    }

    /** This workbench's own, or else one that is at work elsewhere or was cut short. */
    void abort(Consumer<Path> withReverse) {
        if (isActing()) {
            atWork.ifPresent(Cutover::abort);
        } else {
            start(Cutover.Options.DEFAULT, Cutover::abortOther, true, withReverse);
        }
    }

    private synchronized void start(
            Cutover.Options options,
            Function<Cutover, CutoverProgress> work,
            boolean acts,
            Consumer<Path> withReverse) {
        if (!view.busy()) {
            publish(new CutoverView(view.progress().filter(earlier -> !acts), true, acts, List.of()));
            Job.create((acts ? "Cutting over " : "Trying the gates of ") + TaskHolder.nameOf(file), monitor -> {
                        List<Problem> problems = List.of();
                        try {
                            CutoverProgress end = watch(TaskFile.read(file), options, work, monitor);
                            if (acts) {
                                log(end);
                                end.reverse()
                                        .ifPresent(reverse ->
                                                withReverse.accept(ReverseFile.save(TaskFile.write(reverse), file)));
                            }
                        } catch (RuntimeException failure) {
                            problems = Failures.problems(failure);
                        }
                        atWork = Optional.empty();
                        publish(new CutoverView(view.progress(), false, acts, problems));
                    })
                    .schedule();
        }
    }

    private CutoverProgress watch(
            Task task, Cutover.Options options, Function<Cutover, CutoverProgress> work, IProgressMonitor monitor) {
        Cutover cutover = context.engine().cutover(task, context.passwords(), options);
        atWork = Optional.of(cutover);
        CutoverProgress end = Glances.during(() -> work.apply(cutover), SAMPLE_MILLIS, () -> {
            if (view.acts()) {
                show(cutover);
            }
            if (monitor.isCanceled()) {
                cutover.abort();
            }
        });
        show(cutover);
        context.passwords().doubt(task.servers().toList(), end.allProblems());
        return end;
    }

    private void show(Cutover cutover) {
        publish(new CutoverView(Optional.of(cutover.progress()), true, view.acts(), List.of()));
    }

    private void log(CutoverProgress end) {
        end.notes().forEach(note -> context.journal().add(file, Icon.INFO, note));
        end.allProblems().forEach(problem -> context.journal().add(file, Icon.ERROR, problem.toString()));
        context.journal().add(file, end.state() == State.DONE ? Icon.OK : Icon.WARNING, "Cutover: " + view.summary());
        context.changed().fire();
    }

    private void publish(CutoverView next) {
        view = next;
        changed.fire();
    }
}
