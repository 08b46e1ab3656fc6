package org.crossdock.engine.stream;

import java.util.Comparator;
import org.crossdock.engine.track.Halt;
import org.crossdock.spi.source.Change;
import org.crossdock.spi.source.ChangeFeed;
import org.crossdock.spi.source.ChangeLog;
import org.crossdock.spi.source.ChangeSink;
import org.crossdock.spi.source.Position;
import org.crossdock.spi.source.Reshape;
import org.crossdock.spi.source.Subscription;

/** Reads a source's log between two positions, with a new feed after each change of schema. It acknowledges nothing. */
public final class LogScan implements ChangeSink {
    private final Comparator<Position> order;
    private final Position end;
    private final Reader reader;
    private Position reached;
    private boolean feedEnded;

    public interface Reader {
        /** For the next feed. */
        Subscription subscription();

        /** It may also get some from just past the end. */
        void change(int table, Change change);

        /** One that lies before the end. Unless this fails, the next feed goes on after it. */
        void reshape(Reshape reshape);

        default boolean wantsMore() {
            return true;
        }
    }

    private LogScan(Comparator<Position> order, Position from, Position end, Reader reader) {
        this.order = order;
        this.end = end;
        this.reader = reader;
        reached = from;
    }

    /** Returns how far it read. */
    public static Position read(ChangeLog log, Position from, Position end, Halt halt, Reader reader) {
        LogScan scan = new LogScan(log.order(), from, end, reader);
        while (scan.goesOn()) {
            scan.feedEnded = false;
            try (ChangeFeed feed = log.open(reader.subscription(), scan.reached)) {
                while (!scan.feedEnded && scan.goesOn()) {
                    halt.check();
                    feed.read(scan);
                }
            }
        }
        return scan.reached;
    }

    private boolean goesOn() {
        return order.compare(reached, end) < 0 && reader.wantsMore();
    }

    @Override
    public void change(int table, Change change) {
        reader.change(table, change);
    }

    @Override
    public void commit(Position position, long ageMillis) {
        reached = position;
    }

    @Override
    public void reshape(Reshape reshape) {
        feedEnded = true;
        if (goesOn()) {
            reader.reshape(reshape);
            reached = reshape.resumeAt();
        }
    }

    @Override
    public void tablesAppeared() {
        // The catalog tells of them.
    }
}
