package org.crossdock.engine.stream;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.crossdock.engine.Run;
import org.crossdock.engine.lane.Lane;
import org.crossdock.engine.progress.ChangeCounts;
import org.crossdock.engine.progress.Rates.Bottleneck;
import org.crossdock.engine.state.Checkpoint;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.source.ChangeFeed;
import org.crossdock.spi.source.Position;
import org.crossdock.spi.target.RowWriter;
import org.crossdock.spi.target.SchemaWriter;

/**
 * Applies a source's changes. Each transaction of the target holds whole transactions of the source, as many as were
 * waiting, and the position after them.
 */
public final class StreamPhase {
    private static final long IDLE_CHECKPOINT = Duration.ofSeconds(1).toNanos();
    private static final long SURVEY = Duration.ofMinutes(1).toNanos();
    private static final Duration BEHIND = Duration.ofSeconds(2);

    private final Lane lane;
    private final Backlog backlog;
    private final Comparator<Position> order;
    private final Optional<Position> goal;
    private Checkpoint reached;
    private long lastCommit = System.nanoTime() - IDLE_CHECKPOINT;
    private long lastSurvey = System.nanoTime();

    public StreamPhase(Lane lane, Run.Until until) {
        this.lane = lane;
        backlog = new Backlog(lane.halt());
        order = lane.log().order();
        goal = until == Run.Until.CAUGHT_UP ? Optional.of(lane.log().end()) : Optional.empty();
        reached =
                new Checkpoint(lane.journal().read().checkpoint().orElseThrow().position(), Optional.empty());
    }

    public void run() {
        lane.progress().reach(reached);
        try (RowWriter writer = lane.openRowWriter();
                ChangeFeed feed = lane.log().open(lane.plan().subscription(), reached.position())) {
            lane.halt().start("log", () -> read(feed));
            try {
                apply(writer, feed);
            } finally {
                backlog.close();
            }
        }
        if (lane.halt().failure().isEmpty()) {
            try (SchemaWriter schema = lane.target().openSchemaWriter()) {
                lane.advanceCounters(schema);
            }
        }
        lane.halt().check();
        lane.requireSourceUnchanged();
    }

    private void read(ChangeFeed feed) {
        try {
            while (!backlog.isClosed()) {
                feed.read(backlog);
            }
        } catch (CrossdockException e) {
            backlog.fail(e);
        }
    }

    private void apply(RowWriter writer, ChangeFeed feed) {
        Batch batch = new Batch(lane.plan(), writer);
        // The start of a transaction whose end has not come yet.
        List<Backlog.Piece> unended = new ArrayList<>();
        while (!lane.halt().isRequested() && !caughtUp(reached.position())) {
            long clock = System.nanoTime();
            List<Backlog.Piece> pieces = backlog.take(lane.pace().slice());
            if (reached.lag().filter(lag -> lag.compareTo(BEHIND) > 0).isPresent()) {
                lane.tracker().charge(Bottleneck.SOURCE, clock);
            }
            int ended = lastEnd(pieces) + 1;
            if (ended > 0) {
                unended.addAll(pieces.subList(0, ended));
                write(batch, unended);
                commit(batch, writer, feed, pieces.get(ended - 1));
            }
            unended.addAll(pieces.subList(ended, pieces.size()));
            if (unended.stream().mapToLong(Backlog.Piece::bytes).sum() >= Backlog.LIMIT_BYTES / 4) {
                write(batch, unended);
            }
        }
    }

    private static int lastEnd(List<Backlog.Piece> pieces) {
        int last = pieces.size() - 1;
        while (last >= 0 && pieces.get(last).end().isEmpty()) {
            last--;
        }
        return last;
    }

    private void write(Batch batch, List<Backlog.Piece> pieces) {
        long clock = System.nanoTime();
        lane.pace()
                .admit(
                        pieces.stream()
                                .mapToLong(piece -> piece.entries().size())
                                .sum(),
                        pieces.stream().mapToLong(Backlog.Piece::bytes).sum(),
                        lane.halt(),
                        rows -> {});
        clock = lane.tracker().charge(Bottleneck.THROTTLE, clock);
        for (Backlog.Piece piece : pieces) {
            piece.entries().forEach(entry -> batch.add(entry.table(), entry.change()));
            lane.tracker().streamed(piece.entries().isEmpty() ? 0 : piece.bytes());
        }
        pieces.clear();
        batch.flush();
        lane.tracker().charge(Bottleneck.TARGET, clock);
    }

    private void commit(Batch batch, RowWriter writer, ChangeFeed feed, Backlog.Piece last) {
        Position position = last.end().orElseThrow();
        Map<Integer, ChangeCounts> totals = new HashMap<>(batch.takeCounts());
        if (totals.isEmpty() && System.nanoTime() - lastCommit < IDLE_CHECKPOINT && !caughtUp(position)) {
            return;
        }
        Checkpoint checkpoint = new Checkpoint(
                position,
                Optional.of(Duration.ofMillis(TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - last.committedAt()))));
        Map<String, String> entries = new HashMap<>(lane.entries().checkpoint(checkpoint));
        totals.replaceAll(
                (table, counts) -> lane.progress().tables().get(table).changes().plus(counts));
        totals.forEach((table, counts) -> entries.putAll(lane.entries().changes(table, counts)));
        writer.commit(entries);
        lastCommit = System.nanoTime();
        reached = checkpoint;
        totals.forEach((table, counts) -> lane.progress().tables().get(table).changed(counts));
        lane.progress().reach(checkpoint);
        feed.acknowledge(position);
        if (lastCommit - lastSurvey > SURVEY) {
            // No log tells of every change to the schema: PostgreSQL's has no new tables.
            lane.requireSourceUnchanged();
            lastSurvey = System.nanoTime();
        }
    }

    private boolean caughtUp(Position position) {
        return goal.isPresent() && order.compare(position, goal.get()) >= 0;
    }
}
