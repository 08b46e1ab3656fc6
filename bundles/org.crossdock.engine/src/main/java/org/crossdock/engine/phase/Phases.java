package org.crossdock.engine.phase;

import java.util.List;
import org.crossdock.engine.Run;
import org.crossdock.engine.copy.CopyPhase;
import org.crossdock.engine.follow.Following;
import org.crossdock.engine.lane.Lane;
import org.crossdock.engine.merge.Convoy;
import org.crossdock.engine.plan.SourcePlan;
import org.crossdock.engine.progress.Phase;
import org.crossdock.engine.state.SourceState;
import org.crossdock.engine.stream.Onlooker;
import org.crossdock.engine.track.Failures;

/** Takes one source through the phases that its state says are still to do. */
public record Phases(Lane lane, Run.Until until) {
    public void run(Onlooker onlooker, Convoy convoy) {
        lane.halt().guard(() -> advance(onlooker, convoy));
        if (lane.task().mode().streams()
                && lane.halt()
                        .failure()
                        .filter(failure -> !Failures.retriable(failure))
                        .isPresent()) {
            leaveNothingBehind();
        }
    }

    private void advance(Onlooker onlooker, Convoy convoy) {
        load();
        if (lane.task().mode().streams()) {
            new Following(lane, until, onlooker, convoy).run();
        }
    }

    /** All that comes before the stream. */
    public void load() {
        SourcePlan plan = lane.plan();
        lane.begin();
        Phase phase = plan.state().phase();
        if (phase == Phase.SCHEMA) {
            lane.changeSchema(schema -> lane.create(plan.ownTargets(), schema));
            lane.reach(Phase.COPY);
        } else if (phase == Phase.DONE) {
            lane.tracker()
                    .note(List.of("The copy of source " + plan.id()
                            + " was already complete, so nothing of it is copied. To copy it again, reset the task."));
        } else if (!plan.objects().partitions().isEmpty()) {
            // The source has gained partitions since, and their rows need a place.
            lane.changeSchema(schema -> lane.make(plan.objects().partitions(), schema));
        }
        if (phase.compareTo(Phase.COPY) <= 0) {
            new CopyPhase(lane).copy();
        } else if (phase == Phase.INDEXES) {
            new CopyPhase(lane).index();
        }
        if (phase.compareTo(Phase.INDEXES) <= 0) {
            lane.changeSchema(schema -> {
                if (phase != Phase.SCHEMA) {
                    // What the target refused in an earlier run is tried, and told, again.
                    lane.make(plan.objects().before(), schema);
                }
                lane.finish(schema);
            });
            lane.reach(lane.task().mode().streams() ? Phase.STREAM : Phase.DONE);
        }
    }

    /** A slot that no copied row depends on would only fill the source's disk. */
    private void leaveNothingBehind() {
        SourceState state = lane.journal().read();
        if (state.phase() == Phase.COPY && !state.hasCopiedRows()) {
            lane.journal().dropCheckpoint();
            lane.log().unsubscribe(state.subscription());
        }
    }
}
