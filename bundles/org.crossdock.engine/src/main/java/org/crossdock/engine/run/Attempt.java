package org.crossdock.engine.run;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.crossdock.engine.Outcome;
import org.crossdock.engine.Run;
import org.crossdock.engine.assess.Assessment;
import org.crossdock.engine.connect.Servers;
import org.crossdock.engine.cutover.Recovery;
import org.crossdock.engine.cutover.Signal;
import org.crossdock.engine.edit.Edits;
import org.crossdock.engine.files.Replication;
import org.crossdock.engine.lane.Lane;
import org.crossdock.engine.merge.Convoy;
import org.crossdock.engine.merge.Merges;
import org.crossdock.engine.phase.Carrier;
import org.crossdock.engine.plan.Peers;
import org.crossdock.engine.plan.Plan;
import org.crossdock.engine.plan.Planner;
import org.crossdock.engine.state.Entries;
import org.crossdock.engine.state.Journal;
import org.crossdock.engine.state.PendingChange;
import org.crossdock.engine.state.Presence;
import org.crossdock.engine.track.Failures;
import org.crossdock.engine.track.Halt;
import org.crossdock.engine.track.Pace;
import org.crossdock.engine.track.SourceTracker;
import org.crossdock.engine.track.Tracker;
import org.crossdock.engine.work.Crew;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.files.Warehouse;
import org.crossdock.spi.source.Source;
import org.crossdock.spi.target.Lease;
import org.crossdock.spi.target.StateStore;
import org.crossdock.spi.target.Target;
import org.crossdock.task.ServerSpec;
import org.crossdock.task.Task;

/** One go at a task, from its stored state until it ends, is stopped, or fails. */
final class Attempt {
    private static final Duration HEARTBEAT = Duration.ofSeconds(5);

    private final Task task;

    private final Run.Until until;
    private final Supplier<Servers> connecting;
    private final Servers servers;
    private final Tracker tracker;
    private final Pace pace;
    private final Herald herald;
    private final Tenure tenure;
    private final Optional<Crew> crew;
    private final Halt halt = new Halt();
    private volatile long lockedAt;
    private volatile boolean wrote;
    private volatile boolean finished;
    private volatile boolean handedOver;

    Attempt(
            Task task,
            Run.Until until,
            Supplier<Servers> connecting,
            Tracker tracker,
            Pace pace,
            Herald herald,
            Tenure tenure,
            Optional<Crew> crew) {
        this.crew = crew;
        this.task = task;
        this.until = until;
        this.connecting = connecting;
        servers = connecting.get();
        this.tracker = tracker;
        this.pace = pace;
        this.tenure = tenure;
        this.herald = herald;
    }

    /** Returns the failure, if that is how it ended. */
    Optional<Throwable> run() {
        return servers.lendTo(halt, () -> {
            task.refuseIfCheckOnly();
            if (task.movesFiles()) {
                replicate();
            } else {
                migrate();
            }
        });
    }

    void stop() {
        halt.request();
    }

    /** For how long it had the task, if it went on to write. */
    Optional<Duration> worked() {
        return wrote ? Optional.of(Duration.ofNanos(System.nanoTime() - lockedAt)) : Optional.empty();
    }

    boolean handedOver() {
        return handedOver;
    }

    boolean finished() {
        return finished;
    }

    /** A target that is half altered could not be planned for. Returns the state after. */
    private Map<String, String> finishPendingChanges(Target target, StateStore store) {
        Map<String, String> stored = store.read();
        for (String id : Entries.sourceIds(stored)) {
            Optional<PendingChange> pending = PendingChange.read(id, stored);
            if (pending.isPresent()) {
                wrote = true;
                new Edits(task, target, new Journal(store, store.lease(), new Entries(id))).resume(pending.get());
                if (pending.get().status() != PendingChange.Status.HELD) {
                    tracker.note(pending.get().steps().stream()
                            .map(step -> PendingChange.note(step.sql(), false))
                            .toList());
                }
                stored = store.read();
            }
        }
        return stored;
    }

    private void handOverIfAsked(StateStore store) {
        if (Signal.HAND_OVER.await(store, halt)) {
            handedOver = true;
            tracker.note(List.of(
                    "A cutover has taken the stream over. This run stands by, and goes on unless that is completed."));
            tracker.follow(Entries.readAll(store.read()).stream()
                    .map(SourceTracker::new)
                    .toList());
            halt.request();
        }
    }

    private void replicate() {

        Warehouse target = servers.targetWarehouse(task);
        StateStore store = target.state(task.name());
        Runnable lock = () -> tenure.take(
                store, server -> servers.sourceWarehouse(task, server).close(), tracker, halt);
        // A run that waits must look at the tables afterwards. Any other locks later, since the lock is a write.
        boolean waits = tenure.mayWait();
        if (waits) {
            lock.run();
        }
        Replication replication = new Replication(task, servers, target, halt);
        CrossdockException.throwIfAny(replication.refusals());
        if (!waits) {
            lock.run();
        }
        lockedAt = System.nanoTime();
        tracker.warn(replication.preview().warnings());
        halt.check();
        wrote = true;
        Lease lease = store.lease();
        tenure.announce(store, lease);
        herald.attend(store, lease);
        replication.run(lease, tracker, pace);
        finished = true;
        herald.end(new Outcome.Finished());
    }

    private void migrate() {
        servers.logInAhead(task);
        Target target = servers.target(task);
        StateStore store = tenure.take(
                target.state(task.name()),
                server -> servers.source(task, server).close(),
                tracker,
                halt);
        lockedAt = System.nanoTime();
        tracker.note(Recovery.settle(task, servers, target));
        Map<String, String> stored = finishPendingChanges(target, store);
        Function<ServerSpec, Source> sources = server -> servers.source(task, server);
        Merges merges = new Merges(task, target, new Peers(task, sources), tracker);
        boolean merging = merges.areIn(stored);
        if (merging) {
            // A failure to settle is no refusal, since the change is under way.
            wrote |= Merges.areUnsettled(stored);
            stored = merges.settle();
        }
        Plan plan = Planner.plan(task, target, sources, stored);
        CrossdockException.throwIfAny(plan.problems());
        if (tracker.warnings().isEmpty()) {
            tracker.warn(new Assessment(task, plan, target).warnings());
        }
        Carrier carrier = Carrier.of(task, until, servers, connecting);
        halt.check();
        wrote = true;
        target.scratch(task.name()).remove();
        Lease lease = store.lease();
        if (merges.enrol(plan, lease)) {
            merging = true;
            stored = merges.settle();
            lease = store.lease();
            plan = Planner.plan(task, target, sources, stored);
            CrossdockException.throwIfAny(plan.problems());
        }
        if (merging) {
            halt.start("shards", () -> merges.watch(halt));
        }
        carry(plan, target, lease, carrier);
    }

    private void carry(Plan plan, Target target, Lease lease, Carrier carrier) {
        StateStore store = target.state(task.name());
        List<Lane> lanes = plan.sources().stream()
                .map(source -> Lane.of(task, source, target, lease, tracker, pace, halt))
                .toList();
        tracker.follow(lanes.stream().map(Lane::progress).toList());
        tenure.announce(plan, store, lease);

        herald.attend(store, lease);
        if (task.mode().streams()) {
            halt.start("signals", () -> handOverIfAsked(store));
        }
        Convoy convoy = new Convoy(lanes);
        CompletableFuture<Void> all = CompletableFuture.allOf(lanes.stream()
                .map(lane -> halt.start(
                        "source-" + lane.plan().id(),
                        () -> crew.ifPresentOrElse(
                                workers -> carrier.delegate(lane, workers), () -> carrier.carry(lane, convoy))))
                .toArray(CompletableFuture<?>[]::new));
        while (!Halt.ends(all, HEARTBEAT)) {
            // Keeps the lock's session alive, and fails if the lease has passed to another runner.
            halt.guard(() -> store.write(lease, Map.of(), List.of()));
        }
        finished = !halt.isRequested();
        if (task.mode().streams()
                && !handedOver
                && halt.failure().filter(Failures::retriable).isEmpty()) {
            halt.guard(() -> new Presence(store).withdraw(lease));
        }
        if (finished && !halt.isRequested()) {
            // While the session that it may have borrowed is open.
            herald.end(new Outcome.Finished());
        }
    }
}
