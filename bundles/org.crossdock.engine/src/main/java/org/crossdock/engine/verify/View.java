package org.crossdock.engine.verify;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.Optional;
import org.crossdock.spi.Problem;
import org.crossdock.spi.source.Position;
import org.crossdock.spi.source.Snapshot;
import org.crossdock.spi.source.SnapshotReader;
import org.crossdock.spi.target.Lease;

/**
 * A snapshot of each side, and what must be known to compare them. Under a runner the two are of the very same position. With a
 * stream that is stopped, the log names the rows that have changed between them.
 *
 * @param position of the source's snapshot, if the source streams
 * @param lease for a view that writes; nothing else writes to the task's tables until it is closed
 */
record View(
        Map<Side, Snapshot> snapshots,
        Pairing pairing,
        Unapplied unapplied,
        Optional<Position> position,
        Optional<Lease> lease,
        Runnable closing)
        implements AutoCloseable {
    int readers() {
        return snapshots.values().stream()
                .mapToInt(snapshot -> snapshot.readers().size())
                .min()
                .orElse(0);
    }

    SnapshotReader reader(Side side, int number) {
        return requireNonNull(snapshots.get(side)).readers().get(number);
    }

    /** Why a difference that was found in a table might be none. */
    Optional<Problem> doubt(Pair pair) {
        return unapplied.doubt(pair.name()).or(() -> pairing.changeSince(pair)).or(() -> blur(pair));
    }

    private Optional<Problem> blur(Pair pair) {
        return snapshots.entrySet().stream()
                .filter(side -> side.getValue().sawLaterWrites(pair.table(side.getKey())))
                .findFirst()
                .map(side -> new Problem(
                        Problem.Code.BUSY,
                        pair.table(side.getKey()).name().toString(),
                        "It was written while it was compared, and its server did not keep the snapshot for that long.",
                        "Have the server keep snapshots for longer, or verify while it is quiet."));
    }

    @Override
    public void close() {
        closing.run();
    }
}
