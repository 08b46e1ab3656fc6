package org.crossdock.engine.track;

import java.time.Duration;
import java.util.function.LongConsumer;

/** Holds workers back while a run is paused or throttled. */
public final class Pace {
    private static final int SLICES_PER_SECOND = 10;
    private static final long GLANCE = Duration.ofMillis(50).toNanos();

    private volatile boolean paused;
    private volatile long rowsPerSecond;
    private long nextTurn = System.nanoTime();

    public void setPaused(boolean value) {
        paused = value;
    }

    public boolean isPaused() {
        return paused;
    }

    public synchronized void setThrottle(long limit) {
        rowsPerSecond = Math.max(0, limit);
        nextTurn = System.nanoTime();
    }

    /** The most rows that should be moved in one go. */
    public long slice() {
        long limit = rowsPerSecond;
        return limit == 0 ? Long.MAX_VALUE : Math.max(1, limit / SLICES_PER_SECOND);
    }

    /** Waits until so many rows may be moved, telling of each slice as its turn comes. */
    public void admit(long rows, Halt halt, LongConsumer admitted) {
        long left = rows;
        do {
            long slice = Math.min(left, slice());
            long turn = book(slice);
            halt.check();
            while (paused || rowsPerSecond > 0 && System.nanoTime() - turn < 0) {
                halt.await(Duration.ofNanos(paused ? GLANCE : Math.min(GLANCE, turn - System.nanoTime())));
                halt.check();
            }
            admitted.accept(slice);
            left -= slice;
        } while (left > 0);
    }

    private synchronized long book(long rows) {
        long turn = Math.max(nextTurn, System.nanoTime());
        nextTurn = rowsPerSecond == 0 ? turn : turn + (long) (rows * 1e9 / rowsPerSecond);
        return turn;
    }
}
