package org.crossdock.engine.copy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.crossdock.engine.plan.SourcePlan;
import org.crossdock.engine.plan.TablePlan;
import org.crossdock.engine.track.Halt;
import org.crossdock.engine.track.Pace;
import org.crossdock.spi.assess.ScratchSpace;
import org.crossdock.spi.schema.Index;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableSummary;
import org.crossdock.spi.source.Chunk;
import org.crossdock.spi.source.Snapshot;
import org.crossdock.spi.source.SnapshotReader;
import org.crossdock.spi.source.Source;
import org.crossdock.spi.target.Lease;
import org.crossdock.spi.target.RowWriter;
import org.crossdock.spi.target.SchemaWriter;
import org.crossdock.spi.target.Target;
import org.crossdock.task.Task;

/** Copies samples of one source into scratch tables, the way the real copy goes, and times them. */
public final class Sampler implements AutoCloseable {
    private static final int SPLIT = 0;
    private static final int CHUNK = 1;
    private static final int INDEX = 2;

    private final Task task;
    private final SourcePlan plan;
    private final Target target;
    private final ScratchSpace space;
    private final Pace pace;
    private final Halt halt;
    private final Queue<Runnable> closings = new ConcurrentLinkedQueue<>();
    private final List<Hands> crew = new ArrayList<>();
    private final AtomicInteger names;

    /** One worker's connections. */
    private record Hands(SnapshotReader reader, RowWriter rows, SchemaWriter schema) {}

    /**
     * What one sample took.
     *
     * @param weight how much work it was, in the units of {@link #weight}
     * @param growth how much longer sorting takes for each row of the whole tables than for each of the sample's
     * @param applyRate changes each second; 0 unless the task streams and the sample has rows
     */
    public record Timing(
            double weight,
            long rows,
            Duration load,
            Duration indexes,
            double growth,
            double applyRate,
            List<String> caveats) {}

    /** @param names numbers the scratch tables of all sources */
    public Sampler(Task task, SourcePlan plan, Target target, Pace pace, Halt halt, AtomicInteger names) {
        this.task = task;
        this.plan = plan;
        this.target = target;
        this.pace = pace;
        this.halt = halt;
        this.names = names;
        space = target.scratch(task.name());
    }

    private List<TableSummary> sizes() {
        return plan.tables().stream().map(TablePlan::size).toList();
    }

    /** The work of the whole copy: its bytes, and an allowance for each table. */
    public double weight() {
        return Sample.weight(sizes());
    }

    /** The work that a run still has to do. */
    public double remainingWeight() {
        return plan.state().tables().stream()
                .filter(table -> !table.isCopied())
                .mapToDouble(table -> Sample.weight(
                        table.source(),
                        1 - table.copied().size() / Math.max(1.0, table.chunks().size())))
                .sum();
    }

    /** Each reader has a snapshot of its own, since a shared one can take a lock on the source. */
    public void connect() {
        Source source = plan.replica().orElse(plan.source());
        crew.addAll(IntStream.range(0, ChunkSizes.of(task).workers(plan.tables()))
                .parallel()
                .mapToObj(number -> {
                    Snapshot snapshot = source.snapshot(plan.wholeTables(), 1);
                    closings.add(snapshot::close);
                    RowWriter rows = target.openRowWriter(Lease.SCRATCH);
                    closings.add(rows::close);
                    SchemaWriter schema = space.openSchemaWriter();
                    closings.add(schema::close);
                    return new Hands(snapshot.readers().get(0), rows, schema);
                })
                .toList());
    }

    public Timing copy(double share) {
        long began = System.nanoTime();
        WorkQueue<Hands> queue = new WorkQueue<>();
        AtomicLong loaded = new AtomicLong(began);
        List<StandIn> tables = new ArrayList<>();
        for (Sample.Piece piece : Sample.of(sizes(), share).pieces()) {
            TablePlan real = plan.tables().get(piece.table());
            Table existing = real.mapping().target();
            StandIn table = new StandIn(
                    real,
                    space.standIn(existing, "t" + names.incrementAndGet()),
                    piece.share(),
                    ChunkSizes.of(task),
                    target.designer());
            boolean rebuilds =
                    !plan.state().tables().get(piece.table()).setAside().isEmpty();
            Predicate<Index> inPlace =
                    index -> real.mapping().adopted() && !(rebuilds && index.kind() == Index.Kind.PLAIN);
            tables.add(table);
            queue.add(SPLIT, table.size().bytes(), hands -> fill(table, inPlace, hands, queue, loaded));
        }
        // Sources would race to make the namespace.
        synchronized (names) {
            crew.get(0).schema().create(tables.stream().map(StandIn::table).toList());
        }
        crew.stream()
                .map(hands -> halt.start("rehearsal", () -> queue.serve(hands, halt)))
                .toList()
                .forEach(CompletableFuture::join);
        halt.check();
        return timing(
                tables, Duration.ofNanos(loaded.get() - began), Duration.ofNanos(System.nanoTime() - loaded.get()));
    }

    private void fill(StandIn table, Predicate<Index> inPlace, Hands first, WorkQueue<Hands> queue, AtomicLong loaded) {
        long size = table.size().bytes();
        Table scratch = table.table();
        indexGroups(first, scratch, inPlace).forEach(group -> first.schema().buildIndexes(scratch, group));
        for (Chunk chunk : table.cut(first.reader())) {
            queue.add(CHUNK, size, hands -> {
                if (table.load(chunk, hands.reader(), hands.rows(), pace, halt)) {
                    loaded.accumulateAndGet(System.nanoTime(), Math::max);
                    queue.add(CHUNK, 0, counter -> table.count(counter.rows()));
                    indexGroups(hands, scratch, inPlace.negate())
                            .forEach(group -> queue.add(
                                    INDEX, size, builder -> builder.schema().buildIndexes(scratch, group)));
                }
            });
        }
    }

    private static List<List<Index>> indexGroups(Hands hands, Table table, Predicate<Index> wanted) {
        return hands.schema().indexGroups(table).stream()
                .map(group -> group.stream().filter(wanted).toList())
                .filter(group -> !group.isEmpty())
                .toList();
    }

    private Timing timing(List<StandIn> tables, Duration load, Duration indexes) {
        StandIn fullest = Collections.max(tables, Comparator.comparingLong(StandIn::rows));
        List<String> caveats = new ArrayList<>();
        for (StandIn table : tables) {
            table.table()
                    .omissions()
                    .forEach(omission -> caveats.add(
                            "The " + omission + " of " + table.size().name() + " was not rehearsed."));
            if (table.isUnderestimated()) {
                caveats.add("The statistics of " + table.size().name()
                        + " are out of date, and it takes longer than predicted. Analyse it on the source.");
            }
        }
        return new Timing(
                tables.stream()
                        .mapToDouble(table -> Sample.weight(table.size(), table.copiedShare()))
                        .sum(),
                tables.stream().mapToLong(StandIn::rows).sum(),
                load,
                indexes,
                Math.max(1, Math.log(fullest.size().rows() + 2.0) / Math.log(fullest.rows() + 2.0)),
                task.mode().streams() && fullest.rows() > 0
                        ? fullest.applyRate(crew.get(0).reader(), crew.get(0).rows())
                        : 0,
                caveats);
    }

    /** Any thread may call it, and a copy in flight then fails. */
    @Override
    public void close() {
        for (Runnable closing = closings.poll(); closing != null; closing = closings.poll()) {
            closing.run();
        }
    }
}
