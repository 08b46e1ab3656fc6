package org.crossdock.engine.cutover;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.crossdock.engine.Cutover;
import org.crossdock.engine.Verification;
import org.crossdock.engine.connect.Servers;
import org.crossdock.engine.merge.Merges;
import org.crossdock.engine.plan.Plan;
import org.crossdock.engine.plan.Planner;
import org.crossdock.engine.plan.Selection;
import org.crossdock.engine.plan.SourcePlan;
import org.crossdock.engine.progress.CutoverProgress.Gate;
import org.crossdock.engine.progress.Phase;
import org.crossdock.engine.progress.Progress;
import org.crossdock.engine.progress.ShardWait;
import org.crossdock.engine.progress.TableProgress;
import org.crossdock.engine.state.Entries;
import org.crossdock.engine.state.PendingChange;
import org.crossdock.engine.state.Request;
import org.crossdock.engine.state.SourceState;
import org.crossdock.engine.state.TableState;
import org.crossdock.engine.state.Verified;
import org.crossdock.engine.state.Waits;
import org.crossdock.engine.track.Halt;
import org.crossdock.engine.track.Tracker;
import org.crossdock.spi.Fence;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.schema.TableSummary;
import org.crossdock.spi.target.StateStore;
import org.crossdock.spi.target.Target;
import org.crossdock.task.Task;

/** The conditions under which a cutover begins. Trying them writes nothing. */
final class Gates {
    /** A transaction that is prepared for longer than this is not about to be decided. */
    private static final Duration DECISION = Duration.ofSeconds(1);

    private final Task task;
    private final Cutover.Options options;
    private final Servers servers;
    private final Target target;
    private final StateStore store;
    private final Map<String, String> stored;
    private final Progress progress;

    Gates(Task task, Cutover.Options options, Servers servers) {
        this.task = task;
        this.options = options;
        this.servers = servers;
        target = servers.target(task);
        store = target.state(task.name());
        stored = store.read();
        progress = Tracker.stored(task.name(), store);
    }

    /** The others mean nothing unless the first is passed. */
    List<Gate> tryAll() {
        List<Problem> problems = checkStreaming(task, stored);
        Plan plan = problems.isEmpty()
                ? Planner.plan(task, target, server -> servers.source(task, server), stored)
                : new Plan(List.of(), problems);
        if (!plan.problems().isEmpty()) {
            return List.of(new Gate("Stream", "The task cannot stream.", plan.problems()));
        }
        List<Gate> gates = new ArrayList<>(List.of(
                new Gate(
                        "Stream",
                        progress.running()
                                ? "The task is running. Its runner stands by while the cutover streams."
                                : "The task is not running. The cutover streams for itself.",
                        List.of()),
                tables(plan),
                lag(),
                verification(),
                writes(plan)));
        if (options.reverse()) {
            Reverse reverse = new Reverse(task, stored);
            gates.add(new Gate(
                    "Reverse", "The task " + reverse.name() + " would stream changes back.", reverse.check(servers)));
        }
        return gates;
    }

    static List<Problem> checkStreaming(Task task, Map<String, String> stored) {
        List<SourceState> sources = Entries.readAll(stored);
        if (!task.mode().streams()) {
            return List.of(problem(
                    task, "In mode full it follows no log, so no final position can be reached.", "Use mode all."));
        } else if (task.stream().twoWay()) {
            return List.of(problem(
                    task,
                    "It is one half of a two-way sync, whose other half writes to the source.",
                    "Stop the opposite task, let this one catch up, and remove stream.two-way."));
        } else if (sources.isEmpty() || sources.stream().anyMatch(source -> source.phase() != Phase.STREAM)) {
            return List.of(problem(task, "Its copy is not complete.", "Run it until it streams."));
        } else if (sources.stream()
                .anyMatch(source -> PendingChange.read(source.id(), stored).isPresent())) {
            return List.of(problem(
                    task,
                    "It stands at a change of schema.",
                    "Decide with schema-change or in the monitor, and run the task."));
        } else if (Merges.areUnsettled(stored)) {
            return List.of(problem(task, "A merged table has yet to follow a change of its shards.", "Run the task."));
        }
        return Waits.read(stored).stream().map(ShardWait::problem).toList();
    }

    private Gate tables(Plan plan) {
        List<Problem> problems = new ArrayList<>(progress.unfollowed());
        plan.sources().forEach(source -> problems.addAll(unfollowed(source, target)));
        Request.readAll(stored).values().stream()
                .filter(Request.CopyAgain.class::isInstance)
                .forEach(request -> problems.add(notFollowed(request.table())));
        Set<String> named = new HashSet<>();
        problems.removeIf(problem -> !named.add(problem.subject()));
        String filtered = plan.sources().stream()
                .flatMap(SourcePlan::drifting)
                .map(TableName::toString)
                .collect(joining(", "));
        return new Gate(
                "Tables",
                (problems.isEmpty() ? "Every selected table is followed." : "Some are not followed.")
                        + (filtered.isEmpty()
                                ? ""
                                : " The differences that filters may have left in these will not count: " + filtered
                                        + "."),
                problems);
    }

    /** From the source's catalog, since a stopped task has not seen its new tables. */
    static List<Problem> unfollowed(SourcePlan plan, Target target) {
        Set<TableName> followed = Table.byName(plan.wholeTables()).keySet();
        return Stream.concat(
                        plan.state().waiting().stream().map(TableState::name),
                        new Selection(
                                        plan.rules().over(plan.state().all()),
                                        plan.source(),
                                        target.designer().engine())
                                .tables().stream().map(TableSummary::name))
                .filter(table -> !followed.contains(table))
                .distinct()
                .map(Gates::notFollowed)
                .toList();
    }

    private static Problem notFollowed(TableName table) {
        return new Problem(
                Problem.Code.STATE_MISMATCH,
                table.toString(),
                "The task selects this table, and has yet to copy it.",
                "Run the task until status shows the table as ready, or exclude it.");
    }

    private Gate lag() {
        return progress.lag()
                .map(lag -> new Gate(
                        "Lag",
                        seconds(lag) + ", of at most " + seconds(options.maxLag()) + ".",
                        checkLag(task, options, lag)))
                .orElse(new Gate(
                        "Lag",
                        "Not known. The cutover catches up, and measures it before any write is stopped.",
                        List.of()));
    }

    static List<Problem> checkLag(Task task, Cutover.Options options, Duration lag) {
        return lag.compareTo(options.maxLag()) <= 0
                ? List.of()
                : List.of(problem(
                        task,
                        "The target is " + seconds(lag) + " behind, and the downtime would be at least as long.",
                        "Wait until it has caught up, or allow more lag."));
    }

    private Gate verification() {
        Optional<Verification> last = Verified.read(stored).map(Verified::result);
        Optional<Duration> age = last.map(result -> Duration.between(result.at(), store.now()));
        List<Problem> problems = new ArrayList<>();
        last.filter(result -> options.verifiedWithin().isPresent() || result.verdict() == Verification.Verdict.DIFFERS)
                .ifPresent(result -> problems.addAll(checkVerdict(result)));
        problems.addAll(progress.mismatches());
        options.verifiedWithin().ifPresent(most -> {
            Set<TableName> compared = last.stream()
                    .flatMap(result -> result.tables().stream())
                    .map(Verification.TableResult::target)
                    .collect(Collectors.toSet());
            if (age.filter(known -> known.compareTo(most) <= 0).isEmpty()
                    || !progress.tables().stream().map(TableProgress::target).allMatch(compared::contains)) {
                problems.add(problem(
                        task,
                        "It has no verification of all its tables from the last " + most.toMinutes() + " min.",
                        "Run verify, or let the cutover verify for itself."));
            }
        });
        return new Gate(
                "Verification",
                (options.verifiedWithin().isEmpty()
                                ? "The cutover verifies every table before any write is stopped. "
                                : "")
                        + age.map(known -> "The last was " + known.toMinutes() + " min ago.")
                                .orElse("None is stored."),
                problems);
    }

    static List<Problem> checkVerdict(Verification result) {
        return result.tables().stream()
                .flatMap(table -> checkVerdict(table).stream())
                .toList();
    }

    static List<Problem> checkVerdict(Verification.TableResult table) {
        if (table.verdict() != Verification.Verdict.DIFFERS) {
            return table.problems();
        }
        return List.of(new Problem(
                Problem.Code.DIFFERS,
                table.source().toString(),
                table.samples().stream()
                        .findFirst()
                        .map(row -> "Its target differs, first at " + row.key() + ".")
                        .orElse(("Its target differs. " + String.join(" ", table.schema())).strip()),
                "See how with verify, and mend the rows with verify --repair, or Repair on the Verify screen."));
    }

    private Gate writes(Plan plan) {
        List<Problem> problems = new ArrayList<>();
        Set<String> effects = new LinkedHashSet<>();
        for (SourcePlan source : plan.sources()) {
            Fence fence = source.source().fence();
            problems.addAll(fence.checkWatching(
                    source.wholeTables().stream().map(Table::name).toList()));
            stuck(fence)
                    .forEach(transaction -> problems.add(new Problem(
                            Problem.Code.BUSY,
                            "Source " + source.id(),
                            "It has " + transaction + ", which could commit after the cutover.",
                            "Commit it or roll it back.")));
            if (options.fence()) {
                effects.add(fence.effect(options.reverse()));
                problems.addAll(fence.check(options.reverse()));
                if (source.source()
                        .identity()
                        .instance()
                        .equals(target.identity().instance())) {
                    problems.add(new Problem(
                            Problem.Code.TARGET_IS_SOURCE,
                            "Source " + source.id(),
                            "Its fence would stop the target's writes too.",
                            "Stop the applications yourself, and cut over without a fence."));
                }
            }
        }
        return new Gate(
                "Source writes",
                options.fence()
                        ? String.join(" ", effects)
                        : "No fence is set. Stop the applications by the step that waits for it: the log must then be quiet for "
                                + seconds(Approach.QUIET) + ".",
                problems);
    }

    private static List<String> stuck(Fence fence) {
        List<String> first = fence.undecided();
        if (first.isEmpty()) {
            return first;
        }
        new Halt().await(DECISION);
        return fence.undecided().stream().filter(first::contains).toList();
    }

    static Problem problem(Task task, String cause, String remedy) {
        return new Problem(Problem.Code.STATE_MISMATCH, "Task " + task.name(), cause, remedy);
    }

    static String seconds(Duration span) {
        return String.format(Locale.ROOT, "%.1f s", span.toMillis() / 1000.0);
    }
}
