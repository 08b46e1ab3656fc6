package org.crossdock.engine.verify;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.crossdock.engine.Verification.Counts;
import org.crossdock.engine.copy.ChunkSizes;
import org.crossdock.spi.data.Cursor;
import org.crossdock.spi.data.RowSink;
import org.crossdock.spi.source.Chunk;
import org.crossdock.spi.source.Fingerprint;
import org.crossdock.spi.source.Scan;
import org.crossdock.spi.source.SnapshotReader;

/**
 * Compares one table, in jobs that any worker may do. Each side is read in chunks of its own, and each row's digest is added to
 * a bucket or taken from it. Only if some bucket is not left at zero are both sides read again, for the rows of those buckets.
 */
final class Comparer implements AutoCloseable {
    private static final int FEWEST_BUCKETS = 1 << 8;
    private static final int MOST_BUCKETS = 1 << 21;
    private static final int BUCKET_BYTES = 2 * Long.BYTES;
    private static final int TABLE_BYTES_PER_BUCKET = 128;
    static final int LOOK_UP_KEYS = 1000;
    private static final long LARGEST_PILE = 32 << 20;

    private final Round round;
    private final Pair pair;
    private final Set<Digest> pending;
    private final Map<Side, List<Chunk>> chunks = new EnumMap<>(Side.class);
    private final AtomicLong rows = new AtomicLong();
    private final Pile pile;
    private final int buckets;

    private interface RowAction {
        /** @param row gives a copy of it */
        void accept(Side side, Digester digester, Digest content, Supplier<byte[]> row);
    }

    private interface ChunkAction {
        void accept(Side side, SnapshotReader reader, Chunk chunk);
    }

    Comparer(Round round, Pair pair) {
        this.round = round;
        this.pair = pair;
        pending = round.view().unapplied().rows(pair.name());
        long room = Runtime.getRuntime().maxMemory() / 8 / round.view().readers();
        pile = new Pile(Math.min(LARGEST_PILE, room));
        // About one for each row, so that few equal rows share a bucket with one that differs.
        buckets = (int) Long.highestOneBit(Math.max(
                FEWEST_BUCKETS,
                Math.min(
                        Math.min(MOST_BUCKETS, room / BUCKET_BYTES), pair.size().bytes() / TABLE_BYTES_PER_BUCKET)));
    }

    void compareWhole(int worker) {
        boolean onServers = round.ends().isRemote() && pair.isDeclaredAlike() && pending.isEmpty();
        boolean shared = onServers && pair.sharesRanges();
        List<Chunk> ofSource = cut(Side.SOURCE, worker, 1);
        chunks.put(Side.SOURCE, ofSource);
        boolean bothSmall = ofSource.equals(List.of(Chunk.WHOLE)) && !pair.mayHoldOthersRows();
        chunks.put(Side.TARGET, shared || bothSmall ? ofSource : cut(Side.TARGET, worker, sharers()));
        if (onServers) {
            compareOnServers(shared);
        } else {
            compareHere();
        }
    }

    /** @param sharers how many tables of this size have their rows in the side's */
    private List<Chunk> cut(Side side, int worker, long sharers) {
        SnapshotReader reader = round.view().reader(side, worker);
        Scan scan = pair.scan(side);
        long estimate = pair.size().rows() * sharers;
        long chunkRows = ChunkSizes.of(round.ends().task()).rows(pair.size()) * sharers;
        return reader.splitIfScattered(scan, estimate, chunkRows)
                .orElseGet(() -> reader.split(scan, estimate, chunkRows));
    }

    /** About how many shards the target table has. Each of its chunks costs a look through this one's part of the ledger. */
    private long sharers() {
        return pair.own().isEmpty()
                ? 1
                : round.ends().task().sources().size()
                        * round.view().pairing().pairs().stream()
                                .filter(other -> other.state()
                                        .target()
                                        .equals(pair.state().target()))
                                .count();
    }

    /** Leaves the chunks that the servers do not find equal: one by one if the sides share them, and else all or none. */
    private void compareOnServers(boolean shared) {
        Function<Chunk, Chunk> group = chunk -> shared ? chunk : Chunk.WHOLE;
        Map<Chunk, Fingerprint> source = new ConcurrentHashMap<>();
        Map<Chunk, Fingerprint> target = new ConcurrentHashMap<>();
        Set<Chunk> unequal = ConcurrentHashMap.newKeySet();
        forEachChunk(
                (side, reader, chunk) -> reader.fingerprint(pair.scan(side), chunk)
                        .ifPresentOrElse(
                                found -> {
                                    round.admit(side, found.rows(), 0);
                                    (side == Side.SOURCE ? source : target)
                                            .merge(group.apply(chunk), found, Fingerprint::plus);
                                },
                                () -> unequal.add(group.apply(chunk))),
                () -> {
                    source.forEach((part, sums) -> {
                        if (sums.equals(target.get(part)) && !unequal.contains(part)) {
                            rows.addAndGet(sums.rows());
                        } else {
                            unequal.add(part);
                            round.ends().meter().expect(2 * sums.rows());
                        }
                    });
                    chunks.replaceAll((side, all) -> all.stream()
                            .filter(chunk -> unequal.contains(group.apply(chunk)))
                            .toList());
                    compareHere();
                });
    }

    private void compareHere() {
        AtomicLongArray sums = new AtomicLongArray(2 * buckets);
        readAll(
                true,
                (side, digester, content, row) -> {
                    sums.addAndGet(bucket(content), side.sign * content.high());
                    sums.addAndGet(bucket(content) + 1, side.sign * content.low());
                },
                () -> findRows(sums));
    }

    private int bucket(Digest content) {
        return 2 * (int) (content.low() & buckets - 1);
    }

    private void findRows(AtomicLongArray sums) {
        Runnable end = () -> round.conclude(pair, pile, new Counts(rows.get(), 0, 0, 0, pending.size(), 0, 0));
        if (IntStream.range(0, sums.length()).allMatch(at -> sums.get(at) == 0)) {
            end.run();
        } else if (!round.setsAside(pair)) {
            round.ends().meter().expect(2 * rows.get());
            readAll(
                    false,
                    (side, digester, content, row) -> {
                        if (sums.get(bucket(content)) != 0 || sums.get(bucket(content) + 1) != 0) {
                            pile(side, digester, content, row);
                        }
                    },
                    end);
        }
    }

    private void pile(Side side, Digester digester, Digest content, Supplier<byte[]> row) {
        byte[] values = row.get();
        pile.add(digester.identity(values), content, values, side.sign);
    }

    private void readAll(boolean counts, RowAction action, Runnable then) {
        forEachChunk(
                (side, reader, chunk) -> pair.read(
                        side,
                        reader,
                        chunk,
                        sink(
                                side,
                                identity -> !pending.contains(identity),
                                !pending.isEmpty(),
                                counts && side == Side.SOURCE,
                                action)),
                then);
    }

    /** The sides take turns, so that both servers work at once and equal rows meet soon. */
    private void forEachChunk(ChunkAction action, Runnable then) {
        int all = chunks.values().stream().mapToInt(List::size).sum();
        AtomicInteger left = new AtomicInteger(all + 1);
        Runnable done = () -> {
            if (left.decrementAndGet() == 0) {
                then.run();
            }
        };
        IntStream.range(0, all)
                .forEach(number -> chunks.forEach((side, own) -> {
                    if (number < own.size()) {
                        round.queue(pair, worker -> {
                            action.accept(side, round.view().reader(side, worker), own.get(number));
                            done.run();
                        });
                    }
                }));
        done.run();
    }

    /** Looks only at the rows with these keys. The other numbers stay as they were. */
    void compareKeys(int worker, List<byte[]> keys, Counts earlier) {
        Digester digester = pair.digester(Side.SOURCE);
        List<byte[]> settled = keys.stream()
                .filter(key -> !pending.contains(digester.key(key)))
                .toList();
        for (int first = 0; first < settled.size(); first += LOOK_UP_KEYS) {
            List<byte[]> some = settled.subList(first, Math.min(settled.size(), first + LOOK_UP_KEYS));
            // A collation may find other spellings too.
            Set<Digest> wanted = some.stream().map(digester::key).collect(Collectors.toSet());
            for (Side side : Side.values()) {
                pair.lookUp(
                        side,
                        round.view().reader(side, worker),
                        some,
                        sink(side, wanted::contains, true, false, this::pile));
            }
        }
        round.conclude(
                pair, pile, new Counts(earlier.rows(), 0, 0, 0, keys.size() - settled.size(), earlier.others(), 0));
    }

    private RowSink sink(Side side, Predicate<Digest> wanted, boolean selects, boolean counts, RowAction action) {
        Digester digester = pair.digester(side);
        return (batch, count) -> {
            round.admit(side, count, batch.length());
            int taken = 0;
            for (Cursor next = new Cursor(batch); next.hasNext(); ) {
                int start = next.end();
                Digest content = digester.row(next);
                int end = next.end();
                Supplier<byte[]> row = () -> Arrays.copyOfRange(batch.array(), start, end);
                if (!selects || wanted.test(digester.identity(row.get()))) {
                    action.accept(side, digester, content, row);
                    taken++;
                }
            }
            rows.addAndGet(counts ? taken : 0);
        };
    }

    @Override
    public void close() {
        pile.close();
    }
}
