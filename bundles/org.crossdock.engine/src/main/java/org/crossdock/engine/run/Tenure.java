package org.crossdock.engine.run;

import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.crossdock.engine.connect.Servers;
import org.crossdock.engine.plan.Plan;
import org.crossdock.engine.state.Presence;
import org.crossdock.engine.track.Halt;
import org.crossdock.engine.track.Tracker;
import org.crossdock.spi.source.Source;
import org.crossdock.spi.target.Lease;
import org.crossdock.spi.target.StateStore;
import org.crossdock.task.ServerSpec;
import org.crossdock.task.Task;

/** A run's hold on its task, over all its attempts: it waits for the lock, takes it, and keeps the lease from lapsing. */
final class Tenure {
    private static final Duration GLANCE = Duration.ofMillis(500);

    /** A standby lets a runner that has lost a connection come back, and one whose server has stalled be heard. */
    private static final Duration COURTESY = Duration.ofMillis(1500);

    private final String run = UUID.randomUUID().toString();
    private final Task task;
    private final boolean standby;
    private volatile boolean announced;
    private volatile boolean waiting;

    Tenure(Task task, boolean standby) {
        this.task = task;
        this.standby = standby;
    }

    /** Whether the task was at some time this run's, or is meant to become so. Any other run is refused a task that is locked. */
    boolean mayWait() {
        return standby || announced;
    }

    boolean isWaiting() {
        return waiting;
    }

    /**
     * Takes the task's lock, and renews the lease until the halt.
     *
     * @param logIn to a source, and out again
     */
    StateStore take(StateStore store, Consumer<ServerSpec> logIn, Tracker tracker, Halt halt) {
        requireNoSuccessor(store);
        if (mayWait() && store.isLocked()) {
            // A standby's wrong password must show now, and not on the day that it is needed.
            task.sources().forEach(source -> logIn.accept(source.server()));
            tracker.recover();
            if (!announced) {
                tracker.note(List.of("Another process holds the task, so this run stands by."));
            }
            if (awaitTurn(store, halt)) {
                tracker.note(List.of("The task's runner was silent for the "
                        + task.retry().lease().toSeconds() + " s of its lease, and is shut out."));
            }
        }
        store.promiseRenewals();
        Servers.lock(store, task);
        // The lock may have been waited for, while a reset had it.
        requireNoSuccessor(store);
        Servers.occupy(store, halt);
        return store;
    }

    /**
     * Puts earlier runners off the sources, and names this run in the state. The write comes last, since it shows that no later
     * runner has been there before.
     */
    void announce(Plan plan, StateStore store, Lease lease) {
        plan.sources().forEach(source -> source.name(Source::supersede));
        announce(store, lease);
    }

    void announce(StateStore store, Lease lease) {
        new Presence(store).announce(lease, run, task.mode().streams());
        announced = true;
    }

    /** It keeps out of the lock's queue, where it would be in the way of a cutover. Returns whether it broke the lock. */
    private boolean awaitTurn(StateStore store, Halt halt) {
        long patience = announced ? 0 : COURTESY.dividedBy(GLANCE);
        waiting = true;
        try {
            for (long glances = 0; glances <= patience; ) {
                halt.await(GLANCE);
                halt.check();
                requireNoSuccessor(store);
                glances = store.isLocked() && !store.hasLapsed() ? 0 : glances + 1;
            }
            return store.breakLock();
        } finally {
            waiting = false;
        }
    }

    private void requireNoSuccessor(StateStore store) {
        if (announced && !new Presence(store).latestRun().equals(run)) {
            throw Lease.lost(task.name());
        }
    }
}
