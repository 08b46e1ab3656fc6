package org.crossdock.engine.cutover;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.crossdock.engine.connect.Servers;
import org.crossdock.engine.plan.Plan;
import org.crossdock.engine.plan.Planner;
import org.crossdock.engine.plan.Rules;
import org.crossdock.engine.state.Entries;
import org.crossdock.engine.state.TableState;
import org.crossdock.engine.state.WayBack;
import org.crossdock.spi.KeyFilter;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.target.Target;
import org.crossdock.task.ColumnRule;
import org.crossdock.task.CopyOptions;
import org.crossdock.task.Mode;
import org.crossdock.task.Replicas;
import org.crossdock.task.Route;
import org.crossdock.task.RuleSet;
import org.crossdock.task.SourceSpec;
import org.crossdock.task.TableFilter;
import org.crossdock.task.TablePattern;
import org.crossdock.task.Task;

/** The task that streams a target's changes back into its source: the same tables, with the routes and renames inverted. */
final class Reverse {
    private static final String SUFFIX = "-reverse";
    private static final int LONGEST_NAME = 64;

    private final Task forward;
    private final List<TableState> tables;

    Reverse(Task file, Map<String, String> stored) {
        tables = Entries.readAll(stored).stream()
                .flatMap(source -> source.tables().stream())
                .toList();
        forward = Rules.of(file, file.sources().get(0).id(), stored).over(tables);
    }

    String name() {
        return forward.name().replaceFirst("^(.{" + (LONGEST_NAME - SUFFIX.length()) + "}).*", "$1") + SUFFIX;
    }

    Task task() {
        CopyOptions usual = CopyOptions.DEFAULT;
        return new Task(
                name(),
                Mode.INCREMENTAL,
                List.of(new SourceSpec("main", forward.target())),
                forward.sources().get(0).server(),
                new RuleSet(
                        new TableFilter(
                                tables.stream()
                                        .map(table -> TablePattern.of(table.target()))
                                        .toList(),
                                List.of()),
                        routes(),
                        renames(),
                        List.of(),
                        List.of()),
                // The source keeps the views, routines and triggers that it has.
                new CopyOptions(
                        usual.workers(),
                        usual.chunking(),
                        usual.batchKilobytes(),
                        usual.limits(),
                        CopyOptions.Content.DATA,
                        usual.existing(),
                        usual.existingIndexes(),
                        usual.bulk(),
                        usual.requireReadOnly(),
                        usual.keylessRowLimit(),
                        usual.tables()),
                forward.stream().forCutover(true),
                forward.retry(),
                false,
                false,
                Optional.empty(),
                KeyFilter.NONE,
                Replicas.DEFAULT);
    }

    /** Each namespace goes where its first table came from, after a route of its own for each table that does not. */
    private List<Route> routes() {
        Map<String, String> homes = new LinkedHashMap<>();
        List<Route> routes = new ArrayList<>();
        for (TableState table : tables) {
            String home = homes.computeIfAbsent(
                    table.target().namespace(), any -> table.name().namespace());
            if (!table.name().equals(new TableName(home, table.target().name()))) {
                routes.add(new Route(TablePattern.of(table.target()), TablePattern.of(table.name())));
            }
        }
        homes.forEach((from, to) -> routes.add(new Route(TablePattern.allOf(from), TablePattern.allOf(to))));
        return routes;
    }

    private List<ColumnRule> renames() {
        List<ColumnRule> rules = new ArrayList<>();
        for (TableState table : tables) {
            Rules.targetNames(forward, table.shape()).forEach((column, renamed) -> {
                if (!renamed.equals(column) && !renamed.isEmpty()) {
                    rules.add(new ColumnRule(
                            TablePattern.of(table.target()), renamed, false, Optional.of(column), Optional.empty()));
                }
            });
        }
        return rules;
    }

    /** What forbids it. It writes nothing. */
    List<Problem> check(Servers servers) {
        List<Problem> problems = uninvertible();
        if (servers.target(forward).replays()) {
            problems.add(new Problem(
                    Problem.Code.BAD_TASK,
                    "Task " + forward.name(),
                    "A " + forward.target().address().scheme() + " target has no reverse stream.",
                    "Cut over without it."));
        }
        if (!problems.isEmpty()) {
            return problems;
        }
        Task task = task();
        Target home = servers.target(task);
        Map<String, String> stored = home.state(task.name()).read();
        if (WayBack.read(stored).map(WayBack::released).orElse(!stored.isEmpty())) {
            return List.of(
                    Gates.problem(task, "The source holds the state of a task of this name.", "Reset that task."));
        }
        return plan(task, home, servers).problems().stream()
                .map(problem -> new Problem(
                        problem.code(),
                        "For the reverse stream, " + problem.subject(),
                        problem.cause(),
                        problem.remedy(),
                        problem.fix()))
                .toList();
    }

    static Plan plan(Task task, Target home, Servers servers) {
        return Planner.plan(task, home, server -> servers.source(task, server), Map.of());
    }

    private List<Problem> uninvertible() {
        List<Problem> problems = new ArrayList<>();
        BiConsumer<String, String> refuse = (subject, cause) -> problems.add(
                new Problem(Problem.Code.BAD_TASK, subject, cause, "Cut over without the reverse stream."));
        if (forward.sources().size() > 1) {
            refuse.accept("Task " + forward.name(), "It has several sources, and a reverse task has one target.");
        }
        for (TableState table : tables) {
            if (!Rules.isWhole(forward, table)) {
                refuse.accept(
                        table.name().toString(),
                        "Rules filter its rows or changes, or map its values, and a reverse task could not undo that.");
            }
            if (table.shard().isPresent()) {
                refuse.accept(
                        table.name().toString(),
                        "It is a shard, and nothing would tell to which one a new row belongs.");
            }
            if (table.owner() == TableState.Owner.SHARED) {
                refuse.accept(
                        table.target().toString(),
                        "It also holds rows that did not come from the source, and their changes would go there.");
            }
            Rules.targetNames(forward, table.shape()).forEach((column, renamed) -> {
                if (renamed.isEmpty()) {
                    refuse.accept(
                            table.name() + ", column " + column,
                            "A rule drops it, so rows that came back would have no value for it.");
                }
            });
        }
        return problems;
    }
}
