package org.crossdock.connector.postgres;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.crossdock.spi.source.ChangeFeed;
import org.crossdock.spi.source.ChangeSink;
import org.crossdock.spi.source.Position;
import org.jspecify.annotations.Nullable;

/** Reads any large backlog in windows, and from then on the WAL sender. */
final class PgFeed implements ChangeFeed {
    private static final long REST = Duration.ofMillis(20).toNanos();
    private static final long IDLE_REPORT = Duration.ofMillis(250).toNanos();

    private final PgLink link;
    private final PgOutput decoder;
    private final PgWatch watch;
    private final PgStart.Loan loan;
    private final Tapping tapping;
    private final Optional<WalWindows> windows;

    /** What this machine's clock, in milliseconds, read at the server's zero. */
    private final long serverEpoch;

    private volatile @Nullable WalSender sender;
    private volatile long acknowledged;
    private volatile boolean closed;
    private long reached;
    private long lastReport = System.nanoTime() - IDLE_REPORT;
    private long lastAge = 1;
    private boolean finished;

    PgFeed(PgLink link, String name, Position after, PgWatch watch) {
        this.link = link;
        this.watch = watch;
        loan = PgStart.loan(link.control, name, after);
        decoder = new PgOutput(watch);
        reached = Lsn.of(after);
        acknowledged = reached;
        long serverMillis = Long.parseLong(link.control.text(
                "SELECT (extract(epoch FROM clock_timestamp() - '2000-01-01 00:00Z') * 1000)::bigint"));
        serverEpoch = System.currentTimeMillis() - serverMillis;
        tapping = new Tapping(name, loan.publication(), () -> acknowledged);
        windows = WalWindows.open(link, tapping);
        sender = windows.isPresent() ? null : new WalSender(link, tapping, reached);
    }

    @Override
    public void read(ChangeSink sink) {
        if (finished) {
            LockSupport.parkNanos(REST);
            return;
        }
        WalSender live = sender;
        if (live != null) {
            live.read(new Reading(sink));
        } else if (!windows.orElseThrow().read(new Reading(sink))) {
            goLive();
        }
        if (finished || watch.hasFound()) {
            finished = true;
            sink.reshape(watch.reshape(Lsn.position(reached)));
        }
    }

    private void goLive() {
        windows.ifPresent(WalWindows::close);
        WalSender live = new WalSender(link, tapping, reached);
        sender = live;
        if (closed) {
            live.close();
        }
    }

    private final class Reading implements Tapping.Listener {
        private final ChangeSink sink;

        Reading(ChangeSink sink) {
            this.sink = sink;
        }

        @Override
        public void message(ByteBuffer message) {
            // A transaction begins with the position of its commit.
            if (decoder.inTransaction() || passes(message.getLong(message.position() + 1))) {
                decoder.decode(message, sink).ifPresent(commit -> {
                    lastAge = Math.max(1, System.currentTimeMillis() - serverEpoch - commit.micros() / 1000);
                    report(commit.end(), lastAge);
                });
            }
        }

        @Override
        public void sentUpTo(long lsn, boolean newest) {
            if (!decoder.inTransaction()
                    && passes(lsn)
                    && (lsn > reached || System.nanoTime() - lastReport > IDLE_REPORT)) {
                report(lsn, newest ? 0 : lastAge);
            }
        }

        /** Whether the feed goes on past a position, having handed over all that committed before it. */
        private boolean passes(long lsn) {
            long passed = Math.max(reached, Math.min(lsn, loan.until()));
            watch.pass(passed, sink);
            finished = watch.hasFound() || passed == loan.until();
            if (finished && passed > reached) {
                report(passed, 1);
            }
            return !finished;
        }

        private void report(long lsn, long ageMillis) {
            reached = Math.max(reached, lsn);
            lastReport = System.nanoTime();
            sink.commit(Lsn.position(reached), ageMillis);
        }
    }

    @Override
    public void acknowledge(Position position) {
        acknowledged = Lsn.of(position);
    }

    @Override
    public void close() {
        closed = true;
        windows.ifPresent(WalWindows::close);
        Optional.ofNullable(sender).ifPresent(WalSender::close);
        watch.close();
    }
}
