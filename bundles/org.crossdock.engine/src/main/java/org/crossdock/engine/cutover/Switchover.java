package org.crossdock.engine.cutover;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.crossdock.engine.Cutover;
import org.crossdock.engine.Verifier;
import org.crossdock.engine.connect.Servers;
import org.crossdock.engine.progress.CutoverProgress;
import org.crossdock.engine.progress.CutoverProgress.Action;
import org.crossdock.engine.progress.CutoverProgress.State;
import org.crossdock.engine.progress.Phase;
import org.crossdock.engine.state.CutoverState;
import org.crossdock.engine.state.CutoverState.Crossing;
import org.crossdock.engine.state.CutoverState.Intent;
import org.crossdock.engine.state.Entries;
import org.crossdock.engine.track.Failures;
import org.crossdock.engine.track.Halt;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.target.Lease;
import org.crossdock.spi.target.StateStore;
import org.crossdock.spi.target.Target;
import org.crossdock.task.Task;

/**
 * A cutover. The task's lock is on a connection of its own, so that an abort can cut all the others, whatever they wait
 * for. The first reason to halt wins, which makes an abort and the point of no return exclude each other.
 */
public final class Switchover implements Cutover {
    private static final Duration GLANCE = Duration.ofMillis(20);
    private static final Duration LAST_LOOK = Duration.ofSeconds(2);
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Task task;
    private final Options options;
    private final Supplier<Servers> connections;
    private final Verifier verifier;
    private final String id = UUID.randomUUID().toString();
    private final Board board = new Board();
    private final Halt halt = new Halt();

    public Switchover(Task task, Options options, Supplier<Servers> connections, Verifier verifier) {
        this.task = task;
        this.options = options;
        this.connections = connections;
        this.verifier = verifier;
    }

    @Override
    public CutoverProgress dryRun() {
        return reporting(() -> {
            try (Servers servers = connections.get()) {
                Map<String, String> stored =
                        servers.target(task).state(task.name()).read();
                Optional<CutoverState> earlier = CutoverState.read(stored);
                board.note(earlier.flatMap(CutoverState::warning).stream().toList());
                if (earlier.filter(CutoverState::done).isPresent()) {
                    Recovery.showDone(task, stored, board);
                } else if (earlier.isPresent()) {
                    board.reach(State.UNFINISHED);
                } else {
                    board.reach(passesGates() ? State.READY : State.REFUSED);
                }
            }
        });
    }

    @Override
    public CutoverProgress execute() {
        return reporting(() -> {
            if (!settleEarlier(false)) {
                if (passesGates()) {
                    cutOver();
                } else {
                    board.reach(State.REFUSED);
                }
            }
        });
    }

    @Override
    public CutoverProgress abortOther() {
        return reporting(() -> {
            if (!settleEarlier(true)) {
                board.reach(State.UNDONE);
            }
        });
    }

    @Override
    public CutoverProgress progress() {
        return board.progress();
    }

    @Override
    public void abort() {
        halt.fail(aborted());
    }

    private CutoverProgress reporting(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException failure) {
            board.fail(Failures.problems(failure));
            board.reach(progress().state() == State.CHECKING ? State.REFUSED : State.UNFINISHED);
        }
        return progress();
    }

    private boolean passesGates() {
        board.expect(options);
        try (Servers servers = connections.get()) {
            board.show(new Gates(task, options, servers).tryAll());
        }
        return progress().allProblems().isEmpty();
    }

    /** Returns whether the task is cut over. A runner that stood by may be quicker to take the lock, and then does the same. */
    private boolean settleEarlier(boolean aborts) {
        try (Servers servers = connections.get()) {
            Target target = servers.target(task);
            StateStore store = target.state(task.name());
            BooleanSupplier open = () -> CutoverState.read(store.read())
                    .filter(state -> !state.done())
                    .isPresent();
            if (aborts && open.getAsBoolean()) {
                Signal.ABORT.send(store);
            } else if (aborts) {
                board.note(List.of("No cutover of the task is under way."));
            }
            for (long since = System.nanoTime(); open.getAsBoolean(); ) {
                if (Servers.tryLock(store)) {
                    board.reach(State.RUNNING);
                    new Recovery(task, servers, target, board).settle();
                } else if (open.getAsBoolean() && (!aborts || Board.since(since).compareTo(PATIENCE) > 0)) {
                    throw failure(
                            Problem.Code.ALREADY_RUNNING,
                            "Another cutover of it is at work.",
                            "Wait for that one, or end it with cutover --abort, or Abort in the workbench.");
                }
            }
            return showIfDone(store);
        }
    }

    private boolean showIfDone(StateStore store) {
        Map<String, String> stored = store.read();
        boolean done = CutoverState.read(stored).filter(CutoverState::done).isPresent();
        if (!done) {
            board.reach(State.CHECKING);
        } else if (progress().state() != State.DONE) {
            Recovery.showDone(task, stored, board);
        }
        return done;
    }

    private void cutOver() {
        Halt released = new Halt();
        try (Servers keeper = connections.get()) {
            Target target = keeper.target(task);
            StateStore store = target.state(task.name());
            Recovery recovery = new Recovery(task, keeper, target, board);
            board.begin(Action.TAKE_OVER);
            store.promiseRenewals();
            takeLock(store);
            Servers.occupy(store, released);
            recovery.settle();
            if (showIfDone(store)) {
                return;
            }
            board.reach(State.RUNNING);
            Lease lease = store.lease();
            store.write(
                    lease,
                    Entries.both(new Intent(List.of(), false).entry(), Map.of(CutoverState.OWNER, id)),
                    List.of());
            Approach approach = approach(store, lease);
            Crossing crossing;
            try {
                CrossdockException.throwIfAny(
                        halt.failure().map(Failures::problems).orElse(List.of()));
                // No commit that the stream had under way can follow this.
                lease = store.lease();
                crossing = approach.crossing(store).orElseThrow(this::aborted);
            } catch (RuntimeException failure) {
                board.fail(Failures.problems(failure));
                if (!approach.fences().isEmpty() && !isFenceAnothers()) {
                    recovery.lift(approach.fences());
                }
                board.stopClock();
                recovery.forget();
                board.reach(State.UNDONE);
                return;
            }
            cross(store, lease, crossing);
            recovery.complete(lease);
        } finally {
            released.request();
        }
    }

    /** This process may have been suspended for long enough to lose the lock. A target that is down must not keep the fence up. */
    private boolean isFenceAnothers() {
        return CompletableFuture.supplyAsync(() -> {
                    try (Servers servers = connections.get()) {
                        Map<String, String> stored =
                                servers.target(task).state(task.name()).read();
                        return !id.equals(stored.get(CutoverState.OWNER))
                                && CutoverState.read(stored)
                                        .filter(state -> state.crossing().isPresent()
                                                || !state.intent().fences().isEmpty())
                                        .isPresent();
                    }
                })
                .exceptionally(unreachable -> false)
                .completeOnTimeout(false, LAST_LOOK.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    private void takeLock(StateStore store) {
        for (long since = System.nanoTime(); Board.since(since).compareTo(PATIENCE) < 0; ) {
            if (halt.isRequested()) {
                throw aborted();
            }
            Signal.HAND_OVER.send(store);
            if (Servers.tryLock(store)) {
                return;
            }
        }
        throw failure(
                Problem.Code.ALREADY_RUNNING,
                "Whatever holds it does not hand it over.",
                "Stop that run, verification or cutover, and cut over again.");
    }

    /** Returns once it has ended or been cut off. */
    private Approach approach(StateStore store, Lease lease) {
        try (Servers servers = connections.get()) {
            Approach approach = new Approach(task, options, servers, lease, verifier, halt, board);
            halt.start("cutover", approach::run).thenRun(halt::request);
            halt.start("cutover-signals", () -> {
                if (Signal.ABORT.await(store, halt)) {
                    abort();
                }
            });
            for (; !halt.isRequested(); halt.await(GLANCE)) {
                if (approach.isOverdue()) {
                    halt.fail(overdue());
                }
            }
            verifier.stop();
            return approach;
        }
    }

    /** The point of no return is this one commit. If it fails, only the target can tell whether it was made. */
    private void cross(StateStore store, Lease lease, Crossing crossing) {
        Map<String, String> entries = new HashMap<>(crossing.entry());
        crossing.positions().keySet().forEach(id -> entries.putAll(new Entries(id).phase(Phase.CUT_OVER)));
        store.write(lease, entries, List.of());
    }

    private CrossdockException overdue() {
        String step = board.running()
                .map(running -> " in the step \"" + running.action().title() + "\""
                        + (running.detail().isEmpty() ? "" : ". " + running.detail()))
                .orElse("");
        return failure(
                Problem.Code.BUSY,
                "The time limit of " + Gates.seconds(options.timeLimit()) + " ran out" + step + ".",
                "Remove what held the cutover up, or allow it more time.");
    }

    private CrossdockException aborted() {
        return failure(Problem.Code.BUSY, "Its cutover was aborted.", "Cut over again when you are ready.");
    }

    private CrossdockException failure(Problem.Code code, String cause, String remedy) {
        return new Problem(code, "Task " + task.name(), cause, remedy).exception();
    }
}
