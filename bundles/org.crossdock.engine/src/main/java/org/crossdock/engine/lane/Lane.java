package org.crossdock.engine.lane;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.crossdock.engine.plan.Selection;
import org.crossdock.engine.plan.SourcePlan;
import org.crossdock.engine.plan.TablePlan;
import org.crossdock.engine.progress.Phase;
import org.crossdock.engine.state.Entries;
import org.crossdock.engine.state.Journal;
import org.crossdock.engine.state.SourceState;
import org.crossdock.engine.track.Halt;
import org.crossdock.engine.track.Pace;
import org.crossdock.engine.track.SourceTracker;
import org.crossdock.engine.track.Tracker;
import org.crossdock.engine.work.Crew;
import org.crossdock.engine.work.WorkItem;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.Counter;
import org.crossdock.spi.schema.SchemaObject;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.source.ChangeFeed;
import org.crossdock.spi.source.ChangeLog;
import org.crossdock.spi.source.Position;
import org.crossdock.spi.source.Subscription;
import org.crossdock.spi.target.Lease;
import org.crossdock.spi.target.RowWriter;
import org.crossdock.spi.target.SchemaWriter;
import org.crossdock.spi.target.TableMapping;
import org.crossdock.spi.target.Target;
import org.crossdock.task.Task;

/**
 * One source on its way into the target.
 *
 * @param crew present if other processes share the run
 */
public record Lane(
        Task task,
        SourcePlan plan,
        Target target,
        Journal journal,
        SourceTracker progress,
        Tracker tracker,
        Pace pace,
        Halt halt,
        Optional<Crew> crew) {
    private static final long LARGEST_DEFAULT_BUFFER = 512L << 20;

    public static Lane of(
            Task task, SourcePlan plan, Target target, Lease lease, Tracker tracker, Pace pace, Halt halt) {
        Journal journal = new Journal(target.state(task.name()), lease, Entries.of(plan.state()));
        return new Lane(
                task.forSource(plan.id()),
                plan,
                target,
                journal,
                new SourceTracker(plan.state()),
                tracker,
                pace,
                halt,
                Optional.empty());
    }

    public Lane in(Crew workers) {
        return new Lane(task, plan, target, journal, progress, tracker, pace, halt, Optional.of(workers));
    }

    public WorkItem.Terms terms() {
        return new WorkItem.Terms(journal.lease(), target.identity().instance(), plan.id());
    }

    /** Stores the state that the plan starts from, and tells what it leaves out. */
    public void begin() {
        noteOmissions();
        if (!plan.stored().equals(Optional.of(plan.state()))) {
            journal.write(Entries.between(plan.stored(), plan.state()));
        }
    }

    /** Does the work while no other source of the task has its turn. */
    public void inTurn(Runnable work) {
        if (crew.isPresent()) {
            crew.get().inTurn(work);
        } else {
            synchronized (target) {
                work.run();
            }
        }
    }

    public ChangeLog log() {
        return plan.source().changeLog();
    }

    public Entries entries() {
        return journal.entries();
    }

    /** The most memory for changes that wait. */
    public long bufferBytes() {
        return task.stream().bufferMegabytes().stream()
                .map(megabytes -> megabytes << 20)
                .findAny()
                .orElse(Math.min(
                        LARGEST_DEFAULT_BUFFER,
                        Runtime.getRuntime().maxMemory() / 4 / task.sources().size()));
    }

    public RowWriter openRowWriter() {
        RowWriter writer = target.openRowWriter(journal.lease());
        if (task.stream().twoWay()) {
            target.marks().identify();
            writer.markAs(plan.source().marks().identify());
        }
        return writer;
    }

    /** What the source must keep for these tables: under two-way, the opposite task's marks too. */
    public Subscription withMarks(Subscription own) {
        return task.stream().twoWay() ? Unechoed.withMarks(plan.source(), own) : own;
    }

    public ChangeFeed openFeed(Subscription subscription, Position after) {
        return task.stream().twoWay()
                ? new Unechoed(plan.source(), subscription, after, target)
                : log().open(subscription, after);
    }

    public Selection selection() {
        return new Selection(
                plan.rules().over(plan.state().all()),
                plan.source(),
                target.designer().engine());
    }

    /** For the lane's tables, as the given state of them has it. */
    public Subscription subscription(SourceState state) {
        return selection().subscription(state, state.tables());
    }

    /** This lane under a later plan, which its progress then shows. */
    public Lane with(SourcePlan next) {
        progress.restart(next.state());
        return new Lane(
                task,
                next,
                target,
                new Journal(journal.store(), journal.lease(), Entries.of(next.state())),
                progress,
                tracker,
                pace,
                halt,
                crew);
    }

    /** Fails if a snapshot may no longer read the tables as they were planned. Under a stream, another attempt can go on. */
    public void requireSourceUnchanged(SourceState state) {
        Set<TableName> changed = selection().changed(state, task.mode().streams() && !state.hasCopiedRows());
        CrossdockException.throwIfAny(changed.stream()
                .map(table -> task.mode().streams() ? changedUnderCopy(table) : Selection.reshaped(table))
                .toList());
    }

    /**
     * Puts a failure of the copy down to a change of the source's schema if there was one. The snapshot must be closed by now: a reader
     * that failed still locks its table, and a look at the catalog would queue behind an ALTER that waits for it.
     */
    public RuntimeException explained(RuntimeException failure) {
        if (failure instanceof CrossdockException known
                && !known.problems().get(0).retriable()
                && !halt.isRequested()) {
            requireSourceUnchanged(journal.read());
        }
        return failure;
    }

    public static Problem changedUnderCopy(TableName table) {
        return new Problem(
                Problem.Code.BUSY,
                table.toString(),
                "Its schema changed during the copy.",
                "It is copied again once the other tables stream.");
    }

    public void changeSchema(Consumer<SchemaWriter> change) {
        halt.check();
        try (SchemaWriter schema = target.openSchemaWriter()) {
            change.accept(schema);
        }
    }

    public void make(List<SchemaObject> stage, SchemaWriter schema) {
        tracker.note(plan.objects().make(stage, schema));
    }

    /** Makes these tables, after the types and routines that they need, and with their partitions. */
    public void create(List<Table> tables, SchemaWriter schema) {
        make(plan.objects().before(), schema);
        schema.create(tables);
        make(plan.objects().partitions(), schema);
    }

    /** Adds what needs every table loaded and indexed. */
    public void finish(SchemaWriter schema) {
        schema.finish(plan.ownTargets());
        make(plan.objects().after(), schema);
        advanceCounters(schema);
    }

    public void reach(Phase phase) {
        journal.write(entries().phase(phase));
        progress.reach(phase);
    }

    /** Not while a table waits: what needs it is left out of the plan only until it has joined. */
    public void noteOmissions() {
        if (plan.state().waiting().isEmpty()) {
            noteOmissions(plan.omissions());
        }
    }

    public void noteOmissions(List<String> omissions) {
        tracker.note(omissions.stream()
                .map(omission -> "Not carried over: " + omission)
                .toList());
    }

    /** Makes the target's sequences give no id that the source has given. */
    public void advanceCounters(SchemaWriter schema) {
        if (task.stream().twoWay()) {
            // Both sides give ids, and one that was moved to the other's place would give the same.
            return;
        }
        Map<TableName, TablePlan> tables = plan.tables().stream()
                .collect(Collectors.toMap(table -> table.whole().name(), table -> table));
        List<Counter> counters =
                new ArrayList<>(plan.objects().counters(plan.source().catalog()));
        for (Counter counter : plan.source().catalog().counters(plan.wholeTables())) {
            TablePlan table = requireNonNull(tables.get(counter.table()));
            TableMapping mapping = table.mapping();
            int place = mapping.source().places(List.of(counter.column()))[0];
            if (place >= 0) {
                counters.add(new Counter(
                        mapping.target().name(),
                        mapping.target().stored().get(place).name(),
                        table.values().counter(place, counter.next())));
            }
        }
        if (counters.isEmpty()) {
            return;
        }
        if (crew.isPresent()
                && plan.state().all().stream().allMatch(table -> table.shard().isEmpty())) {
            // A crew that is being stopped gives no turns.
            schema.advance(counters);
        } else {
            // Another source may be moving the counter of the same merged table, and the higher must stay.
            inTurn(() -> schema.advance(counters));
        }
    }
}
