package org.crossdock.engine.verify;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.crossdock.engine.connect.Servers;
import org.crossdock.engine.plan.Blueprint;
import org.crossdock.engine.plan.CopyChecks;
import org.crossdock.engine.plan.Routes;
import org.crossdock.engine.plan.Selection;
import org.crossdock.engine.progress.Phase;
import org.crossdock.engine.state.Entries;
import org.crossdock.engine.state.Presence;
import org.crossdock.engine.state.SourceState;
import org.crossdock.engine.state.TableState;
import org.crossdock.engine.state.Waits;
import org.crossdock.engine.track.Halt;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.schema.TableSummary;
import org.crossdock.spi.source.LoggedSnapshot;
import org.crossdock.spi.source.Position;
import org.crossdock.spi.source.Snapshot;
import org.crossdock.spi.target.Lease;
import org.crossdock.spi.target.StateStore;
import org.crossdock.task.Mode;

/** One go at opening a {@link View}. */
final class Viewing {
    private static final int TRIES = 4;
    private static final long BYTES_PER_READER = 8 << 20;
    private static final Duration KEEP_ALIVE = Duration.ofSeconds(10);

    private static final Duration GLANCE = Duration.ofMillis(100);
    private static final Duration LOGIN = Duration.ofSeconds(3);

    private final Ends ends;
    private final Supplier<Servers> connecting;
    private final boolean writes;
    private final Map<Side, Snapshot> snapshots = new EnumMap<>(Side.class);

    /** What lets the task write again. */
    private final Deque<Runnable> releases = new ArrayDeque<>();

    private Optional<Position> position = Optional.empty();
    private Optional<Lease> lease = Optional.empty();
    private Map<String, String> stored = Map.of();

    private Viewing(Ends ends, Supplier<Servers> connecting, boolean writes) {
        this.connecting = connecting;
        this.ends = ends;
        this.writes = writes;
    }

    static View open(Ends ends, Supplier<Servers> connecting, boolean writes) {
        for (int tries = 1; ; tries++) {
            Viewing viewing = new Viewing(ends, connecting, writes);
            Optional<View> view = Optional.empty();
            try {
                view = Optional.of(viewing.open());
                return view.get();
            } catch (CrossdockException failure) {
                if (tries == TRIES || failure.problems().get(0).code() != Problem.Code.BUSY) {
                    throw failure;
                }
            } finally {
                if (view.isEmpty()) {
                    viewing.close();
                }
            }
        }
    }

    private View open() {
        ends.meter().begin("Taking snapshots");
        SourceState before = state();
        Map<TableName, TableSummary> sizes =
                ends.selection(stored).tables().stream().collect(Collectors.toMap(TableSummary::name, size -> size));
        List<TableState> tables = before.tables().stream()
                .filter(table -> sizes.containsKey(table.name()))
                .toList();
        int readers = (int) Math.min(
                ends.task().copy().workers(),
                1
                        + tables.size() / 8
                        + sizes.values().stream().mapToLong(TableSummary::bytes).sum() / BYTES_PER_READER);
        boolean streams = before.checkpoint().isPresent() && !tables.isEmpty();
        Optional<Holding> holding = streams ? hold() : Optional.empty();
        if (holding.isEmpty() && (streams || writes)) {
            lock();
        }
        if (holding.isEmpty() && streams) {
            new Presence(ends.store()).giveUp();
        }
        ends.meter().begin("Taking snapshots");
        if (streams) {
            LoggedSnapshot logged =
                    ends.source().changeLog().snapshot(ends.selection(stored).subscription(before, tables), readers);
            snapshots.put(Side.SOURCE, logged.snapshot());
            position = Optional.of(logged.position());
            holding.ifPresent(held -> reach(held, logged.position()));
        } else if (!tables.isEmpty()) {
            snapshots.put(
                    Side.SOURCE,
                    ends.source()
                            .snapshot(tables.stream().map(TableState::shape).toList(), readers));
        }
        SourceState state = state();
        List<Table> targets = ends.mirror()
                .catalog()
                .describe(
                        state.tables().stream().map(TableState::target).toList(),
                        ends.source().engine());
        if (!targets.isEmpty()) {
            snapshots.put(Side.TARGET, ends.mirror().snapshot(targets, readers));
        }
        if (holding.isPresent() && !holding.get().stands()) {
            throw notHeld();
        }
        boolean keepsStill = writes || !ends.mirror().takesSnapshots();
        if (holding.isPresent() && !keepsStill) {
            release();
        }
        Pairing pairing = new Pairing(
                ends, stored, state, tables.stream().map(TableState::name).collect(Collectors.toSet())::contains);
        Unapplied unapplied = new Unapplied(ends, pairing, state);
        if (streams && holding.isEmpty()) {
            ends.meter().begin("Reading the changes that the stopped task has yet to apply");
            unapplied.readUpTo(position.orElseThrow());
        }
        if (!keepsStill) {
            release();
        }
        return new View(snapshots, pairing, unapplied, position, lease, this::close);
    }

    /** With no stream, the source's tables count as they are now. */
    private SourceState state() {
        stored = ends.store().read();
        Selection selection = ends.selection(stored);
        SourceState state = new Entries(ends.sourceId()).read(stored).orElseGet(() -> unbegun(selection));
        if (state.phase().compareTo(Phase.COPY) <= 0
                || state.phase() == Phase.INDEXES
                        && !(state.mode().streams() && ends.store().isLocked())) {
            throw new Problem(
                            Problem.Code.STATE_MISMATCH,
                            "Source " + ends.sourceId(),
                            "Its copy is not complete.",
                            "Let the task run until it is.")
                    .exception();
        }
        Waits.read(stored).stream()
                .filter(wait -> wait.standing().equals(Optional.of(ends.sourceId())))
                .forEach(wait -> {
                    throw wait.problem().exception();
                });
        if (!state.lineage().equals(ends.source().identity().lineage())
                && state.checkpoint()
                        .filter(at -> ends.source()
                                .changeLog()
                                .objectionToTakingOver(at.position(), false)
                                .isEmpty())
                        .isEmpty()) {
            throw new Problem(
                            Problem.Code.STATE_MISMATCH,
                            "Source " + ends.sourceId(),
                            "It is not the database with which the task began.",
                            "Name that database, or verify under another task name.")
                    .exception();
        }
        return state.mode().streams() ? state : selection.refreshed(state);
    }

    /** Tables that something else has filled are compared as this task would have mapped them. */
    private SourceState unbegun(Selection selection) {
        List<TableSummary> sizes = selection.tables();
        List<TableName> names = sizes.stream().map(TableSummary::name).toList();
        CrossdockException.throwIfAny(
                Routes.check(ends.task(), ends.source(), ends.target(), names, new HashMap<>(), to -> false));
        Map<TableName, Table> shapes = selection.describe(names);
        Map<TableName, Table> found = Blueprint.describe(
                ends.target(),
                ends.source(),
                names.stream().map(ends.task()::route).toList());
        if (found.isEmpty()) {
            throw new Problem(
                            Problem.Code.STATE_MISMATCH,
                            "Task " + ends.task().name(),
                            "It has not been run, and the target has none of its tables.",
                            "Run it first.")
                    .exception();
        }
        CopyChecks checks =
                new CopyChecks(ends.task(), ends.source(), ends.target().designer());
        List<TableState> tables = checks.firstStates(sizes, shapes, found);
        CrossdockException.throwIfAny(tables.stream()
                .flatMap(table -> checks.checkScan(table.shape()).stream())
                .toList());
        return new SourceState(
                ends.sourceId(),
                Mode.FULL,
                ends.source().identity().lineage(),
                "",
                Phase.DONE,
                Optional.empty(),
                tables,
                List.of());
    }

    /** Empty if the task has no runner. One that has lost its connections gets the time of its next attempt. */
    private Optional<Holding> hold() {
        Presence presence = new Presence(ends.store());
        for (Duration left = ends.task().retry().longestDelay().plus(LOGIN);
                !left.isNegative();
                left = left.minus(GLANCE)) {
            if (Holding.canBeAnswered(ends.store())) {
                Holding holding = new Holding(ends.store(), ends.sourceId(), writes, ends.stopped());
                releases.push(holding::close);
                if (holding.pause()) {
                    return Optional.of(holding);
                }
                release();
            }
            if (!presence.isExpected()) {
                break;
            }
            ends.meter().begin("Waiting for the task's runner, which has lost its connection or was killed");
            ends.stopped().await(GLANCE);
            ends.stopped().check();
        }
        return Optional.empty();
    }

    private void reach(Holding holding, Position wanted) {
        ends.meter().begin("Waiting for the stream to reach the snapshot");
        long epoch = holding.reach(wanted).orElseThrow(this::notHeld);
        lease = Optional.of(new Lease(ends.task().name(), epoch)).filter(any -> writes);
    }

    /** On a connection of its own, since only closing that gives the lock up. */
    private void lock() {
        Servers servers = connecting.get();
        releases.push(servers::close);
        StateStore store = servers.target(ends.task()).state(ends.task().name());
        if (writes) {
            store.promiseRenewals();
        }
        if (!Servers.tryLock(store)) {
            throw new Problem(
                            Problem.Code.BUSY,
                            "Task " + ends.task().name(),
                            "A run or another command is at work on it.",
                            "Try again when that has ended.")
                    .exception();
        }
        Halt released = new Halt();
        releases.push(released::request);
        if (writes) {
            Servers.occupy(store, released);
            lease = Optional.of(store.lease());
        }
        released.start("lock", () -> {
            for (released.await(KEEP_ALIVE); !released.isRequested(); released.await(KEEP_ALIVE)) {
                store.now();
            }
        });
    }

    private CrossdockException notHeld() {
        return new Problem(
                        Problem.Code.BUSY,
                        "Source " + ends.sourceId(),
                        "Its stream could not be held at the position of a snapshot.",
                        "Look for a long transaction on the source, which a snapshot waits for, and try again.")
                .exception();
    }

    private void release() {
        releases.forEach(Runnable::run);
        releases.clear();
    }

    private void close() {
        release();
        snapshots.values().forEach(Snapshot::close);
    }
}
