package org.crossdock.engine.follow;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.crossdock.engine.lane.Lane;
import org.crossdock.engine.merge.Rendezvous;
import org.crossdock.engine.plan.Blueprint;
import org.crossdock.engine.plan.Cascades;
import org.crossdock.engine.plan.Rules;
import org.crossdock.engine.plan.SchemaEvents;
import org.crossdock.engine.plan.TablePlan;
import org.crossdock.engine.progress.ChangeCounts;
import org.crossdock.engine.state.Checkpoint;
import org.crossdock.engine.state.Entries;
import org.crossdock.engine.state.LastCopy;
import org.crossdock.engine.state.Merge;
import org.crossdock.engine.state.Pins;
import org.crossdock.engine.state.SourceState;
import org.crossdock.engine.state.TableState;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.data.Bytes;
import org.crossdock.spi.data.Cursor;
import org.crossdock.spi.data.Rows;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.ForeignKey;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.source.Position;
import org.crossdock.spi.source.Reshape;
import org.crossdock.spi.source.SchemaChange;
import org.crossdock.spi.target.Alteration;
import org.crossdock.task.ColumnRule;
import org.crossdock.task.StreamOptions;
import org.crossdock.task.Task;

/** Works out what a change of the source's schema means for the stored shapes and for the target. */
final class Reshaper {
    private final Lane lane;
    private final Rules rules;

    /** As it holds before the change. */
    private final Task ruled;

    private final SourceState state;
    private final List<TableState> tables;

    Reshaper(Lane lane) {
        this.lane = lane;
        rules = lane.plan().rules();
        ruled = lane.selection().task();
        state = lane.plan().state();
        tables = new ArrayList<>(state.tables());
    }

    void apply(Reshape reshape) {
        Map<String, String> checkpoint = lane.entries().checkpoint(new Checkpoint(reshape.resumeAt()));
        of(reshape, SchemaChange.Noted.class)
                .forEach(noted -> tables.set(
                        noted.table(),
                        tables.get(noted.table())
                                .withShape(tables.get(noted.table()).shape(), noted.memo())));
        if (reshape.changes().stream().allMatch(SchemaChange.Noted.class::isInstance)) {
            lane.journal()
                    .write(Entries.between(Optional.of(state), state.with(tables, state.waiting()))
                            .and(checkpoint));
            return;
        }
        Map<Integer, String> obscured = obscured(reshape);
        obscured.keySet().forEach(table -> awaitShards(tables.get(table), reshape));
        List<TableState> dropped = of(reshape, SchemaChange.Dropped.class).stream()
                .map(drop -> tables.get(drop.table()))
                .toList();
        List<TableState> waiting = new ArrayList<>(state.waiting());
        try (Draft draft = new Draft(lane, reshape.statement())) {
            draft.drop(dropped);
            alter(
                    of(reshape, SchemaChange.Altered.class).stream()
                            .filter(change -> !obscured.containsKey(change.table()))
                            .toList(),
                    waiting,
                    draft,
                    reshape);
            of(reshape, SchemaChange.Renamed.class).stream()
                    .filter(change -> !obscured.containsKey(change.table()))
                    .forEach(change -> rename(change, waiting, draft));
            List<Integer> gone = Entries.numbersOf(dropped);
            List<TableState> released = tables.stream()
                    .filter(table -> !ruled.tables().selects(table.name()))
                    .toList();
            Map<Integer, String> reasons = new HashMap<>();
            obscured.forEach((table, reason) -> reasons.put(tables.get(table).number(), reason));
            SourceState next = Cascades.closed(
                    lane.plan().source(),
                    state.with(
                                    tables.stream()
                                            .filter(table -> !gone.contains(table.number()))
                                            .toList(),
                                    waiting)
                            .detaching(table -> reasons.containsKey(table.number()) || released.contains(table)));
            next.waiting().subList(waiting.size(), next.waiting().size()).stream()
                    .filter(table -> !Entries.numbersOf(released).contains(table.number()))
                    .forEach(table -> draft.copyAgain(
                            table,
                            reasons.getOrDefault(
                                    table.number(), "a table whose cascades reach it is not being followed")));
            draft.carryOut(reshape.cause(), next, checkpoint);
        }
    }

    private void awaitShards(TableState table, Reshape reshape) {
        StreamOptions options = lane.task().stream();
        if (table.shard().isPresent()
                && options.shardMode() == StreamOptions.ShardMode.PESSIMISTIC
                && options.schemaChanges() != StreamOptions.SchemaPolicy.IGNORE) {
            new Rendezvous(lane).await(table, reshape.cause());
        }
    }

    /** Only the change is noted here. The merged table follows once the attempt has ended. */
    private TableState changedShard(TableState table, Alteration change, Reshape reshape) {
        StreamOptions.SchemaPolicy verdict = lane.task().stream().schemaChanges() == StreamOptions.SchemaPolicy.IGNORE
                ? StreamOptions.SchemaPolicy.IGNORE
                : SchemaEvents.verdict(
                        ruled,
                        table.name(),
                        SchemaEvents.altered(
                                table.name(),
                                change.before(),
                                change.after(),
                                change.formerNames(),
                                reshape.statement()));
        if (verdict != StreamOptions.SchemaPolicy.IGNORE) {
            awaitShards(table, reshape);
        }
        return table.withShard(table.shard().orElseThrow().changed(change, reshape.cause(), verdict));
    }

    private static <T> List<T> of(Reshape reshape, Class<T> kind) {
        return reshape.changes().stream()
                .filter(kind::isInstance)
                .map(kind::cast)
                .toList();
    }

    private Map<Integer, String> obscured(Reshape reshape) {
        Map<Integer, String> reasons = new HashMap<>();
        of(reshape, SchemaChange.Obscured.class).forEach(change -> reasons.put(change.table(), change.reason()));
        of(reshape, SchemaChange.Altered.class).stream()
                .filter(change -> tables.get(change.table()).shard().isPresent()
                        && !change.shape().key().stream()
                                .map(change.formerNames()::get)
                                .toList()
                                .equals(tables.get(change.table()).shape().key()))
                .forEach(change -> reasons.putIfAbsent(change.table(), "it is a shard, and its key changed"));
        of(reshape, SchemaChange.Renamed.class).stream()
                .filter(this::entersOrLeavesMerge)
                .forEach(change ->
                        reasons.putIfAbsent(change.table(), "it was renamed into a merged table or out of one"));
        of(reshape, SchemaChange.Altered.class).stream()
                .filter(change ->
                        lane.plan().tables().get(change.table()).filter().isUpsetBy(change))
                .forEach(change -> reasons.putIfAbsent(change.table(), "its row filter may now take other rows"));
        List<SchemaChange.Renamed> renames = of(reshape, SchemaChange.Renamed.class);
        renames.stream()
                .filter(change -> wasBeingCopied(tables.get(change.table()), reshape.resumeAt()))
                .forEach(change -> reasons.putIfAbsent(change.table(), "it was renamed while it was being copied"));
        Set<TableName> taken = Stream.concat(
                        state.waiting().stream(), reasons.keySet().stream().map(tables::get))
                .map(TableState::name)
                .collect(Collectors.toSet());

        if (renames.stream().anyMatch(change -> taken.contains(change.to()) || reasons.containsKey(change.table()))) {
            renames.forEach(change ->
                    reasons.putIfAbsent(change.table(), "it changed names with a table that waits for its copy"));
        }
        return reasons;
    }

    /** A snapshot finds a table by its present name, so after such a rename it may have read another's rows. */
    private boolean wasBeingCopied(TableState table, Position position) {
        return LastCopy.read(lane.journal())
                .filter(copy -> copy.tables().contains(table.number())
                        && lane.log().order().compare(position, copy.end()) <= 0)
                .isPresent();
    }

    private boolean entersOrLeavesMerge(SchemaChange.Renamed change) {
        TableState table = tables.get(change.table());
        Optional<TableName> target =
                Optional.of(change.to()).filter(ruled.tables()::selects).map(ruled::route);
        return !target.equals(Optional.of(table.target()))
                && (table.shard().isPresent()
                        || target.filter(Merge.readAll(lane.journal().store())::containsKey)
                                .isPresent());
    }

    private void alter(List<SchemaChange.Altered> changes, List<TableState> waiting, Draft draft, Reshape reshape) {
        if (changes.isEmpty()) {
            return;
        }
        List<TableState> earlier = List.copyOf(tables);
        for (SchemaChange.Altered change : changes) {
            Map<String, String> present = new HashMap<>();
            change.formerNames().forEach((name, former) -> present.put(former, name));
            TableName parent = change.shape().name();
            Stream.of(tables, waiting)
                    .forEach(list -> list.replaceAll(table -> referring(table, parent, parent, present)));
        }
        for (SchemaChange.Altered change : changes) {
            TableState was = earlier.get(change.table());
            tables.set(
                    change.table(),
                    carried(
                            was,
                            was.withShape(change.shape(), change.memo()),
                            change.formerNames(),
                            was.binding().pins().target()));
        }
        List<Problem> problems = new ArrayList<>();
        Task task = rules.over(tables);
        Blueprint blueprint = new Blueprint(task, lane.target(), lane.plan().source(), tables, problems);
        problems.addAll(lane.target()
                .designer()
                .check(
                        changes.stream()
                                .map(change ->
                                        blueprint.designed(change.table()).mapping())
                                .toList(),
                        true));
        if (task.stream().schemaChanges() != StreamOptions.SchemaPolicy.IGNORE) {
            CrossdockException.throwIfAny(problems);
            changes.forEach(change -> requireFillsFit(change, blueprint.designed(change.table())));
        }
        draft.needs(blueprint);
        for (SchemaChange.Altered change : changes) {

            TableState now = tables.get(change.table());
            blueprint
                    .found(change.table())
                    .map(found -> alteration(change, found, blueprint.designed(change.table()), task))
                    .ifPresent(alteration -> {
                        if (now.shard().isPresent()) {
                            tables.set(change.table(), changedShard(now, alteration, reshape));
                        } else {
                            draft.alter(earlier.get(change.table()), change.formerNames(), alteration);
                        }
                    });
        }
    }

    private static void requireFillsFit(SchemaChange.Altered change, TablePlan table) {
        byte[] absent = new Bytes().putInt(Rows.ABSENT).toArray();
        table.guard()
                .check(new Cursor(Rows.join(table.mapping().source().stored().stream()
                        .map(column -> change.fills().getOrDefault(column.name(), absent))
                        .toList())));
    }

    private Alteration alteration(SchemaChange.Altered change, Table found, TablePlan after, Task task) {
        TablePlan before = lane.plan().tables().get(change.table());
        Map<String, String> formerTargets = Rules.targetNames(ruled, before.whole());
        Map<String, String> targets = Rules.targetNames(task, change.shape());
        Map<String, String> formerNames = new HashMap<>();
        Map<String, Alteration.Fill> fills = new HashMap<>();
        for (Column column : change.shape().columns()) {
            String name = targets.getOrDefault(column.name(), "");
            String former = formerTargets.get(change.formerNames().get(column.name()));
            byte[] fill = change.fills().get(column.name());
            if (!name.isEmpty() && former != null) {
                formerNames.put(name, former);
            } else if (!name.isEmpty() && fill != null) {
                fills.put(
                        name, new Alteration.Fill(column.type(), after.values().value(column.name(), fill)));
            }
        }
        Rules.filled(task, change.shape().name()).forEach(name -> formerNames.put(name, name));
        return new Alteration(found, before.design(), after.design(), formerNames, fills, false);
    }

    private void rename(SchemaChange.Renamed change, List<TableState> waiting, Draft draft) {
        TableState was = tables.get(change.table());
        // One that leaves the task stays beside the others, so that its old name is free for the next table to bear it.
        Optional<TableName> aside = Optional.of(
                        new TableName(was.target().namespace(), change.to().name()))
                .filter(name -> !ruled.tables().selects(change.to()));
        TableState renamed = carried(
                was,
                was.withShape(was.shape().moved(change.to(), was.shape().foreignKeys()), was.memo()),
                was.shape().columns().stream().collect(Collectors.toMap(Column::name, Column::name)),
                aside);
        draft.rename(was, was.target(), renamed.target());
        tables.set(change.table(), renamed);
        Stream.of(tables, waiting)
                .forEach(list -> list.replaceAll(table -> referring(table, was.name(), change.to(), Map.of())));
    }

    /** A column keeps its rule through every change of name: one that must not travel never starts to. */
    private TableState carried(
            TableState was, TableState now, Map<String, String> formerNames, Optional<TableName> target) {
        Task before = rules.over(List.of(was));
        Task unpinned = rules.over(List.of());
        List<ColumnRule> pins = new ArrayList<>();
        Map<String, String> ruled = new TreeMap<>(formerNames);
        Stream.concat(Rules.filled(before, was.name()), Rules.filled(unpinned, now.name()))
                .forEach(name -> ruled.putIfAbsent(name, name));
        ruled.forEach((name, former) -> {
            Optional<ColumnRule> rule = Rules.effect(before, was.name(), former, name);
            Optional<ColumnRule> given = Rules.effect(unpinned, now.name(), name, name);
            // The values that the target has were not mapped, so those to come must not be.
            boolean wouldMap = given.filter(ColumnRule::maps).isPresent();
            if (!rule.equals(given)
                    && (rule.isPresent() || wouldMap || !was.name().equals(now.name()))) {
                pins.add(rule.orElse(Pins.rule(name, false, Optional.empty(), Optional.empty())));
            }
        });
        if (was.adopted()) {
            pins.addAll(evasions(now, pins, formerNames, Rules.targetNames(before, was.shape())));
        }
        return rules.bind(
                now.counting(new ChangeCounts(0, 0, 0, 1)), now.adopted(), rules.kept(was, now.name(), target, pins));
    }

    /** After a skipped rename, a column may go under a name that the source now gives another. That one stays where it was, or out. */
    private static List<ColumnRule> evasions(
            TableState table,
            List<ColumnRule> pins,
            Map<String, String> formerNames,
            Map<String, String> formerTargets) {
        return pins.stream()
                .flatMap(pin -> pin.rename().stream())
                .filter(name -> table.shape().columns().stream()
                                .anyMatch(column -> column.name().equals(name))
                        && pins.stream().noneMatch(pin -> pin.column().equals(name)))
                .map(name -> Pins.rule(
                        name,
                        !formerNames.containsKey(name),
                        Optional.ofNullable(formerNames.get(name)).map(formerTargets::get),
                        Optional.empty()))
                .toList();
    }

    /** The table with its foreign keys following a parent that was renamed, or whose columns were. */
    private static TableState referring(TableState table, TableName from, TableName to, Map<String, String> columns) {
        return table.withShape(
                table.shape()
                        .moved(
                                table.name(),
                                table.shape().foreignKeys().stream()
                                        .map(key -> !key.parent().equals(from)
                                                ? key
                                                : new ForeignKey(
                                                        key.name(),
                                                        key.columns(),
                                                        to,
                                                        key.parentColumns().stream()
                                                                .map(name -> columns.getOrDefault(name, name))
                                                                .toList(),
                                                        key.onUpdate(),
                                                        key.onDelete(),
                                                        key.extras()))
                                        .toList()),
                table.memo());
    }
}
