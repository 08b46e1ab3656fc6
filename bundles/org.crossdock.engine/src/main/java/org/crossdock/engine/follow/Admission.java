package org.crossdock.engine.follow;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.crossdock.engine.lane.Lane;
import org.crossdock.engine.merge.Newcomers;
import org.crossdock.engine.plan.Blueprint;
import org.crossdock.engine.plan.Cascades;
import org.crossdock.engine.plan.CopyChecks;
import org.crossdock.engine.plan.Routes;
import org.crossdock.engine.plan.RuleChecks;
import org.crossdock.engine.plan.Rules;
import org.crossdock.engine.plan.Selection;
import org.crossdock.engine.plan.TablePlan;
import org.crossdock.engine.state.Entries;
import org.crossdock.engine.state.Pins;
import org.crossdock.engine.state.SourceState;
import org.crossdock.engine.state.TableState;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.schema.TableSummary;
import org.crossdock.spi.source.Source;
import org.crossdock.task.ColumnRule;
import org.crossdock.task.Task;

/** Checks tables that come late as the planner checks the first ones, and sorts out those that cannot be taken in. */
final class Admission {
    private final Lane lane;
    private final Task task;
    private final CopyChecks checks;
    private final Map<TableName, TableState> waiting;
    private final Newcomers newcomers;
    private final List<TableState> admitted = new ArrayList<>();
    private final Set<TableName> uncopied = new HashSet<>();
    private final Set<Problem> obstacles = new LinkedHashSet<>();

    Admission(Lane lane, List<TableSummary> sizes, Map<TableName, Table> shapes) {
        this.lane = lane;
        SourceState state = lane.plan().state();
        task = lane.selection().task();
        checks = new CopyChecks(task, lane.plan().source(), lane.target().designer());
        waiting = state.waiting().stream().collect(Collectors.toMap(TableState::name, table -> table));
        List<TableState> others = ofOtherSources(lane);
        newcomers = new Newcomers(
                lane,
                sizes.stream()
                        .map(TableSummary::name)
                        .filter(name -> !waiting.containsKey(name))
                        .map(task::route)
                        .toList());
        Map<TableName, Table> found = Blueprint.describe(
                lane.target(),
                lane.plan().source(),
                sizes.stream().map(size -> task.route(size.name())).toList());
        int next = state.all().stream().mapToInt(TableState::number).max().orElse(-1) + 1;
        List<TableState> candidates = new ArrayList<>();
        for (TableSummary size : sizes) {
            Table shape = shapes.get(size.name());
            if (shape != null) {
                candidates.add(candidate(
                        next + candidates.size(),
                        size,
                        shape,
                        Optional.ofNullable(found.get(task.route(size.name())))));
            }
        }
        requireDropRulesUsed(shapes, others);
        shapes.values().stream()
                .filter(shape -> !waiting.containsKey(shape.name()))
                .forEach(this::requireNoDisguise);
        if (obstacles.isEmpty()) {
            sort(candidates);
        }
    }

    static List<TableState> ofOtherSources(Lane lane) {
        return Entries.readAll(lane.journal().store().read()).stream()
                .filter(source -> !source.id().equals(lane.plan().id()))
                .flatMap(source -> source.all().stream())
                .toList();
    }

    List<TableState> admitted() {
        return admitted;
    }

    /** Those that are followed from now on, with the rows that their targets have. */
    Set<TableName> uncopied() {
        return uncopied;
    }

    List<Problem> obstacles() {
        return List.copyOf(obstacles);
    }

    private TableState candidate(int number, TableSummary size, Table shape, Optional<Table> found) {
        TableState earlier = waiting.get(size.name());
        if (earlier == null) {
            TableState first = checks.firstState(number, size, shape, found);
            Rules rules = lane.plan().rules();
            return newcomers.marked(
                    rules.takesWhole(size.name()) ? rules.bind(first, first.adopted(), Pins.WHOLE) : first);
        }

        return lane.plan()
                .rules()
                .bind(
                        earlier.withShape(shape, "").uncopied(size),
                        earlier.adopted() && found.isPresent(),
                        earlier.binding().pins());
    }

    /** A column that must not travel may have come back under another name. */
    private void requireDropRulesUsed(Map<TableName, Table> shapes, List<TableState> others) {
        List<TableState> known = Stream.concat(lane.plan().state().all().stream(), others.stream())
                .toList();
        List<ColumnRule> concerned = task.columns().stream()
                .filter(rule -> rule.drop()
                        && !task.allowsUnmatched()
                        && lane.task().columns().contains(rule)
                        && (shapes.keySet().stream().anyMatch(rule.table()::matches)
                                || known.stream().map(TableState::name).noneMatch(rule.table()::matches)))
                .toList();
        obstacles.addAll(RuleChecks.checkColumns(
                concerned,
                Stream.of(
                                lane.plan().wholeTables().stream(),
                                shapes.values().stream(),
                                others.stream().map(TableState::shape))
                        .flatMap(tables -> tables)
                        .toList()));
    }

    /** By halves, since a problem does not say whose it is, and tables with foreign keys may need each other. */
    private void sort(List<TableState> group) {
        List<Problem> problems = check(group);
        if (problems.isEmpty()) {
            admitted.addAll(group);

        } else if (group.size() <= 1) {
            obstacles.addAll(problems);
        } else {
            sort(group.subList(0, group.size() / 2));
            sort(group.subList(group.size() / 2, group.size()));
        }
    }

    private List<Problem> check(List<TableState> group) {
        Source source = lane.plan().source();
        List<Problem> problems = new ArrayList<>(Routes.check(
                task,
                source,
                lane.target(),
                group.stream().map(TableState::name).toList(),
                new HashMap<>(),
                to -> true));
        if (!problems.isEmpty()) {
            return problems;
        }
        List<TableState> all = Stream.of(lane.plan().state().tables(), admitted, group)
                .flatMap(List::stream)
                .toList();
        int first = all.size() - group.size();
        int followed = lane.plan().tables().size();
        Blueprint blueprint = new Blueprint(task, lane.target(), source, all, problems);
        List<TablePlan> plans = IntStream.range(0, all.size())
                .mapToObj(i -> waiting.containsKey(all.get(i).name())
                                || i >= followed && all.get(i).shard().isPresent()
                        ? blueprint.designed(i)
                        : blueprint.fitted(i))
                .toList();
        blueprint.objects();
        IntStream.range(first, all.size())
                .forEach(i -> problems.addAll(Optional.ofNullable(
                                waiting.get(all.get(i).name()))
                        .map(earlier ->
                                newcomers.checkReturning(earlier, all.get(i).shape()))
                        .orElseGet(
                                () -> newcomers.check(all.subList(followed, i + 1), plans.subList(followed, i + 1)))));
        IntStream.range(first, all.size())
                .forEach(i -> problems.addAll(
                        checkTarget(all.get(i), plans.get(i), blueprint.found(i).isPresent())));
        problems.addAll(
                source.checkReading(group.stream().map(TableState::shape).toList()));
        problems.addAll(lane.target()
                .designer()
                .check(
                        plans.subList(first, all.size()).stream()
                                .map(TablePlan::mapping)
                                .toList(),
                        true));
        problems.addAll(
                lane.log().check(lane.selection().subscription(lane.plan().state(), group)));
        problems.addAll(Cascades.check(task, source, plans));
        problems.addAll(RuleChecks.checkStream(source, plans.subList(first, all.size())));
        return problems;
    }

    /** The log was not read for a table that waited, so a new column may be a dropped one that was renamed. */
    private Stream<Problem> disguises(Table before, Table now) {
        Map<String, String> former = Rules.targetNames(task, before);
        Set<String> present = Rules.targetNames(task, now).keySet();
        return former.entrySet().stream()
                .filter(column -> column.getValue().isEmpty()
                        && (!present.contains(column.getKey()) || isDroppedByFile(before, column.getKey())))
                .limit(1)
                .flatMap(
                        gone -> present.stream()
                                .filter(name -> !former.containsKey(name)
                                        && task.ruleFor(now.name(), name).isEmpty())
                                .map(
                                        name -> new Problem(
                                                Problem.Code.BAD_TASK,
                                                now.name() + ", column " + name,
                                                "It is new, and may be the column " + gone.getKey()
                                                        + ", which was left out, under another name.",
                                                "Give it a rule that drops it, or one that renames it to its own name to let it travel.")));
    }

    /** Likewise a new table may be a waiting one that was renamed. All wait until that is settled, since the doubt would go with that one's copy. */
    private void requireNoDisguise(Table newcomer) {
        for (TableState earlier : waiting.values()) {
            newcomer.columns().stream()
                    .map(Column::name)
                    .filter(name -> isDroppedByFile(earlier.shape(), name)
                            && task.ruleFor(newcomer.name(), name).isEmpty())
                    .forEach(name -> obstacles.add(new Problem(
                            Problem.Code.BAD_TASK,
                            newcomer.name() + ", column " + name,
                            "The table is new, and may be " + earlier.name()
                                    + " under another name, where a rule drops this column.",
                            "Give it a rule that drops it, or one that renames it to its own name to let it travel.")));
        }
    }

    private boolean isDroppedByFile(Table table, String column) {
        return lane.task()
                .ruleFor(table.name(), column)
                .filter(ColumnRule::drop)
                .isPresent();
    }

    private List<Problem> checkTarget(TableState table, TablePlan plan, boolean exists) {
        TableState earlier = waiting.get(table.name());
        if (earlier != null) {
            // Only the target that it had is known to be the task's to empty.
            return earlier.target().equals(table.target())
                    ? Stream.concat(table.objectionToEmptying().stream(), disguises(earlier.shape(), table.shape()))
                            .toList()
                    : List.of(Selection.reshaped(table.name()));
        }
        if (task.stream().twoWay() && !lane.plan().rules().additions().containsKey(table.name())) {
            // Each task would take the other's copy for a new table, and copy it back.
            return List.of(new Problem(
                    Problem.Code.SCHEMA_CHANGE,
                    table.name().toString(),
                    "It is new, and a two-way task takes in no table unasked.",
                    "Use add-table (Add Table) in the task that is to copy it, and then in the opposite one."));
        }
        if (newcomers.isFilled(table.target())) {
            return lane.plan().source().checkScan(plan.scan());
        }
        if (!task.mode().copies() && exists && lane.target().designer().hasRows(table.target())) {
            uncopied.add(table.name());
            return lane.plan().rules().additions().containsKey(table.name())
                    ? List.of()
                    : List.of(new Problem(
                            Problem.Code.TARGET_NOT_EMPTY,
                            table.target().toString(),
                            "Its source table is new to the task, and it already holds rows.",
                            "Empty it to have it copied, or use add-table (Add Table) to follow it from now on."));
        }
        return checks.checkTable(plan, exists);
    }
}
