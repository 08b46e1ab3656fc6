package org.crossdock.engine.verify;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.crossdock.engine.Verification.Counts;
import org.crossdock.engine.Verification.RowDifference;
import org.crossdock.engine.Verification.TableResult;
import org.crossdock.engine.state.Verified;
import org.crossdock.spi.Problem;
import org.crossdock.spi.data.Rows;

/** Counts a table's mismatches, and keeps the first few and, while they are not too many, the keys of all. */
final class Tally {
    private static final int MOST_SAMPLES = 100;
    private static final int MOST_KEY_BYTES = 256 << 10;

    private final Pair pair;
    private final Samples words;
    private final int[] keyPlaces;
    private final Set<Side> findable = EnumSet.noneOf(Side.class);
    private final long[] counts = new long[RowDifference.Kind.values().length];
    private final List<RowDifference> samples = new ArrayList<>();
    private final List<byte[]> keys = new ArrayList<>();
    private long keyBytes;
    private long others;

    Tally(Pair pair) {
        this.pair = pair;
        words = new Samples(pair);
        keyPlaces = pair.plan().mapping().keyPlaces();
        Stream.of(Side.values()).filter(pair::findsByKey).forEach(findable::add);
    }

    void add(Mismatch mismatch) {
        if (pair.expects(mismatch)) {
            others += mismatch.copies();
            return;
        }
        counts[mismatch.kind().ordinal()] += mismatch.copies();
        if (samples.size() < MOST_SAMPLES) {
            samples.add(words.describe(mismatch));
        }
        if (findable.contains(mismatch.side()) && keyBytes <= MOST_KEY_BYTES) {
            byte[] key = Rows.project(mismatch.row(), keyPlaces);
            keys.add(key);
            keyBytes += key.length;
        } else {
            keyBytes = Long.MAX_VALUE;
        }
    }

    /** @param seen the rows that were compared, those that are pending, and others' rows that were counted before */
    Finding finding(String sourceId, Counts seen) {
        Counts all = new Counts(
                seen.rows(),
                count(RowDifference.Kind.MISSING),
                count(RowDifference.Kind.EXTRA),
                count(RowDifference.Kind.DIFFERENT),
                seen.pending(),
                seen.others() + others,
                0);
        List<Problem> problems = seen.pending() == 0
                ? List.of()
                : List.of(Unapplied.problem(
                        pair.name(), "changes to " + seen.pending() + " of its rows, which were therefore left out"));
        return new Finding(
                new TableResult(
                        sourceId,
                        pair.name(),
                        pair.state().target(),
                        all,
                        pair.schema(),
                        List.copyOf(samples),
                        problems),
                Optional.of(new Verified.Suspects(pair.keyLayout(), keys))
                        .filter(any -> !keys.isEmpty() && keyBytes <= MOST_KEY_BYTES && problems.isEmpty()));
    }

    private long count(RowDifference.Kind kind) {
        return counts[kind.ordinal()];
    }
}
