package org.crossdock.engine.stream;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.crossdock.engine.lane.Lane;
import org.crossdock.engine.plan.Cascades;
import org.crossdock.engine.plan.SourcePlan;
import org.crossdock.engine.plan.TablePlan;
import org.crossdock.engine.progress.ChangeCounts;
import org.crossdock.engine.state.Slice;
import org.crossdock.engine.state.TableState;
import org.crossdock.spi.data.Command;
import org.crossdock.spi.source.Change;
import org.crossdock.spi.target.Claim;
import org.crossdock.spi.target.RowWriter;
import org.crossdock.spi.target.TableMapping;
import org.crossdock.spi.target.Write;

/** The net effect of many changes to a source's tables. One thread adds them, and then others write them. */
final class Batch {
    /** Fewer rows than this are not worth a transaction of their own. */
    private static final int LEAST_SHARE = 1000;

    private final Shared shared;

    /** Commands, and the changes that cascade, each after all that it depends on. The tables' own writes follow. */
    private final List<Step> ordered = new ArrayList<>();

    private final Map<Integer, TableBatch> tables = new TreeMap<>();
    private long bytes;

    private record Step(int table, Write write) {}

    /** What lasts from one batch to the next. */
    private record Shared(
            SourcePlan plan,
            boolean exact,
            Cascades cascades,
            Families families,
            Spellings spellings,
            Map<Integer, Fold> folds) {
        static Shared of(Lane lane) {
            SourcePlan plan = lane.plan();
            Cascades cascades = new Cascades(plan.tables());
            return new Shared(
                    plan,
                    plan.state().mode().copies()
                            && !lane.task().stream().twoWay()
                            && lane.log().isExact()
                            && lane.target().designer().isTransactional(),
                    cascades,
                    new Families(plan.wholeTables(), cascades),
                    new Spellings(plan.tables()),
                    new HashMap<>());
        }

        TableBatch begin(int number) {
            TablePlan table = plan.tables().get(number);
            Fold model = folds.computeIfAbsent(
                    number,
                    any -> Fold.of(
                            table.mapping(),
                            // An insert must not take the place of an unclaimed row, which might be another shard's.
                            table.mapping()
                                            .claim()
                                            .filter(Claim::takesUnclaimed)
                                            .isPresent()
                                    || exact
                                            && !table.filter().drift().mayKeepRows()
                                            && plan.state().tables().get(number).owner() == TableState.Owner.OURS));
            return new TableBatch(table, model.fresh());
        }
    }

    Batch(Lane lane) {
        this(Shared.of(lane));
    }

    private Batch(Shared shared) {
        this.shared = shared;
    }

    /** An empty batch, for the changes that follow this one's. */
    Batch next() {
        shared.families().forget();
        return new Batch(shared);
    }

    void add(int number, Change logged) {
        Change change = shared.plan().tables().get(number).filter().apply(logged);
        if (change != null) {
            addUnfiltered(number, change);
        } else if (logged instanceof Change.Truncate) {
            tables.computeIfAbsent(number, shared::begin).countTruncation();
        }
    }

    void addUnfiltered(int number, Change change) {

        if (change instanceof Change.Truncate
                || change instanceof Change.Replay replay && replay.command().effect() == Command.Effect.REPLACES_ALL) {
            shared.plan().state().tables().get(number).requireOurs();
        }
        TableBatch table = tables.computeIfAbsent(number, shared::begin);
        long before = table.bytes();
        shared.spellings().note(number, change);
        Optional<Write> cascade = table.add(change, shared.cascades().reachesChildren(number, change));
        bytes += table.bytes() - before;
        if (change instanceof Change.Replay) {
            ordered.add(new Step(number, cascade.orElseThrow()));
        } else if (cascade.isPresent()) {
            cascade(number, change, cascade.get());
        } else {
            shared.families().note(number, change);
        }
    }

    private void cascade(int parent, Change change, Write write) {
        Set<Integer> descendants = new HashSet<>();
        shared.cascades().addDescendants(parent, descendants);
        List<Step> checks = descendants.stream()
                .flatMap(child -> shared.spellings().checks(child).stream().map(check -> new Step(child, check)))
                .toList();
        if (!checks.isEmpty() || !shared.families().mayGoAhead(parent, change)) {
            tables.forEach((number, table) -> table.drain(earlier -> ordered.add(new Step(number, earlier))));
            shared.families().forget();
        }
        ordered.add(new Step(parent, write));
        ordered.addAll(checks);
    }

    /** About how much memory it takes. */
    long bytes() {
        return bytes;
    }

    /** The changes that were added, by table. */
    Map<Integer, ChangeCounts> counts() {
        return tables.entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, table -> table.getValue().counts()));
    }

    void write(RowWriter writer) {
        writeExcept(List.of(), writer);
    }

    /** Leaves out the slices, which were shares of a batch that held these changes. */
    void writeExcept(List<Slice> written, RowWriter writer) {
        write(ordered, writer);
        List<Step> steps = new ArrayList<>();
        tables.forEach((number, table) -> {
            List<Slice> own =
                    written.stream().filter(slice -> slice.table() == number).toList();
            Consumer<Write> keep = write -> steps.add(new Step(number, write));
            if (own.isEmpty()) {
                table.drain(keep);
            } else if (!own.contains(Slice.whole(number))) {
                table.write(
                        own.stream()
                                .map(Key::within)
                                .reduce(key -> false, Predicate::or)
                                .negate(),
                        keep);
            }
        });
        write(vacatingFirst(steps), writer);
    }

    /** A row may go from one shard to another, so the deletes with which each shard begins come before all else. */
    private List<Step> vacatingFirst(List<Step> steps) {
        List<Step> vacating = new ArrayList<>();
        List<Step> others = new ArrayList<>();
        BitSet begun = new BitSet();
        for (Step step : steps) {
            if (!begun.get(step.table())
                    && mapping(step).claim().isPresent()
                    && (step.write() instanceof Write.DeleteKeys || step.write() instanceof Write.DeleteAll)) {
                vacating.add(step);
            } else {
                begun.set(step.table());
                others.add(step);
            }
        }
        return Stream.concat(vacating.stream(), others.stream()).toList();
    }

    /** What writes a share, as often as need be. Several threads may each ask for one. */
    Consumer<RowWriter> writing(List<Slice> share) {
        List<Step> steps = new ArrayList<>();
        for (Slice slice : share) {
            TableBatch table = requireNonNull(tables.get(slice.table()));
            Consumer<Write> keep = write -> steps.add(new Step(slice.table(), write));
            if (slice.equals(Slice.whole(slice.table()))) {
                table.drain(keep);
            } else {
                table.write(Key.within(slice), keep);
            }
        }
        return writer -> write(vacatingFirst(steps), writer);
    }

    private void write(List<Step> steps, RowWriter writer) {
        steps.forEach(step -> writer.apply(mapping(step), step.write()));
    }

    private TableMapping mapping(Step step) {
        return shared.plan().tables().get(step.table()).mapping();
    }

    /** Cuts it into at most so many shares of about one size, which may be committed in any order. None, if it is best left whole. */
    List<List<Slice>> shares(int most) {
        int count = (int) Math.min(
                most, tables.values().stream().mapToLong(TableBatch::rows).sum() / LEAST_SHARE);
        if (count < 2 || !ordered.isEmpty()) {
            return List.of();
        }
        Map<Slice, Long> rows = new LinkedHashMap<>();
        tables.forEach((number, table) -> {
            List<Key> cuts = table.cuts((int) Math.min(count, table.rows() / LEAST_SHARE));
            for (int part = 0; part <= cuts.size(); part++) {
                rows.put(
                        new Slice(
                                number,
                                part == 0 ? "" : cuts.get(part - 1).asBound(),
                                part == cuts.size() ? "" : cuts.get(part).asBound()),
                        table.rows() / (cuts.size() + 1));
            }
        });
        return rows.size() < 2 ? List.of() : deal(rows, Math.min(count, rows.size()));
    }

    /** The largest first, each to the share that has least. */
    private static List<List<Slice>> deal(Map<Slice, Long> rows, int count) {
        List<List<Slice>> shares =
                Stream.<List<Slice>>generate(ArrayList::new).limit(count).toList();
        long[] loads = new long[count];
        rows.entrySet().stream()
                .sorted(Map.Entry.<Slice, Long>comparingByValue().reversed())
                .forEach(slice -> {
                    int least = IntStream.range(0, count)
                            .boxed()
                            .min(Comparator.comparingLong(share -> loads[share]))
                            .orElseThrow();
                    shares.get(least).add(slice.getKey());
                    loads[least] += slice.getValue() + 1;
                });
        return shares;
    }
}
