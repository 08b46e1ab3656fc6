package org.crossdock.engine.follow;

import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.crossdock.engine.copy.CopyPhase;
import org.crossdock.engine.lane.Lane;
import org.crossdock.engine.plan.Blueprint;
import org.crossdock.engine.plan.Cascades;
import org.crossdock.engine.plan.SourcePlan;
import org.crossdock.engine.plan.TablePlan;
import org.crossdock.engine.progress.Phase;
import org.crossdock.engine.state.Entries;
import org.crossdock.engine.state.Journal;
import org.crossdock.engine.state.SourceState;
import org.crossdock.engine.state.TableState;
import org.crossdock.engine.stream.Replay;
import org.crossdock.engine.track.Halt;
import org.crossdock.engine.track.SourceTracker;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.ForeignKey;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.source.Change;
import org.crossdock.spi.source.LoggedSnapshot;
import org.crossdock.spi.source.Position;
import org.crossdock.spi.source.Snapshot;

/**
 * Copies tables beside the stream, from a snapshot of their own. Their changes wait in a spool, and those that follow the
 * snapshot are applied after the copy. None of it counts until they join, so a run that is cut short starts them again.
 */
final class LateCopy implements AutoCloseable {
    private static final Duration GLANCE = Duration.ofMillis(20);

    /** So little is left in the spool that the stream can wait for it. */
    private static final long NEARLY_DONE_BYTES = 1 << 20;

    private final Lane lane;
    private final SourceTracker stream;
    private final Comparator<Position> order;
    private final Spool spool = new Spool();
    private final CompletableFuture<LoggedSnapshot> snapshot = new CompletableFuture<>();
    private final CompletableFuture<Void> thread;

    private LateCopy(Lane lane, SourceTracker stream) {
        this.lane = lane;
        this.stream = stream;
        order = lane.log().order();
        stream.showBeside(Optional.of(lane.progress()));
        thread = lane.halt().start("late-copy", this::copy);
    }

    /** Creates the target tables that are missing, and starts. */
    static LateCopy start(Lane main, List<TableState> tables) {
        SourcePlan plan = main.plan();
        List<Problem> problems = new ArrayList<>();
        Blueprint blueprint = new Blueprint(
                main.selection().task(),
                main.target(),
                plan.source(),
                Stream.concat(plan.state().tables().stream(), tables.stream()).toList(),
                problems);
        List<Integer> places = IntStream.range(0, tables.size())
                .mapToObj(i -> plan.tables().size() + i)
                .toList();
        SourceState state = plan.state().with(tables, List.of()).in(Phase.COPY);
        Lane lane = new Lane(
                main.task(),
                new SourcePlan(
                        plan.source(),
                        Optional.empty(),
                        plan.rules(),
                        state,
                        Optional.of(state),
                        places.stream().map(blueprint::fitted).toList(),
                        blueprint.objects(),
                        List.of(),
                        plan.peers()),
                main.target(),
                new Journal(
                        main.journal().store(),
                        main.journal().lease(),
                        new Entries(state.id(), Entries.numbersOf(tables), true)),
                new SourceTracker(state),
                main.tracker(),
                main.pace(),
                new Halt(),
                Optional.empty());
        CrossdockException.throwIfAny(problems);
        places.forEach(place -> main.noteOmissions(blueprint.omissions(place)));
        List<Table> missing = places.stream()
                .filter(place -> blueprint.found(place).isEmpty())
                .map(blueprint::design)
                .toList();
        main.changeSchema(schema -> lane.create(missing, schema));
        return new LateCopy(lane, main.progress());
    }

    List<TableState> tables() {
        return lane.plan().state().tables();
    }

    Spool spool() {
        return spool;
    }

    private void copy() {
        CopyPhase phase = new CopyPhase(lane);
        try {
            snapshot.complete(phase.laterSnapshot());
        } finally {
            snapshot.cancel(false);
        }
        try (Snapshot rows = snapshot.join().snapshot()) {
            // Foreign keys that stay would act on the new rows, for cascades that these have seen already.
            while (keepsForeignKeys()
                    && stream.position().filter(this::isSnapshotBefore).isEmpty()) {
                lane.halt().await(GLANCE);
                lane.halt().check();
            }
            phase.copyFrom(rows);
        }
        while (spool.unreadBytes() > NEARLY_DONE_BYTES) {
            replay();
        }
    }

    private boolean keepsForeignKeys() {
        return lane.plan().ownTargets().size() < tables().size() || !Departures.unlinks(lane.task());
    }

    private void replay() {
        Position taken = snapshot.join().position();
        try (Replay replay = new Replay(lane)) {
            spool.readAfter(position -> order.compare(position, taken) > 0, replay::add);
            replay.commit();
        }
    }

    /** Waits for the snapshot. If none could be taken, there is no point in going on. */
    boolean isSnapshotBefore(Position position) {
        return snapshot.handle((logged, failure) -> failure != null || order.compare(logged.position(), position) <= 0)
                .join();
    }

    boolean isReadyAt(Position position) {
        return thread.isDone() && (lane.halt().isRequested() || isSnapshotBefore(position));
    }

    boolean isReachedByCascades() {
        return lane.plan().wholeTables().stream()
                        .anyMatch(table -> table.foreignKeys().stream().anyMatch(ForeignKey::acts))
                && lane.log().omitsCascades();
    }

    /** Tells whether a change may have changed rows of these tables unlogged. They stand after the followed ones. */
    BiPredicate<Integer, Change> cascadesFrom(List<TablePlan> followed) {
        Cascades cascades = new Cascades(
                Stream.concat(followed.stream(), lane.plan().tables().stream()).toList());
        BitSet ancestors = new BitSet();
        for (int table = 0; table < followed.size() + tables().size(); table++) {
            Set<Integer> reached = new HashSet<>();
            cascades.addDescendants(table, reached);
            ancestors.set(table, reached.stream().anyMatch(child -> child >= followed.size()));
        }
        return (table, change) -> ancestors.get(table) && cascades.reachesChildren(table, change);
    }

    /** Waits for the copy and applies the rest of the spool. Returns false if a table changed under the copy, which must then start again. */
    boolean finish(Halt run) {
        while (!thread.isDone()) {
            run.await(GLANCE);
            run.check();
        }
        Optional<Throwable> failure = lane.halt().failure();
        if (failure.isEmpty()) {
            replay();
        } else if (lane.selection().changed(lane.plan().state(), true).isEmpty()) {
            run.fail(failure.get());
            run.check();
        }
        return failure.isEmpty();
    }

    @Override
    public void close() {
        lane.halt().request();
        snapshot.thenAccept(logged -> logged.snapshot().close());
        thread.join();
        spool.close();
        stream.showBeside(Optional.empty());
    }
}
