package org.crossdock.engine.follow;

import static java.util.Objects.requireNonNull;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.crossdock.engine.Run;
import org.crossdock.engine.lane.Lane;
import org.crossdock.engine.merge.Convoy;
import org.crossdock.engine.merge.Merges;
import org.crossdock.engine.plan.Cascades;
import org.crossdock.engine.plan.Rules;
import org.crossdock.engine.progress.Phase;
import org.crossdock.engine.state.Entries;
import org.crossdock.engine.state.Request;
import org.crossdock.engine.state.SourceState;
import org.crossdock.engine.state.TableState;
import org.crossdock.engine.state.Update;
import org.crossdock.engine.stream.Onlooker;
import org.crossdock.engine.stream.StreamPhase;
import org.crossdock.engine.track.Halt;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.source.Position;
import org.crossdock.spi.source.Reshape;
import org.crossdock.spi.source.SchemaChange;
import org.crossdock.spi.target.SchemaWriter;
import org.crossdock.spi.target.Target;

/**
 * Streams a source in stretches, each with a fixed set of tables and shapes. Between two stretches the target's schema is
 * changed, and tables leave the stream or join it.
 */
public final class Following {

    private final Set<TableName> addedEarlier;
    private final Holds holds;
    private final Onlooker onlooker;
    private final Convoy convoy;
    private Convoy.Retry pacing = Convoy.Retry.AS_USUAL;
    private Lane lane;
    private Optional<Position> goal;
    private int doubted = Integer.MAX_VALUE;
    private Optional<LateCopy> late = Optional.empty();
    private List<Problem> obstacles = List.of();
    private Optional<List<Problem>> told = Optional.empty();

    public Following(Lane lane, Run.Until until, Onlooker onlooker, Convoy convoy) {
        this.convoy = convoy;
        this.onlooker = onlooker;
        this.lane = lane;
        holds = new Holds(lane);
        addedEarlier = lane.plan().rules().additions().keySet();
        goal = until == Run.Until.CAUGHT_UP ? Optional.of(lane.log().end()) : Optional.empty();
    }

    public void run() {
        refresh();
        Halt ended = new Halt();
        if (lane.target().replays()) {
            Doubts doubts = new Doubts(lane);
            lane.halt().start("doubts", () -> doubts.watch(ended));
        }
        try {
            for (boolean caughtUp = false; !caughtUp && !lane.halt().isRequested(); ) {
                caughtUp = stretch();
            }
        } finally {
            ended.request();
            cancelLateCopy();
        }
        if (lane.halt().failure().isEmpty()) {
            try (SchemaWriter schema = lane.target().openSchemaWriter()) {
                lane.advanceCounters(schema);
            }
        }
        lane.halt().check();
        CrossdockException.throwIfAny(obstacles);
    }

    /** Returns whether the run has reached its goal. */
    private boolean stretch() {
        Optional<Position> ceiling = holds.serve(lane);
        Set<String> requests = takeRequests();
        boolean occupied = late.isPresent() || ceiling.isPresent();
        Optional<Arrival> arrival = occupied ? Optional.empty() : survey();
        Junction junction = new Junction(
                lane,
                late,
                occupied ? Optional.empty() : arrival.map(Arrival::position).or(() -> goal),
                ceiling);
        List<TableState> tables = Stream.concat(
                        lane.plan().state().tables().stream(), late.stream().flatMap(copy -> copy.tables().stream()))
                .toList();
        Lookout lookout = new Lookout(lane, junction, requests, !occupied && arrival.isEmpty(), !obstacles.isEmpty());
        Optional<CrossdockException> collision;
        try {
            collision = new StreamPhase(
                            lane,
                            lane.selection().subscription(lane.plan().state(), tables),
                            junction,
                            onlooker,
                            pacing == Convoy.Retry.IN_SMALL_STEPS)
                    .run();
        } finally {
            lookout.stop();
        }
        if (lane.halt().isRequested()) {
            return false;
        }
        if (collision.isPresent()) {
            // The spool is ahead of the checkpoint, from which the log is read again.
            cancelLateCopy();
            refresh();
            pacing = convoy.awaitRetry(lane, collision.get());
            return false;
        }
        pacing = Convoy.Retry.AS_USUAL;
        late.ifPresent(copy -> copy.spool().dropUnended());
        refresh();
        if (junction.reshape().isPresent()) {
            reshape(junction.reshape().get());
        } else if (junction.isAtStop()) {
            arrival.ifPresent(this::admit);
            return arrival.isEmpty() && !awaitsResentRows() && !isNeededFurther();
        } else if (junction.isAtCeiling()) {
            holds.arrive(ceiling.orElseThrow());
        } else if (junction.wantsJoin()) {
            join(late.orElseThrow());
        }
        return false;
    }

    /** Moves the goal on if another source's stream cannot reach its own otherwise. */
    private boolean isNeededFurther() {
        if (convoy.awaitOthers(lane)) {
            return false;
        }
        goal = Optional.of(lane.log().end());
        return true;
    }

    /** Moves the goal on while that mends rows in doubt. A busy source may never leave none. */
    private boolean awaitsResentRows() {
        int before = doubted;
        doubted = new Doubts(lane).resend();
        if (doubted == 0
                || doubted >= before
                        && doubted < Target.MOST_DOUBTS
                        && lane.log().order().compare(lane.log().end(), goal.orElseThrow()) > 0) {
            return false;
        }
        goal = Optional.of(lane.log().end());
        return true;
    }

    /** Returns the keys of the requests that stay. */
    private Set<String> takeRequests() {
        Map<String, String> entries = lane.journal().store().read(Request.PREFIX);
        Set<String> staying = new HashSet<>(entries.keySet());
        Request.readAll(entries).forEach((key, request) -> {
            if (request instanceof Request.CopyAgain again
                    && again.sourceId().equals(lane.plan().id())) {
                cancelLateCopy();
                refresh();
                SourceState state = lane.plan().state();
                store(
                        Cascades.closed(
                                lane.plan().source(),
                                state.detaching(table -> table.name().equals(again.table()))),
                        List.of(key));
                staying.remove(key);
            }
        });
        if (!Rules.of(lane.task(), lane.plan().id(), entries).equals(lane.plan().rules())) {
            replan();
        }
        return staying;
    }

    private Optional<Arrival> survey() {
        if (!lane.plan().state().waiting().isEmpty() && new Departures(lane).clear()) {
            replan();
        }
        Survey survey = Survey.take(lane);
        obstacles = survey.obstacles();
        tell(survey.reasons(lane, addedEarlier));
        return survey.arrival();
    }

    /** Has the progress say which tables are not followed, here and for any onlooker. */
    private void tell(List<Problem> unfollowed) {
        if (!told.equals(Optional.of(unfollowed))) {
            lane.progress().leavesOut(unfollowed);
            lane.journal().write(lane.entries().unfollowed(unfollowed));
            told = Optional.of(unfollowed);
        }
    }

    private void admit(Arrival arrival) {
        if (!arrival.prepare(lane)) {
            return;
        }
        replan();
        List<TableState> waiting =
                lane.plan().state().waiting().stream().filter(arrival::has).toList();
        late = waiting.isEmpty() ? Optional.empty() : Optional.of(LateCopy.start(lane, waiting));
    }

    private void reshape(Reshape reshape) {
        int followed = lane.plan().tables().size();
        List<SchemaChange> ours = reshape.changes().stream()
                .filter(change -> change.table() < followed)
                .map(new Rekeying(lane, reshape.resumeAt())::judged)
                .toList();
        if (ours.size() < reshape.changes().size()
                || late.filter(LateCopy::isReachedByCascades).isPresent()) {
            cancelLateCopy();
            refresh();
        }
        new Reshaper(lane).apply(reshape.with(ours));
        if (ours.stream().allMatch(SchemaChange.Noted.class::isInstance)) {
            refresh();
        } else {
            replan();
            new Departures(lane).unlinkWaiting();
        }
    }

    private void join(LateCopy copy) {
        boolean whole = copy.finish(lane.halt());
        List<Integer> numbers = Entries.numbersOf(copy.tables());
        cancelLateCopy();
        refresh();
        if (whole) {
            SourceState state = lane.plan().state();
            Map<Boolean, List<TableState>> joins = state.waiting().stream()
                    .collect(Collectors.partitioningBy(table -> numbers.contains(table.number())));
            // Until their foreign keys stand, a run that is cut short must not stream.
            store(
                    Cascades.closed(
                            lane.plan().source(),
                            state.in(Phase.INDEXES)
                                    .with(
                                            Stream.concat(
                                                            state.tables().stream(),
                                                            requireNonNull(joins.get(true)).stream())
                                                    .toList(),
                                            requireNonNull(joins.get(false)))),
                    List.of());
            lane.changeSchema(lane::finish);
            lane.reach(Phase.STREAM);
            refresh();
        }
    }

    private void cancelLateCopy() {
        late.ifPresent(LateCopy::close);
        late = Optional.empty();
    }

    private void store(SourceState next, List<String> removed) {
        lane.journal()
                .write(Entries.between(Optional.of(lane.plan().state()), next).then(new Update(Map.of(), removed)));
        replan();
    }

    private void refresh() {
        lane = lane.with(lane.plan().with(lane.journal().read()));
    }

    private void replan() {
        Map<String, String> stored = lane.journal().store().read();
        Merges.requireSettled(stored);
        lane = lane.with(lane.plan()
                .replan(
                        lane.target(),
                        Rules.of(lane.task(), lane.plan().id(), stored),
                        lane.entries().read(stored).orElseThrow()));
        lane.noteOmissions();
    }
}
