package org.crossdock.engine.inline;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.crossdock.engine.Verification.RowDifference;
import org.crossdock.engine.connect.Servers;
import org.crossdock.engine.lane.Lane;
import org.crossdock.engine.progress.CheckProgress.Counts;
import org.crossdock.engine.progress.CheckProgress.OpenMismatch;
import org.crossdock.engine.state.Checked;
import org.crossdock.engine.stream.Key;
import org.crossdock.engine.track.Failures;
import org.crossdock.engine.track.Halt;
import org.crossdock.engine.verify.Recheck;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.TableName;
import org.crossdock.task.Task;
import org.jspecify.annotations.Nullable;

/** Compares the target with what was written, in rounds on one thread. None of its failures reaches the stream. */
final class Checker implements CheckedTable.Verdicts {
    private static final Duration INTERVAL = Duration.ofSeconds(1);

    /** The time between two looks at the open mismatches doubles up to this. */
    private static final Duration LONGEST_REVIEW_DELAY = Duration.ofMinutes(1);

    private final Task task;
    private final Lane lane;
    private final Supplier<Servers> connecting;
    private final CheckQueue queue;
    private final Mirror mirror;
    private final Halt stopped = new Halt();
    private final Counts earlier;
    private final Mismatches mismatches;

    /** Those that have rows to read or to judge. */
    private final Set<CheckedTable> busy = new LinkedHashSet<>();

    private final Set<TableName> reported = new HashSet<>();
    private long compared;
    private long skipped;
    private long droppedRows;
    private Optional<Problem> failure = Optional.empty();
    private Checked saved;
    private @Nullable Instant now;
    private Duration reviewDelay = Duration.ZERO;
    private Instant reviewed = Instant.now();

    Checker(Task task, Lane lane, Supplier<Servers> connecting, CheckQueue queue) {
        this.task = task;
        this.lane = lane;
        this.connecting = connecting;
        this.queue = queue;
        mirror = new Mirror(task, lane.plan().source().engine(), connecting);
        saved = Checked.read(lane.plan().id(), lane.journal().store().read()).orElse(Checked.NOTHING);
        earlier = saved.counts();
        mismatches = new Mismatches(saved.open());
        lane.progress().checked(saved.progress());
    }

    /** Goes on until the queue has ended. */
    void run() {
        for (boolean last = false; !last; ) {
            last = queue.hasEnded();
            boolean whole = round(last);
            if (!last) {
                publish();
                if (whole) {
                    queue.gather(INTERVAL);
                } else {
                    stopped.await(INTERVAL);
                }
            }
        }
        mirror.reset();
        queue.close();
        busy.forEach(table -> skipped(table.clear()));
        publish();
    }

    /** Any thread may call it. */
    void stop() {
        stopped.request();
        queue.close();
        mirror.cut();
    }

    /** Returns whether it came to its end. Until the target can be read again it takes nothing more, so the queue drops the oldest. */
    private boolean round(boolean last) {
        try {
            stopped.check();
            if (failure.isPresent()) {
                mirror.reader();
            }
            takeIn();
            long before = compared;
            Map<CheckedTable, Problem> unreadable = compare();
            queue.release();
            List<CheckedTable> tables = takeIn();
            // A table that has been altered or let go meanwhile had its reason.
            unreadable.keySet().removeIf(table -> !tables.contains(table));
            unreadable.keySet().removeAll(mirror.refresh(List.copyOf(unreadable.keySet())));
            failure = unreadable.values().stream().findAny().or(() -> failure.filter(any -> compared == before));
            review(tables, last);
            return true;
        } catch (RuntimeException | OutOfMemoryError thrown) {
            mirror.reset();
            failure = stopped.isRequested()
                    ? failure
                    : Optional.of(Failures.problems(thrown).get(0));
            return false;
        }
    }

    /** Folds what has been committed, and judges the suspects that it leaves. Returns the tables as they are now. */
    private List<CheckedTable> takeIn() {
        CheckQueue.Taken taken = queue.take();
        if (taken.gap()) {
            busy.forEach(table -> droppedRows += table.clear());
        }
        for (Written batch : taken.batches()) {
            for (Written.Step step : batch.steps) {
                CheckedTable table = batch.stretch.tables().get(step.table());
                busy.add(table);
                if (table.expect(step.write())) {
                    batch.stretch.below(step.table()).forEach(CheckedTable::noteCascade);
                }
            }
        }
        Set<CheckedTable> current = Set.copyOf(taken.stretch().tables());
        busy.stream().filter(table -> !current.contains(table)).forEach(table -> skipped(table.clear()));
        // What was read as the wrong type is read again.
        mirror.refresh(busy.stream().filter(CheckedTable::hasSuspects).toList()).forEach(CheckedTable::acquit);
        now = null;
        busy.forEach(table -> table.judge(this));
        busy.removeIf(table -> !table.hasUnread());
        return taken.stretch().tables();
    }

    /** One table that cannot be read does not keep the others from it. */
    private Map<CheckedTable, Problem> compare() {
        Map<CheckedTable, Problem> unreadable = new HashMap<>();
        mirror.describe(busy);
        for (CheckedTable table : busy) {
            stopped.check();
            mirror.reader();
            try {
                mirror.readBack(table)
                        .ifPresentOrElse(by -> table.compare(by, mirror, this), () -> skipped(table.clear()));
            } catch (RuntimeException thrown) {
                Problem problem = Failures.problems(thrown).get(0);
                if (problem.retriable()) {
                    throw thrown;
                }
                mirror.reset();
                skipped(table.clear());
                unreadable.put(table, problem);
            }
        }
        return unreadable;
    }

    /** A repair, or a write that was not checked, may have mended a row. */
    private void review(List<CheckedTable> tables, boolean last) {
        if (mismatches.isEmpty()) {
            reviewDelay = INTERVAL;
            reviewed = Instant.now();
        } else if (last || Instant.now().isAfter(reviewed.plus(reviewDelay))) {
            publish();
            reviewDelay = Collections.min(List.of(reviewDelay.multipliedBy(2).plus(INTERVAL), LONGEST_REVIEW_DELAY));
            reviewed = Instant.now();
            String id = lane.plan().id();
            try (Servers servers = connecting.get()) {
                mismatches.keepOnly(Checked.unsettled(
                        id,
                        mismatches.all(),
                        servers.target(task).state(task.name()).read()));
                if (!mismatches.isEmpty()) {
                    mismatches.compareWithSource(tables, new Recheck(task, Servers.spec(task, id), servers, stopped));
                }
            }
        }
    }

    @Override
    public void same(CheckedTable table, Key key, boolean whole) {
        compared++;
        if (whole) {
            mismatches.close(table, key.bytes());
        }
    }

    @Override
    public void differs(CheckedTable table, Key key, RowDifference how) {
        now = now == null ? lane.journal().store().now() : now;
        compared++;
        OpenMismatch mismatch = mismatches.add(table, key, how, now);
        if (reported.add(table.target())) {
            lane.tracker().note(List.of("The inline check found a mismatch. " + mismatch.problem()));
        }
    }

    @Override
    public void skipped(long rows) {
        skipped += rows;
    }

    private void publish() {
        Checked state = new Checked(
                earlier.plus(queue.unchecked()).plus(new Counts(compared, skipped, 0, droppedRows)),
                mismatches.all(),
                failure);
        lane.progress().checked(state.progress());
        failure.ifPresent(
                problem -> lane.tracker().note(List.of("The inline check failed, and the stream goes on. " + problem)));
        try {
            if (!state.equals(saved)) {
                lane.journal().write(state.entry(lane.plan().id()));
                saved = state;
            }
        } catch (CrossdockException lost) {
            // The stream meets the same on that connection, and deals with it.
        }
    }
}
