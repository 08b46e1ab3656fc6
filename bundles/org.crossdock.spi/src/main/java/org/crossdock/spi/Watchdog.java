package org.crossdock.spi;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.Socket;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a connection that has stalled: its socket is open, and no byte moves. A socket's own time-out cannot do that, since it
 * does not hold for writes, and cannot tell a stall from an index build.
 *
 * <p>The drivers do not show their traffic, but the thread in their call does: one that is runnable and uses no processor time is
 * blocked on its socket, and each byte that comes or goes wakes it.
 */
public final class Watchdog {
    private static final Duration LOOK = Duration.ofMillis(250);

    /** No more are needed, and a short run is spared loading the JDK's management classes. */
    private static final int LOOKS_IN_PATIENCE = 15;

    /** For an answer that the server sent just before it was asked. */
    private static final Duration IN_TRANSIT = Duration.ofSeconds(1);

    private static final Set<Watchdog> ALL = ConcurrentHashMap.newKeySet();
    private static final ThreadLocal<Watchdog> OWN = ThreadLocal.withInitial(Watchdog::new);

    private final Thread thread = Thread.currentThread();
    private volatile @Nullable Line line;
    private volatile boolean called;
    private volatile boolean asking;
    private long processorTime;

    /** Counted in looks, so that the time for which this whole process is frozen does not count. */
    private Duration still = Duration.ZERO;

    private Duration unseen = Duration.ZERO;

    /** A connection. */
    public interface Line {
        /** How long it may stand still before the server is asked why. */
        Duration patience();

        /** Asks over a new connection. A server that cannot be reached is not at work. */
        boolean isServerAtWork();

        /** Has the call that is blocked on it fail. */
        void cut();
    }

    /** The time of one call. */
    public interface Watch extends AutoCloseable {
        @Override
        void close();
    }

    private Watchdog() {
        synchronized (ALL) {
            if (ALL.isEmpty()) {
                start(Watchdog::patrol);
            }
            ALL.add(this);
        }
    }

    /** Takes this thread to be waiting for that line until the result is closed, but for the calls within. */
    public static Watch over(Line line) {
        Watchdog own = OWN.get();
        Line outer = own.line;
        own.line = line;
        if (!own.called) {
            own.called = true;
        }
        return () -> own.line = outer;
    }

    /** Closes a socket at once. With TLS a plain close would wait for a blocked write. */
    public static void cut(Socket socket) {
        try (socket) {
            socket.setSoLinger(true, 0);
        } catch (IOException e) {
            // It is closed already.
        }
    }

    /** What a call fails with once its line has been cut. */
    public static Problem stalled(Address server, Duration patience) {
        return new Problem(
                Problem.Code.CONNECTION,
                server.toString(),
                "A connection stood still for " + patience.toSeconds()
                        + " s, and the server was not seen to work for it.",
                "Look at the network, and at any firewall or proxy on the way.");
    }

    private static void patrol() {
        while (watchesAny()) {
            LockSupport.parkNanos(LOOK.toNanos());
            ALL.stream().filter(watchdog -> !watchdog.asking).forEach(Watchdog::look);
        }
    }

    /** The patrol ends with the last watched thread, or it would keep our classes in a process that outlives them. */
    private static boolean watchesAny() {
        synchronized (ALL) {
            ALL.removeIf(watchdog -> !watchdog.thread.isAlive());
            return !ALL.isEmpty();
        }
    }

    private void look() {
        Line watched = line;
        unseen = unseen.plus(LOOK);
        if (watched != null && unseen.multipliedBy(LOOKS_IN_PATIENCE).compareTo(watched.patience()) < 0) {
            return;
        }
        still = watched == null || hasMoved() ? Duration.ZERO : still.plus(unseen);
        unseen = Duration.ZERO;
        if (watched != null && still.compareTo(watched.patience()) >= 0) {
            still = Duration.ZERO;
            asking = true;
            start(() -> ask(watched));
        }
    }

    private void ask(Line watched) {
        try {
            if (!watched.isServerAtWork()) {
                LockSupport.parkNanos(IN_TRANSIT.toNanos());
                if (!hasMoved()) {
                    watched.cut();
                }
            }
        } finally {
            asking = false;
        }
    }

    /** Since this was last asked. */
    private boolean hasMoved() {
        if (called || thread.getState() != Thread.State.RUNNABLE) {
            called = false;
            return true;
        }
        long before = processorTime;
        processorTime = ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId());
        return processorTime != before || processorTime < 0;
    }

    private static void start(Runnable work) {
        Thread thread = new Thread(work, "crossdock-watchdog");
        thread.setDaemon(true);
        thread.start();
    }
}
