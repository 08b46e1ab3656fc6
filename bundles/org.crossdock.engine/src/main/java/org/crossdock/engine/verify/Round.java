package org.crossdock.engine.verify;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.crossdock.engine.Verification;
import org.crossdock.engine.Verification.Counts;
import org.crossdock.engine.copy.WorkQueue;
import org.crossdock.engine.state.Verified;
import org.crossdock.engine.track.Halt;
import org.crossdock.engine.track.Pace;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.TableName;

/** Compares tables in one view. It ends early if a table cannot be read, since that spoils the reader's snapshot. */
final class Round {
    private static final int CHUNK = 0;
    private static final int TABLE = 1;

    private final Ends ends;
    private final View view;
    private final Mending mending;
    private final Pace pace;
    private final Halt halt = new Halt();
    private final WorkQueue<Integer> queue = new WorkQueue<>();
    private final Map<TableName, Finding> findings = new ConcurrentHashMap<>();

    Round(Ends ends, View view, Mending mending) {
        this.ends = ends;
        this.view = view;
        this.mending = mending;
        pace = new Pace(ends.task().copy().limits());
    }

    Ends ends() {
        return ends;
    }

    View view() {
        return view;
    }

    /** Returns what was found, of one table at least. A table with earlier suspects is compared by their keys. */
    Map<TableName, Finding> compare(List<Pair> pairs, Map<TableName, Finding> earlier) {
        List<Comparer> comparers = new ArrayList<>();
        for (Pair pair : pairs) {
            Comparer comparer = new Comparer(this, pair);
            comparers.add(comparer);
            Optional<Finding> known = Optional.ofNullable(earlier.get(pair.name()));
            Optional<Verified.Suspects> suspects = known.flatMap(Finding::suspects)
                    .filter(named -> named.layout().equals(pair.keyLayout()));
            ends.meter()
                    .expect(2
                            * suspects.map(named -> (long) named.keys().size())
                                    .orElse(pair.size().rows()));
            queue(
                    TABLE,
                    pair,
                    worker -> suspects.ifPresentOrElse(
                            named -> comparer.compareKeys(
                                    worker,
                                    named.keys(),
                                    known.orElseThrow().result().counts()),
                            () -> comparer.compareWhole(worker)));
        }
        IntStream.range(0, view.readers())
                .mapToObj(worker -> halt.start("verify-" + worker, () -> queue.serve(worker, halt)))
                .toList()
                .forEach(CompletableFuture::join);
        comparers.forEach(Comparer::close);
        ends.stopped().check();
        halt.rethrow();
        return findings;
    }

    void queue(Pair pair, IntConsumer job) {
        queue(CHUNK, pair, job);
    }

    private void queue(int rank, Pair pair, IntConsumer job) {
        queue.add(rank, pair.size().bytes(), worker -> {
            try {
                ends.stopped().check();
                job.accept(worker);
            } catch (CrossdockException failure) {
                if (failure.problems().get(0).code() == Problem.Code.CONNECTION) {
                    throw failure;
                }
                // Workers may share a reader, and then only the first failure tells of its table.
                synchronized (halt) {
                    halt.check();
                    findings.put(pair.name(), Finding.unchecked(ends.sourceId(), pair.state(), failure.problems()));
                    halt.request();
                }
            }
        });
    }

    /** The copy's limits spare the source here too. */
    void admit(Side side, long rows, int bytes) {
        ends.stopped().check();
        halt.check();
        if (side == Side.SOURCE) {
            pace.admit(rows, bytes, ends.stopped(), admitted -> {});
        }
        ends.meter().read(rows);
    }

    /** For a table that is not the same on both sides: has it count as unchecked, if that may have an innocent cause. */
    boolean setsAside(Pair pair) {
        Optional<Problem> doubt = view.doubt(pair);
        doubt.ifPresent(problem ->
                findings.put(pair.name(), Finding.unchecked(ends.sourceId(), pair.state(), List.of(problem))));
        return doubt.isPresent();
    }

    void conclude(Pair pair, Pile pile, Counts seen) {
        Tally tally = new Tally(pair);
        try (pile;
                Repair repair = new Repair(pair, ends.stopped())) {
            pile.drain(mismatch -> {
                ends.stopped().check();
                if (ends.target().hasExpired(mismatch.row())) {
                    return;
                }
                tally.add(mismatch);
                if (mending != Mending.NONE) {
                    repair.add(mismatch);
                }
            });
            Finding finding = tally.finding(ends.sourceId(), seen);
            if (finding.result().verdict() != Verification.Verdict.DIFFERS || !setsAside(pair)) {
                findings.put(
                        pair.name(),
                        finding.hasDifferentRows() ? finding.with(0, mending.mend(view, repair)) : finding);
            }
        }
    }
}
