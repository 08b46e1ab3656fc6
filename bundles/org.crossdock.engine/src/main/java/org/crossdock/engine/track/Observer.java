package org.crossdock.engine.track;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.crossdock.engine.progress.Custody;
import org.crossdock.engine.progress.Ending;
import org.crossdock.engine.progress.Progress;
import org.crossdock.engine.progress.Rates;
import org.crossdock.engine.state.Bulletin;
import org.crossdock.engine.state.Checked;
import org.crossdock.engine.state.CutoverState;
import org.crossdock.engine.state.Entries;
import org.crossdock.engine.state.Farewell;
import org.crossdock.engine.state.Orders;
import org.crossdock.engine.state.PendingChange;
import org.crossdock.engine.state.Remarks;
import org.crossdock.engine.state.StreamEntries;
import org.crossdock.engine.state.Waits;
import org.crossdock.spi.Problem;
import org.crossdock.spi.target.StateStore;

/**
 * Makes a task's progress of what its target holds. The whole state of a large task takes long to read, so it is read only now
 * and then, and the runner's bulletins are laid over it meanwhile.
 */
public final class Observer {
    /** Reading the whole state takes at most one part in so many of the time. */
    private static final int REST = 20;

    private final String task;
    private final boolean live;
    private Tracker tracker;
    private List<SourceTracker> sources = List.of();
    private Optional<Farewell> farewell = Optional.empty();
    private Optional<CutoverState> cutover = Optional.empty();
    private Optional<Bulletin> last = Optional.empty();
    private List<Object> milestone = List.of();
    private long wholeDue = System.nanoTime();

    /** @param live whether to add what is not committed: open chunks, and the runner's notes */
    public Observer(String task, boolean live) {
        this.task = task;
        this.live = live;
        tracker = new Tracker(task);
    }

    public Progress look(StateStore store) {
        // First, so that a slow reading does not make a bulletin look old.
        Instant now = store.now();
        long began = System.nanoTime();
        boolean whole = sources.isEmpty() || began - wholeDue >= 0;
        wholeDue = whole ? began : wholeDue;
        Map<String, String> stored = whole ? store.read() : store.read(Bulletin.PREFIX);
        boolean locked = store.isLocked();
        Optional<Bulletin> bulletin = Bulletin.read(stored);
        List<Object> reached = List.of(locked, bulletin.map(news -> milestone(news, now)));
        if (!whole && !reached.equals(milestone)) {
            wholeDue = began;
            return look(store);
        }
        milestone = reached;
        if (!bulletin.map(Bulletin::run).equals(last.map(Bulletin::run))) {
            tracker = new Tracker(task);
        }
        if (live && (whole || !bulletin.map(Bulletin::remarks).equals(last.map(Bulletin::remarks)))) {
            Remarks remarks = Remarks.read(whole ? stored : store.read(Remarks.KEY));
            tracker.note(remarks.notes());
            tracker.warn(remarks.warnings());
        }
        last = bulletin;
        if (whole) {
            takeIn(stored, now);
            wholeDue = began + REST * (System.nanoTime() - began);
        }
        return progress(Orders.read(stored), locked, now);
    }

    public List<Problem> warnings() {
        return tracker.warnings().orElse(List.of());
    }

    /** What cannot change without much else changing. */
    private static List<Object> milestone(Bulletin news, Instant now) {
        return List.of(
                news.run(),
                news.ended(),
                news.isFreshAt(now),
                news.retrying().isPresent(),
                news.sources().stream().map(Bulletin.Source::phase).toList());
    }

    private void takeIn(Map<String, String> stored, Instant now) {
        List<SourceTracker> ofRows = Entries.readAll(stored).stream()
                .map(state -> {
                    SourceTracker source = new SourceTracker(state);
                    Entries entries = new Entries(state.id());
                    new StreamEntries(entries).readPulse(stored).ifPresent(pulse -> source.recall(pulse, now));
                    source.leavesOut(entries.readUnfollowed(stored));
                    Checked.read(state.id(), stored).map(Checked::progress).ifPresent(source::checked);
                    return source;
                })
                .toList();
        sources = ofRows.isEmpty() ? SourceTracker.ofReplicas(stored) : ofRows;
        farewell = Farewell.read(stored);
        cutover = CutoverState.read(stored);
        tracker.follow(sources);
        tracker.standAt(PendingChange.open(stored));
        tracker.await(Waits.read(stored));
        tracker.note(cutover.flatMap(CutoverState::warning).stream().toList());
    }

    private Progress progress(Orders orders, boolean locked, Instant now) {
        Custody.State state = state(locked, now);
        Optional<Bulletin> fresh = last.filter(any -> state == Custody.State.ANSWERING);
        if (live) {
            fresh.ifPresent(news -> news.sources().forEach(told -> sources.forEach(source -> source.recall(told))));
        }
        Optional<Bulletin> present =
                last.filter(any -> state == Custody.State.ANSWERING || state == Custody.State.SILENT);
        Optional<Bulletin> obedient = present.filter(news -> news.heeded().equals(orders.stamp()));
        boolean over = cutover.flatMap(CutoverState::crossing).isPresent();
        Optional<Problem> retrying = fresh.flatMap(Bulletin::retrying);
        retrying.ifPresentOrElse(tracker::retrying, () -> tracker.follow(sources));
        Custody custody = new Custody(
                state,
                last.map(Bulletin::run).orElse(""),
                last.map(Bulletin::runner),
                last.map(news -> news.ageAt(now)).orElse(Duration.ZERO),
                orders.pausedBy().filter(any -> !over),
                present.filter(any -> obedient.isPresent() || orders.throttle().isEmpty())
                        .map(news -> OptionalLong.of(news.throttle()))
                        .orElse(orders.throttle()),
                present.isPresent() && obedient.isEmpty(),
                ending(state, over).map(said -> said.seenAt(now)));
        return tracker.snapshot(
                        System.nanoTime(),
                        locked || retrying.isPresent(),
                        obedient.map(Bulletin::paused).orElse(custody.pausedBy().isPresent()),
                        last.map(Bulletin::elapsed).orElse(Duration.ZERO),
                        fresh.map(Bulletin::rates).orElse(Rates.NONE))
                .in(custody);
    }

    /** A runner lets go of the lock between two attempts, so it is taken at its word for as long as that is fresh. */
    private Custody.State state(boolean locked, Instant now) {
        if (cutover.isPresent() && (locked || cutover.get().crossing().isPresent())) {
            return locked && !cutover.get().done() ? Custody.State.CUTOVER : Custody.State.FREE;
        }
        Optional<Bulletin> open = last.filter(news -> !news.ended());
        if (open.filter(news -> news.isFreshAt(now)).isPresent()) {
            return Custody.State.ANSWERING;
        }
        return !locked ? Custody.State.FREE : open.isPresent() ? Custody.State.SILENT : Custody.State.OTHER;
    }

    /** A cutover takes the lease, so the run that it ends cannot say so. */
    private Optional<Farewell> ending(Custody.State state, boolean cutOver) {
        Optional<Bulletin> unended = last.filter(news -> !news.ended() && state == Custody.State.FREE);
        return cutOver
                ? unended.map(news -> Farewell.of(news, Ending.Kind.FINISHED, List.of()))
                : unended.map(Farewell::vanished).or(() -> farewell);
    }
}
