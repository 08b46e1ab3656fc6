package org.crossdock.engine.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.crossdock.engine.progress.Phase;
import org.crossdock.engine.state.Ahead;
import org.crossdock.engine.state.CutoverState;
import org.crossdock.engine.state.Entries;
import org.crossdock.engine.state.Merge;
import org.crossdock.engine.state.SourceState;
import org.crossdock.engine.state.StreamEntries;
import org.crossdock.engine.state.TableState;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.SchemaObject;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.schema.TableSummary;
import org.crossdock.spi.source.Source;
import org.crossdock.spi.source.Subscription;
import org.crossdock.spi.target.TableDesigner;
import org.crossdock.spi.target.Target;
import org.crossdock.task.CopyOptions;
import org.crossdock.task.ServerSpec;
import org.crossdock.task.SourceSpec;
import org.crossdock.task.TablePattern;
import org.crossdock.task.Task;

/** Plans a task against its open servers, and gathers all that forbids it. */
public final class Planner {
    private static final int SUBSCRIPTION_LABEL = 30;

    private final Task task;
    private final Map<String, String> entries;

    private final Target target;
    private final Function<ServerSpec, Source> sources;
    private final Peers peers;
    private final TableDesigner designer;
    private final List<Problem> problems = new ArrayList<>();
    private final Map<TableName, TableName> claimed = new HashMap<>();
    private final Map<SchemaObject.Id, SchemaObject> claimedObjects = new HashMap<>();
    private final List<TablePattern> unmatched;

    /** The target tables that shards share, to which more are added as they are met. */
    private final Set<TableName> merged;

    private final Set<TableName> founded;
    private final List<SourceState> earlier;

    private Planner(
            Task task,
            Target target,
            Function<ServerSpec, Source> sources,
            Map<String, String> entries,
            Set<TableName> merged) {
        this.sources = sources;
        peers = new Peers(task, sources);
        this.merged = merged;
        earlier = merged.isEmpty() ? List.of() : Entries.readAll(entries);
        founded = Merge.readAll(entries).keySet();
        this.entries = entries;

        this.target = target;
        this.task = task;
        designer = target.designer();
        unmatched = task.sources().stream()
                .flatMap(source -> task.forSource(source.id()).tables().include().stream())
                .distinct()
                .collect(Collectors.toCollection(ArrayList::new));
    }

    public static Plan plan(
            Task task, Target target, Function<ServerSpec, Source> sources, Map<String, String> stored) {
        return plan(task, target, sources, stored, source -> true);
    }

    /** For some of the sources of a task that has passed the check as a whole. */
    public static Plan plan(
            Task task,
            Target target,
            Function<ServerSpec, Source> sources,
            Map<String, String> stored,
            Predicate<SourceSpec> wanted) {
        Optional<Problem> objection = CutoverState.objection(task.name(), stored);
        if (objection.isPresent()) {
            return new Plan(List.of(), List.of(objection.get()));
        }
        Set<TableName> merged = new HashSet<>(Merge.readAll(stored).keySet());
        int known = merged.size();
        Plan plan = plan(task, target, sources, stored, wanted, merged);
        // Until a table's second shard was met, its first was taken for the only one.
        return merged.size() == known ? plan : plan(task, target, sources, stored, wanted, merged);
    }

    private static Plan plan(
            Task task,
            Target target,
            Function<ServerSpec, Source> sources,
            Map<String, String> stored,
            Predicate<SourceSpec> wanted,
            Set<TableName> merged) {
        Planner planner = new Planner(task, target, sources, stored, merged);
        task.objectionToRunning().ifPresent(planner.problems::add);
        for (String id : Entries.sourceIds(stored)) {
            if (task.sources().stream().noneMatch(source -> source.id().equals(id))) {
                planner.mismatch("The task began with a source \"" + id + "\", which it no longer has.");
            }
        }
        List<SourcePlan> plans = task.sources().stream()
                .filter(wanted)
                .flatMap(spec -> planner.plan(spec, new Entries(spec.id()).read(stored)).stream())
                .toList();
        // Under a stream, what a pattern or a rule once named may since have been dropped.
        if (plans.size() == task.sources().size()
                && !(task.mode().streams()
                        && plans.stream().allMatch(plan -> plan.stored().isPresent()))) {
            planner.requireRulesUsed(plans);
        }
        if (!merged.isEmpty()) {
            planner.problems.addAll(0, Shards.checkNew(task, target.merging(), plans));
        }
        return new Plan(plans, planner.problems);
    }

    /** Differs between tasks of one name that fill different targets, so that they never share a slot. */
    private String subscriptionName(SourceSpec source) {
        String label = task.name().toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "_");
        UUID hash = UUID.nameUUIDFromBytes(
                String.join("\0", task.name(), source.id(), target.identity().instance())
                        .getBytes(UTF_8));
        return "crossdock_" + label.substring(0, Math.min(label.length(), SUBSCRIPTION_LABEL)) + "_"
                + HexFormat.of().toHexDigits(hash.getLeastSignificantBits());
    }

    private Optional<SourcePlan> plan(SourceSpec spec, Optional<SourceState> stored) {
        Source source = sources.apply(spec.server());
        Task ruled = Rules.of(task, spec.id(), entries)
                .over(stored.map(SourceState::all).orElse(List.of()));
        Selection selection = new Selection(ruled, source, designer.engine());
        List<TableSummary> candidates = selection.candidates();
        List<TableSummary> selected = selection.among(candidates);
        Set<TableName> names = candidates.stream().map(TableSummary::name).collect(Collectors.toSet());
        unmatched.removeIf(pattern -> pattern.exactName()
                .map(names::contains)
                .orElseGet(() -> names.stream().anyMatch(pattern::matches)));
        int known = problems.size();
        problems.addAll(ReplayChecks.check(ruled, target, selected, stored));
        stored.ifPresent(state -> checkResumable(state, source));
        if (selected.isEmpty() && stored.isEmpty()) {
            problems.add(new Problem(
                    Problem.Code.BAD_TASK,
                    spec.server().address().toString(),
                    "No table that this user can see is selected by "
                            + ruled.tables().include().stream()
                                    .map(TablePattern::toString)
                                    .collect(joining(", ")) + ".",
                    "Write the patterns as NAMESPACE.TABLE, with one of these namespaces: "
                            + String.join(", ", source.catalog().namespaces()) + "."));
        }
        Optional<SourceState> resumed =
                stored.filter(state -> problems.size() == known).map(state -> resumed(state, selection, selected));
        List<TableName> routed = resumed.map(state -> state.tables().stream().map(TableState::name))
                .orElse(selected.stream().map(TableSummary::name))
                .toList();
        problems.addAll(Routes.check(ruled, source, target, routed, claimed, to -> !merged.add(to)));
        if (problems.size() > known) {
            return Optional.empty();
        }
        Map<TableName, Table> found = Blueprint.describe(
                target, source, routed.stream().map(ruled::route).toList());
        SourceState state = resumed.orElseGet(() -> firstState(spec, selection, selected, found));
        return Optional.of(plan(spec, source, state, stored, found));
    }

    private SourcePlan plan(
            SourceSpec spec,
            Source source,
            SourceState state,
            Optional<SourceState> stored,
            Map<TableName, Table> found) {
        Rules rules = Rules.of(task, spec.id(), entries);
        Task ruled = rules.over(state.all());
        CopyChecks checks = new CopyChecks(ruled, source, designer);
        Blueprint blueprint = new Blueprint(ruled, target, source, state.tables(), found, problems);
        boolean begun = state.phase() != Phase.SCHEMA;
        boolean copying = state.phase().compareTo(Phase.COPY) <= 0;
        List<TablePlan> tables = blueprint.fitted();
        for (int i = 0; i < tables.size(); i++) {
            if (blueprint.found(i).isEmpty() && (begun || state.tables().get(i).adopted())) {
                mismatch("Its table " + blueprint.design(i).name() + " is gone from the target.");
            } else if (!begun && isFilled(state.tables().get(i).target())) {
                problems.addAll(source.checkScan(tables.get(i).scan()));
                problems.addAll(Shards.checkSole(state.tables().get(i).target(), earlier));
            } else if (!begun) {
                problems.addAll(
                        checks.checkTable(tables.get(i), blueprint.found(i).isPresent()));
            }
        }
        List<String> omissions = new ArrayList<>();
        ObjectPlan objects = blueprint.objects(begun, claimedObjects, omissions);
        Optional<Source> replica =
                spec.replica().filter(server -> task.mode().copies() && copying).map(sources);
        problems.addAll(checks.checkSource(spec, replica));
        // Once no more rows are to be written, the target may have triggers: the task's own.
        if (task.mode().streams() || copying) {
            problems.addAll(designer.check(
                    tables.stream().map(TablePlan::mapping).toList(),
                    task.mode().streams()));
        }
        // Later, the catalog may be ahead of the stored shapes.
        List<TableState> current = copying ? state.tables() : List.of();
        problems.addAll(
                source.checkReading(current.stream().map(TableState::shape).toList()));
        if (task.mode().streams()) {
            Subscription subscription = new Selection(ruled, source, designer.engine()).subscription(state, current);
            problems.addAll(source.changeLog().check(subscription));
            if (task.stream().twoWay()) {
                problems.addAll(source.marks().checkMarking());
                problems.addAll(target.marks().checkMarking());
            }
            spec.start()
                    .filter(start -> problems.isEmpty() && copying)
                    .ifPresent(start -> problems.addAll(source.changeLog().checkStart(subscription, start)));
            problems.addAll(Cascades.check(ruled, source, tables));
            problems.addAll(RuleChecks.checkStream(source, tables));
        }
        return new SourcePlan(source, replica, rules, state, stored, tables, objects, omissions, peers);
    }

    private SourceState firstState(
            SourceSpec spec, Selection selection, List<TableSummary> selected, Map<TableName, Table> found) {
        Map<TableName, Table> described =
                selection.describe(selected.stream().map(TableSummary::name).toList());
        List<TableState> tables =
                new CopyChecks(selection.task(), selection.source(), designer).firstStates(selected, described, found);
        return new SourceState(
                spec.id(),
                task.mode(),
                selection.source().identity().lineage(),
                subscriptionName(spec),
                Phase.SCHEMA,
                Optional.empty(),
                tables.stream().map(this::marked).toList(),
                List.of());
    }

    private TableState marked(TableState table) {
        if (isFilled(table.target())) {
            return Shards.joining(
                    table,
                    earlier.stream().flatMap(source -> source.all().stream()).toList());
        }
        return merged.contains(table.target()) ? Shards.founding(table, task, designer) : table;
    }

    /** Whether it is a merged table that the task has begun on, so that its rows are no objection. */
    private boolean isFilled(TableName table) {
        return merged.contains(table)
                && (founded.contains(table)
                        || earlier.stream()
                                .flatMap(source -> source.all().stream())
                                .anyMatch(other -> other.target().equals(table)));
    }

    private void checkResumable(SourceState state, Source source) {
        if (state.mode() != task.mode()) {
            mismatch("The task began in mode " + state.mode().name().toLowerCase(Locale.ROOT)
                    + ", and cannot go on in another.");
        }
        if (!state.lineage().equals(source.identity().lineage())) {
            state.checkpoint()
                    .map(at -> Stream.concat(
                                    Stream.of(at.position()),
                                    new StreamEntries(Entries.of(state))
                                            .readAhead(entries).stream().map(Ahead::position))
                            .flatMap(held ->
                                    source
                                            .changeLog()
                                            .objectionToTakingOver(held, state.phase() == Phase.COPY)
                                            .stream())
                            .findFirst())
                    .orElse(Optional.of("Only a stream can move to another server."))
                    .ifPresent(objection -> mismatch("Source \"" + state.id()
                            + "\" is not the database with which the task began. " + objection));
        }
    }

    /** The state with those tables waiting that the stream must copy anew or let go. With no stream, every table must be as it was. */
    private SourceState resumed(SourceState state, Selection selection, List<TableSummary> selected) {
        Task ruled = selection.task();
        boolean streams = task.mode().streams();
        Set<TableName> changed =
                state.phase().compareTo(Phase.COPY) <= 0 || !streams ? selection.changed(state, false) : Set.of();
        Set<TableName> torn = tornByFailover(state, selection.source());
        Predicate<TableState> leaves = table -> streams
                && (changed.contains(table.name())
                        || torn.contains(table.name())
                        || ruled.tables().excludedBy(table.name()).isPresent());
        for (TableState table : state.tables().stream().filter(leaves.negate()).toList()) {
            if (!ruled.tables().selects(table.name())) {
                problems.add(new Problem(
                        Problem.Code.STATE_MISMATCH,
                        table.name().toString(),
                        "The task began with this table, and no longer selects it.",
                        streams
                                ? "Include it again, or name it in tables.exclude to let it go."
                                : "Include it again, or " + Selection.START_AGAIN));
            } else if (changed.contains(table.name())
                    || !table.target().equals(ruled.route(table.name()))
                    || !table.binding().rules().equals(Rules.signature(ruled, table.shape()))) {
                problems.add(Selection.reshaped(table.name()));
            }
        }
        if (streams) {
            SourceState staying = state.detaching(leaves);
            boolean unbegun = state.phase().compareTo(Phase.COPY) <= 0 && !state.hasCopiedRows();
            // Until a row is copied, the log that would tell of a new index or key is not being kept.
            SourceState next = Cascades.closed(
                    selection.source(),
                    state.phase().compareTo(Phase.COPY) <= 0 && !staying.hasCopiedRows()
                            ? selection.refreshed(staying)
                            : staying);
            if (!unbegun) {
                problems.addAll(Drift.checkWaiting(ruled, state, next, entries));
            }
            return next;
        }
        Set<TableName> known = state.tables().stream().map(TableState::name).collect(Collectors.toSet());
        selected.stream()
                .filter(table -> !known.contains(table.name()))
                .forEach(table -> problems.add(new Problem(
                        Problem.Code.STATE_MISMATCH,
                        table.name().toString(),
                        "The task selects this table now, but did not when it began.",
                        "Exclude the table and move it with a task of its own, or " + Selection.START_AGAIN)));
        return selection.refreshed(state);
    }

    /** Tables that a writer took past the checkpoint before a failover. The new server may have logged those changes in another order. */
    private Set<TableName> tornByFailover(SourceState state, Source source) {
        return new StreamEntries(Entries.of(state))
                .readAhead(entries, lineage -> !lineage.equals(source.identity().lineage())).stream()
                        .filter(share -> source.changeLog()
                                        .order()
                                        .compare(
                                                share.position(),
                                                state.checkpoint().orElseThrow().position())
                                > 0)
                        .flatMap(share -> share.slices().stream())
                        .filter(slice -> slice.table() >= 0)
                        .map(slice -> state.tables().get(slice.table()).name())
                        .collect(Collectors.toSet());
    }

    /** A mistyped pattern would leave a table behind. */
    private void requireRulesUsed(List<SourcePlan> plans) {
        List<Table> tables =
                plans.stream().flatMap(plan -> plan.wholeTables().stream()).toList();
        unmatched.stream()
                .filter(any -> !task.allowsUnmatched())
                .forEach(pattern -> problems.add(new Problem(
                        Problem.Code.BAD_TASK,
                        "Pattern " + pattern,
                        "No table that this user can see matches it.",
                        "Correct it, or remove it from tables.include.")));
        Routes.checkNamed(task, claimed.keySet()).ifPresent(problems::add);
        problems.addAll(RuleChecks.checkUsed(task.rules(), task.copy().tables(), tables, task.allowsUnmatched()));
        for (int i = 0; i < plans.size(); i++) {
            SourceSpec source = task.sources().get(i);
            problems.addAll(RuleChecks.checkUsed(
                    source.rules(),
                    source.copy().map(CopyOptions::tables).orElse(List.of()),
                    plans.get(i).wholeTables(),
                    task.allowsUnmatched()));
        }
    }

    private void mismatch(String cause) {
        problems.add(new Problem(
                Problem.Code.STATE_MISMATCH,
                "Task " + task.name(),
                cause,
                "Undo the change, or " + Selection.START_AGAIN));
    }
}
