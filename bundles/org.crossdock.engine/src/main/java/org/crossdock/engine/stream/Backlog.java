package org.crossdock.engine.stream;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.crossdock.engine.lane.Lane;
import org.crossdock.engine.state.Ahead;
import org.crossdock.engine.state.Slice;
import org.crossdock.engine.track.Lag;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.source.Change;
import org.crossdock.spi.source.Position;
import org.jspecify.annotations.Nullable;

/**
 * Changes on their way from the thread that reads to the one that writes, bounded in bytes. The reader folds each
 * transaction into the open round, which grows until the writer is free to take it.
 */
final class Backlog implements Intake {

    private static final long LARGEST_HELD = 8 << 20;
    private static final long GLANCE_MILLIS = 100;

    /** A stream that is this far behind loses nothing by letting its rounds grow, and gains much. */
    private static final long BEHIND_MILLIS = 1000;

    private static final long GROWTH_NANOS = Duration.ofMillis(500).toNanos();

    private final Lane lane;
    private final Lag lag;
    private final long limit;
    private final Comparator<Position> order;

    /** Those that are sealed and not yet done, the first of which may be in the writer's hands. */
    private final Deque<Round> sealed = new ArrayDeque<>();

    private Round open;

    /** The changes at which the open round is full. It doubles up to the task's limit. */
    private long full;

    private long sealedBytes;
    private Optional<Ahead> ahead;
    private boolean behind;
    private volatile boolean closed;
    private boolean ended;
    private @Nullable CrossdockException failure;

    /** The transaction in hand, which stays out of the open round until it ends or proves large. Only the reader sees it. */
    private final List<Entry> held = new ArrayList<>();

    private long heldBytes;

    private record Entry(int table, Change change) {}

    Backlog(Lane lane, long firstRound, Optional<Ahead> ahead) {
        full = firstRound;
        this.lane = lane;
        this.ahead = ahead;
        lag = lane.progress().lag();
        order = lane.log().order();
        limit = lane.bufferBytes();
        open = new Round(new Batch(lane), false, written());
    }

    private List<Slice> written() {
        return ahead.map(Ahead::slices).orElse(List.of());
    }

    @Override
    public void change(int table, Change change) {
        held.add(new Entry(table, change));
        if (change instanceof Change.Insert insert) {
            heldBytes += insert.row().length;
        } else if (change instanceof Change.Update update) {
            heldBytes += update.before().length + update.after().length;
        } else if (change instanceof Change.Delete delete) {
            heldBytes += delete.before().length;
        } else if (change instanceof Change.Replay replay) {
            heldBytes += replay.command().bytes();
        }
        if (heldBytes + (long) held.size() * Fold.ROW_OVERHEAD >= Math.min(LARGEST_HELD, limit / 4)) {
            spill();
        }
    }

    /** The stream may end before this transaction does, so those before it must be able to commit alone. */
    private synchronized void spill() {
        if (open.end != null) {
            seal();
        }
        foldHeld();
        if (open.bytes() >= limit / 4) {
            seal();
        }
        awaitRoom();
    }

    @Override
    public synchronized void commit(Position position, long ageMillis) {
        long committedAt = lag.heard(position, ageMillis);
        behind = ageMillis >= BEHIND_MILLIS;
        if (!held.isEmpty() || open.end == null && (open.changes > 0 || open.continues)) {
            foldHeld();
            if (open.changedUpTo == null) {
                open.begunAt = System.nanoTime();
                open.committedAt = committedAt;
                lag.waiting(committedAt);
                notifyAll();
            }
            open.changedUpTo = position;
        }
        open.end = position;
        if (ahead.isPresent() && order.compare(position, ahead.get().position()) >= 0) {
            ahead = Optional.empty();
            seal();
        } else if (open.bytes() >= limit / 2
                || open.changes >= Math.min(full, lane.pace().slice())) {
            full = Math.min(2 * full, lane.task().stream().batchRows());
            seal();
        }
        awaitRoom();
    }

    /** Until the caller sets its end again, the round cannot be committed. So it stays if a change is refused. */
    private void foldHeld() {
        open.end = null;
        for (Entry entry : held) {
            open.batch.add(entry.table(), entry.change());
        }
        open.changes += held.size();
        open.loggedBytes += heldBytes;
        held.clear();
        heldBytes = 0;
    }

    private void seal() {
        sealed.add(open);
        sealedBytes += open.bytes();
        open = new Round(open.batch.next(), open.end == null, written());
        notifyAll();
    }

    private void awaitRoom() {
        while (!sealed.isEmpty() && sealedBytes + open.bytes() >= limit && !closed) {
            pause(GLANCE_MILLIS);
        }
    }

    /** The oldest round, which stays here until it is {@link #done}. With none at hand, it waits a moment. */
    synchronized Optional<Round> next() {
        if (sealed.isEmpty() && !isRipe()) {
            if (failure != null) {
                throw failure;
            }
            pause(GLANCE_MILLIS);
        }
        if (sealed.isEmpty() && open.end != null && (open.changedUpTo == null || isRipe())) {
            seal();
        }
        return Optional.ofNullable(sealed.peek());
    }

    private boolean isRipe() {
        return open.end != null
                && (ended || open.changedUpTo != null && (!behind || System.nanoTime() - open.begunAt >= GROWTH_NANOS));
    }

    synchronized void done() {
        sealedBytes -= sealed.remove().bytes();
        lag.applied(Stream.concat(sealed.stream(), Stream.of(open))
                .filter(round -> round.changedUpTo != null)
                .mapToLong(round -> round.committedAt)
                .findFirst());
        notifyAll();
    }

    /** Nothing more will come. */
    synchronized void end() {
        ended = true;
        notifyAll();
    }

    /** The writer meets the failure only after the rounds before it. */
    synchronized void fail(CrossdockException cause) {
        failure = cause;
        end();
    }

    synchronized boolean isDrained() {
        return ended && failure == null && sealed.isEmpty() && open.end == null;
    }

    synchronized void close() {
        closed = true;
        notifyAll();
    }

    boolean isClosed() {
        return closed;
    }

    private void pause(long millis) {
        try {
            wait(millis);
        } catch (InterruptedException e) {
            lane.halt().request();
            closed = true;
        }
    }
}
