package org.crossdock.engine.station;

import java.time.Duration;
import java.util.List;
import org.crossdock.engine.lane.Lane;
import org.crossdock.engine.merge.Convoy;
import org.crossdock.engine.phase.Carrier;
import org.crossdock.engine.plan.Plan;
import org.crossdock.engine.plan.Planner;
import org.crossdock.engine.progress.Progress;
import org.crossdock.engine.state.Bulletin;
import org.crossdock.engine.work.Headway;
import org.crossdock.engine.work.Message;
import org.crossdock.engine.work.WorkItem;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.target.Target;
import org.crossdock.task.Task;

/** Carries one source for a leader elsewhere. It plans from the stored state, as a run does that is resumed. */
final class Carrying {
    private static final Duration REPORTING = Bulletin.INTERVAL.dividedBy(2);

    private final Duty duty;
    private final WorkItem.Carry item;
    private int notesTold;

    Carrying(Duty duty, WorkItem.Carry item) {
        this.duty = duty;
        this.item = item;
    }

    void run() {
        Message.Ticket ticket = duty.next().ticket();
        Task task = duty.means.task();
        Target target = duty.openTarget();

        Plan plan = Planner.plan(
                task,
                target,
                server -> duty.servers.source(task, server),
                target.state(task.name()).read(),
                source -> source.id().equals(item.terms().sourceId()));
        CrossdockException.throwIfAny(plan.problems());
        Lane lane = duty.lane(plan.sources().get(0).makingOnly(item.objects()), target)
                .in(duty.means.crew());
        Carrier carrier = Carrier.of(task, item.until(), duty.servers, duty.means.connecting());
        duty.tracker.begin();
        duty.tracker.follow(List.of(lane.progress()));
        duty.halt.start("reports", () -> {
            for (; !duty.halt.isRequested(); duty.halt.await(REPORTING)) {
                report(ticket);
            }
        });
        try {
            carrier.carry(lane, new Convoy(List.of(lane)));
        } finally {
            report(ticket);
        }
    }

    private synchronized void report(Message.Ticket ticket) {
        Progress now = duty.tracker.progress(false);
        List<String> notes =
                List.copyOf(now.notes().subList(notesTold, now.notes().size()));
        notesTold += notes.size();
        duty.report(
                ticket,
                new Headway.Carried(
                        Bulletin.ofPart(now.rates(), duty.tracker.news()).entry(), notes));
    }
}
