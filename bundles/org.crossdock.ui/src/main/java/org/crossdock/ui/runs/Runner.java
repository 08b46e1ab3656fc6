package org.crossdock.ui.runs;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.crossdock.engine.Order;
import org.crossdock.engine.Outcome;
import org.crossdock.engine.Run;
import org.crossdock.engine.progress.Custody;
import org.crossdock.engine.progress.Glances;
import org.crossdock.engine.progress.Progress;
import org.crossdock.spi.Problem;
import org.crossdock.task.Task;
import org.crossdock.task.file.TaskFile;
import org.crossdock.ui.kit.Failures;
import org.crossdock.ui.kit.Icon;
import org.eclipse.core.runtime.IProgressMonitor;
import org.eclipse.core.runtime.jobs.Job;
import org.jspecify.annotations.Nullable;

/**
 * One task in this workbench. It runs the task as an Eclipse job, again and again, follows its runs elsewhere, and keeps what there
 * is to show of either. No method blocks but where it says so.
 */
public final class Runner {
    private static final long SAMPLE_MILLIS = 1000;
    private static final int WORK = 100;

    private final Path file;
    private final Runs.Context context;
    private final Job job;
    private final Sentry sentry;
    private final List<Consumer<Task>> beforeRestart = new ArrayList<>();
    private volatile RunState state;
    private Optional<RunRecord> lastOwn;
    private Optional<Chronicle> followed = Optional.empty();
    /** A throttle for a task whose target has no place for it yet. */
    private Optional<Order.Throttle> wish = Optional.empty();

    private @Nullable Run run;
    private volatile Run.Until until = Run.Until.STOPPED;
    private Status afterStop = Status.STOPPED;

    Runner(Path file, Runs.Context context) {
        this.file = file;
        this.context = context;
        lastOwn = context.history().last(file);
        state = RunState.after(lastOwn);
        job = Job.create(TaskHolder.nameOf(file) + ", copied", this::work);
        sentry = new Sentry(this, context);
    }

    public Path file() {
        return file;
    }

    public RunState state() {
        return state;
    }

    /** Runs the task in this workbench, unless it is known to be held. */
    synchronized void start(Run.Until end) {
        if (!state.status().isActive()) {
            until = end;
            afterStop = Status.STOPPED;
            publish(state.here(Status.STARTING, List.of()));
            job.schedule();
        }
    }

    /** Of this workbench's own run. */
    public void stop() {
        stop(Status.STOPPED);
    }

    /** Stops, to be resumed when the workbench next starts. */
    void interrupt() {
        stop(Status.INTERRUPTED);
    }

    /** Declines to resume an interrupted task. */
    synchronized void leaveStopped() {
        lastOwn = lastOwn.map(last -> last.with(Status.STOPPED));
        lastOwn.ifPresent(context.history()::save);
        if (state.status() == Status.INTERRUPTED) {
            publish(state.here(Status.STOPPED, List.of()));
        }
    }

    /** Gives the order to the task's runner, whichever that is or will be. */
    synchronized void order(Order order, Consumer<List<Problem>> failed) {
        if (run != null) {
            run.order(order);
            publish(state.with(run.progress()));
        } else if (order instanceof Order.Throttle throttle && (state.isLocal() || !state.hasBegun())) {
            wish = Optional.of(throttle);
            publish(state.anew());
        } else if (!state.isLocal()) {
            wish = wish.filter(any -> !(order instanceof Order.Throttle));
            sentry.send(order, failed);
        }
    }

    /** Empty for the task's own. */
    synchronized OptionalLong throttle() {
        return wish.filter(any -> !state.isElsewhere())
                .map(Order.Throttle::rowsPerSecond)
                .orElse(state.custody().throttle());
    }

    Steering steering() {
        return new Steering(this, context);
    }

    Sentry sentry() {
        return sentry;
    }

    /** For a task that leaves the list. */
    public void dismiss() {
        sentry.dismiss();
    }

    /** Stops the task if it runs, takes the step, and resumes with the file as it is by then. */
    synchronized void restartAfter(Consumer<Task> step) {
        if (state.status() != Status.STOPPING && !state.isElsewhere()) {
            beforeRestart.add(step);
            if (run != null) {
                run.stop();
            }
            start(Run.Until.STOPPED);
        }
    }

    /** Takes what the target tells. */
    synchronized void seen(Progress stored, List<Problem> warnings) {
        if (state.isLocal()) {
            return;
        }
        Instant now = Instant.now();
        Custody custody = stored.custody();
        RunState next = state.seen(stored, lastOwn, now);
        followed.filter(chronicle ->
                        !next.isElsewhere() || !chronicle.record().run().equals(custody.run()))
                .ifPresent(chronicle -> {
                    if (chronicle.record().run().equals(custody.run())) {
                        chronicle.sample(next, stored, warnings);
                    }
                    custody.ending()
                            .filter(ending ->
                                    ending.run().equals(chronicle.record().run()))
                            .ifPresentOrElse(
                                    ending -> chronicle.end(next.after(ending), now.minus(ending.ago())),
                                    chronicle::abandon);
                    followed = Optional.empty();
                });
        if (followed.isEmpty() && next.canBeOrdered()) {
            followed = Optional.of(new Chronicle(context, RunRecord.elsewhere(file, stored, now)));
        }
        followed.ifPresent(chronicle -> chronicle.sample(next, stored, warnings));
        publish(next);
    }

    /** The target was not read: for these problems, or else for want of its password. */
    synchronized void unseen(List<Problem> problems) {
        if (!state.isLocal()) {
            RunState next = state.unseen(problems);
            followed.ifPresent(
                    chronicle -> context.history().update(chronicle.record().with(next.status())));
            publish(next);
        }
    }

    synchronized void forgetSeen() {
        followed.ifPresent(Chronicle::abandon);
        followed = Optional.empty();
        if (!state.isLocal()) {
            publish(RunState.after(lastOwn));
        }
    }

    /** It blocks. */
    RunState reset(Task task) {
        context.passwords().using(task, credentials -> {
            context.engine().reset(task, credentials);
            return true;
        });
        context.journal().add(file, Icon.INFO, "Reset");
        synchronized (this) {
            lastOwn = Optional.empty();
            forgetSeen();
            return state;
        }
    }

    /** Blocks until the job has ended, the time is up or the monitor is cancelled. */
    void await(Duration patience, IProgressMonitor monitor) throws InterruptedException {
        job.join(patience.toMillis(), monitor);
    }

    private synchronized void stop(Status ending) {
        if (state.isLocal()) {
            afterStop = ending;
            beforeRestart.clear();
            publish(state.here(Status.STOPPING, List.of()));
            if (run != null) {
                run.stop();
            }
        }
    }

    private void work(IProgressMonitor monitor) {
        monitor.beginTask("", WORK);
        Sampler sampler = new Sampler(monitor, new Chronicle(context, RunRecord.begin(file, Instant.now())));
        Outcome outcome;
        try {
            do {
                Task task = TaskFile.read(file);
                outcome = execute(task, sampler);
                context.passwords().doubt(task.servers().toList(), outcome.problems());
            } while (outcome.problems().isEmpty() && wantsRestart());
        } catch (RuntimeException failure) {
            outcome = new Outcome.Refused(Failures.problems(failure));
        }
        end(outcome, sampler.chronicle);
    }

    private Outcome execute(Task task, Sampler sampler) {
        takeSteps().forEach(step -> step.accept(task));
        Run prepared = context.engine().prepare(task, context.passwords(), until);
        synchronized (this) {
            if (state.status() == Status.STOPPING || wantsRestart()) {
                return new Outcome.Stopped();
            }
            run = prepared;
            // Whoever presses Resume means it, also for a task that was left paused.
            prepared.order(Order.RESUME);
            wish.ifPresent(prepared::order);
            publish(state.here(Status.RUNNING, List.of()));
        }
        Outcome outcome = Glances.during(prepared::execute, SAMPLE_MILLIS, () -> sampler.sample(prepared));
        sampler.sample(prepared);
        return outcome;
    }

    private synchronized boolean wantsRestart() {
        return !beforeRestart.isEmpty();
    }

    private synchronized List<Consumer<Task>> takeSteps() {
        List<Consumer<Task>> steps = List.copyOf(beforeRestart);
        beforeRestart.clear();
        return steps;
    }

    private void end(Outcome outcome, Chronicle chronicle) {
        RunState last;
        synchronized (this) {
            run = null;
            beforeRestart.clear();
            last = state.here(statusOf(outcome), outcome.problems());
        }
        chronicle.end(last, Instant.now());
        synchronized (this) {
            lastOwn = Optional.of(chronicle.record());
            publish(last);
        }
        sentry.resume();
    }

    private Status statusOf(Outcome outcome) {
        if (outcome instanceof Outcome.Finished) {
            return Status.FINISHED;
        } else if (outcome instanceof Outcome.Refused) {
            return Status.REFUSED;
        }
        return outcome instanceof Outcome.Failed ? Status.FAILED : afterStop;
    }

    private void publish(RunState next) {
        state = next;
        context.changed().fire();
    }

    /** Carries one job's progress to the state, the chronicle and Eclipse's Progress view. */
    private final class Sampler {
        private final IProgressMonitor monitor;
        private final Chronicle chronicle;
        private int worked;

        Sampler(IProgressMonitor monitor, Chronicle chronicle) {
            this.monitor = monitor;
            this.chronicle = chronicle;
        }

        void sample(Run own) {
            Progress progress;
            RunState next;
            synchronized (Runner.this) {
                progress = own.progress();
                next = state.sampled(progress, Instant.now());
                state = next;
                wish = next.hasBegun() ? Optional.empty() : wish;
            }
            chronicle.sample(next, progress, own.warnings());
            context.changed().fire();
            int due = (int) (progress.copiedFraction() * WORK);
            monitor.worked(Math.max(due - worked, 0));
            worked = Math.max(due, worked);
            monitor.subTask(next.summary());
            if (monitor.isCanceled() && state.status() != Status.STOPPING) {
                stop();
            }
        }
    }
}
