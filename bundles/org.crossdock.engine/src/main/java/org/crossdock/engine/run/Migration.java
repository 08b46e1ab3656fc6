package org.crossdock.engine.run;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.crossdock.engine.Order;
import org.crossdock.engine.Outcome;
import org.crossdock.engine.Run;
import org.crossdock.engine.connect.Servers;
import org.crossdock.engine.progress.Phase;
import org.crossdock.engine.progress.Progress;
import org.crossdock.engine.track.Failures;
import org.crossdock.engine.track.Halt;
import org.crossdock.engine.track.Pace;
import org.crossdock.engine.track.Tracker;
import org.crossdock.engine.work.Crew;
import org.crossdock.spi.Problem;
import org.crossdock.task.Task;
import org.jspecify.annotations.Nullable;

/** A run: attempts, until one ends for a reason that waiting will not cure. */
final class Migration implements Run {
    private final Task task;
    private final Tenure tenure;
    private final Until until;
    private final Supplier<Servers> servers;
    private final Tracker tracker;
    private final Pace pace;
    private final Herald herald;
    private final Optional<Crew> crew;
    private final Halt stopped = new Halt();
    private volatile @Nullable Attempt current;

    /** @param crew present if its workers are to carry the sources */
    Migration(Task task, Until until, Supplier<Servers> servers, boolean standby, Optional<Crew> crew) {
        this.crew = crew;
        this.task = task;
        this.until = until;
        this.servers = servers;
        pace = new Pace(task.copy().limits());
        tracker = new Tracker(task.name());
        tenure = new Tenure(task, standby);
        herald = new Herald(
                new Outpost(task, servers),
                tracker,
                pace,
                this::stop,
                crew.map(Crew::name).orElse(""));
    }

    @Override
    public Outcome execute() {
        tracker.begin();
        Outcome outcome = attempts();
        tracker.end();
        herald.end(outcome);
        return outcome;
    }

    private Outcome attempts() {
        Retries retries = new Retries(task.retry());
        boolean wrote = false;
        while (true) {
            Attempt attempt = new Attempt(task, until, servers, tracker, pace, herald, tenure, crew);
            current = attempt;
            if (stopped.isRequested()) {
                return new Outcome.Stopped();
            }
            List<Problem> problems = attempt.run().map(Failures::problems).orElse(List.of());
            Optional<Problem.Code> code = problems.stream().map(Problem::code).findFirst();
            wrote |= attempt.worked().isPresent();
            if (tenure.mayWait() && code.equals(Optional.of(Problem.Code.CUT_OVER))) {
                tracker.reach(Phase.CUT_OVER);
                return new Outcome.Finished();
            }
            // A cutover or a repair takes the lease of a runner that seems gone. The next attempt ends if a run did.
            boolean displaced = attempt.worked().isPresent()
                    && tenure.mayWait()
                    && code.equals(Optional.of(Problem.Code.LEASE_LOST));
            if (displaced || attempt.handedOver() || code.equals(Optional.of(Problem.Code.SHARD_CHANGE))) {
                wrote = true;
                continue;
            }
            if (problems.isEmpty()) {
                return attempt.finished() ? new Outcome.Finished() : new Outcome.Stopped();
            }
            Optional<Duration> delay = retries.after(problems, wrote || tenure.mayWait(), attempt.worked());
            if (delay.isEmpty()) {
                // A service is started again only after a failure, and an outage needs no person.
                boolean outage = tenure.mayWait() && problems.stream().allMatch(Problem::retriable);
                return wrote || outage ? new Outcome.Failed(problems) : new Outcome.Refused(problems);
            }
            tracker.retrying(problems.get(0));
            stopped.await(delay.get());
        }
    }

    @Override
    public Progress progress() {
        return herald.progress();
    }

    @Override
    public boolean standsBy() {
        return tenure.isWaiting();
    }

    @Override
    public List<Problem> warnings() {
        return tracker.warnings().orElse(List.of());
    }

    @Override
    public void stop() {
        stopped.request();
        Attempt attempt = current;
        if (attempt != null) {
            attempt.stop();
        }
    }

    @Override
    public void setPaused(boolean paused) {
        pace.setPaused(paused);
    }

    @Override
    public void setThrottle(long rowsPerSecond) {
        pace.setThrottle(rowsPerSecond);
    }

    @Override
    public void order(Order order) {
        herald.order(order);
    }
}
