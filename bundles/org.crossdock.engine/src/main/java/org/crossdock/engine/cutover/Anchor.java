package org.crossdock.engine.cutover;

import java.time.Duration;
import java.util.List;
import org.crossdock.engine.Run;
import org.crossdock.engine.connect.Servers;
import org.crossdock.engine.lane.Lane;
import org.crossdock.engine.phase.Phases;
import org.crossdock.engine.plan.Plan;
import org.crossdock.engine.state.Checkpoint;
import org.crossdock.engine.state.CutoverState;
import org.crossdock.engine.state.Entries;
import org.crossdock.engine.state.WayBack;
import org.crossdock.engine.track.Halt;
import org.crossdock.engine.track.Pace;
import org.crossdock.engine.track.Tracker;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.source.Position;
import org.crossdock.spi.target.Lease;
import org.crossdock.spi.target.StateStore;
import org.crossdock.spi.target.Target;
import org.crossdock.task.Task;

/**
 * A reverse task whose slot and state are made ahead of the downtime, so that only its position is left to set. It cannot
 * be run until it is released.
 */
record Anchor(Lane lane) {
    private static final Duration KEEP_ALIVE = Duration.ofSeconds(5);

    static Anchor prepare(Task task, Servers servers, Halt halt) {
        Target home = servers.target(task);
        StateStore store = home.state(task.name());
        store.promiseRenewals();
        Servers.lock(store, task);
        Servers.occupy(store, halt);
        Plan plan = Reverse.plan(task, home, servers);
        CrossdockException.throwIfAny(plan.problems());
        Lease lease = store.lease();
        store.write(lease, new WayBack(List.of(), false).entry(), List.of());
        Lane lane = Lane.of(
                task,
                plan.sources().get(0),
                home,
                lease,
                new Tracker(task.name()),
                new Pace(task.copy().limits()),
                halt);
        new Phases(lane, Run.Until.STOPPED).load();
        halt.start("reverse", () -> {
            for (; !halt.isRequested(); halt.await(KEEP_ALIVE)) {
                store.now();
            }
        });
        return new Anchor(lane);
    }

    /** Passes over all that the forward task has written, and shows that the fenced source can be written to. */
    Position drop(List<CutoverState.Fenced> fence) {
        Position position = lane.log().end();
        lane.journal()
                .write(Entries.both(
                        lane.entries().checkpoint(new Checkpoint(position)), new WayBack(fence, false).entry()));
        return position;
    }

    static void release(Task task, Servers servers) {
        Target home = servers.target(task);
        WayBack.read(home.state(task.name()).read())
                .filter(way -> !way.released())
                .ifPresent(way -> {
                    StateStore store = Servers.lock(home, task);
                    store.write(store.lease(), new WayBack(way.fence(), true).entry(), List.of());
                });
    }
}
