package org.crossdock.engine.follow;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.crossdock.engine.edit.Edits;
import org.crossdock.engine.lane.Lane;
import org.crossdock.engine.plan.Blueprint;
import org.crossdock.engine.plan.Drift;
import org.crossdock.engine.plan.ObjectPlan;
import org.crossdock.engine.plan.Rules;
import org.crossdock.engine.plan.SchemaEvents;
import org.crossdock.engine.state.Entries;
import org.crossdock.engine.state.Merge;
import org.crossdock.engine.state.PendingChange;
import org.crossdock.engine.state.SourceState;
import org.crossdock.engine.state.TableState;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.target.Alteration;
import org.crossdock.spi.target.SchemaEditor;
import org.crossdock.task.Event;
import org.crossdock.task.StreamOptions;
import org.crossdock.task.Task;

/** Gathers the statements of one change to the target's schema, and has them made as the task's policy says. */
final class Draft implements AutoCloseable {
    private final Lane lane;
    private final Task task;
    private final SchemaEditor editor;
    private final List<PendingChange.Step> steps = new ArrayList<>();
    private final Map<Integer, PendingChange.Fallback> fallbacks = new HashMap<>();
    private final Map<TableName, Table> unlinked = new HashMap<>();
    private final List<String> copies = new ArrayList<>();
    private Optional<Blueprint> blueprint = Optional.empty();
    private boolean risksRows;
    private Optional<String> doubt = Optional.empty();
    private final String statement;

    /** The numbers of the tables whose change an event rule leaves out, and what is therefore not run. */
    private final Set<Integer> filtered = new HashSet<>();

    private final List<String> passedOver = new ArrayList<>();
    private boolean stoppedByRule;

    Draft(Lane lane) {
        this(lane, "");
    }

    /** @param statement the source's own, for the event rules */
    Draft(Lane lane, String statement) {
        this.statement = statement;
        this.lane = lane;
        task = lane.selection().task();
        editor = lane.target().openSchemaEditor();
    }

    /** The types, partitions and other objects of this blueprint are made first. */
    void needs(Blueprint next) {
        blueprint = Optional.of(next);
    }

    /** @param formerNames as the source has them; none if no column was renamed */
    void alter(TableState table, Map<String, String> formerNames, Alteration alteration) {
        Table found = unlinked.getOrDefault(alteration.found().name(), alteration.found());
        List<String> statements = editor.alter(new Alteration(
                found,
                alteration.before(),
                alteration.after(),
                alteration.formerNames(),
                alteration.fills(),
                alteration.empty()));
        if (!statements.isEmpty()) {
            remember(table, formerNames);
            if (!carries(
                    table,
                    SchemaEvents.altered(
                            table.name(),
                            alteration.before(),
                            alteration.after(),
                            alteration.formerNames(),
                            statement))) {
                return;
            }
            add(found.name(), statements);
            risksRows |= table.mayHoldOthersRows(lane.task())
                    && alteration.formerNames().size()
                            < alteration.before().columns().size();
        }
    }

    void rename(TableState table, TableName from, TableName to) {
        if (!from.equals(to)) {
            remember(table, Map.of());
            if (carries(table, SchemaEvents.renamed(table.name(), statement))) {
                add(from, editor.rename(from, to));
            }
        }
    }

    private boolean carries(TableState table, Event event) {
        StreamOptions.SchemaPolicy verdict = SchemaEvents.verdict(task, table.name(), event);
        stoppedByRule |= verdict == StreamOptions.SchemaPolicy.STOP;
        if (verdict == StreamOptions.SchemaPolicy.IGNORE) {
            filtered.add(table.number());
            event.statements().stream().limit(1).forEach(sql -> passedOver.add("Left out by an event rule: " + sql));
        }
        return verdict != StreamOptions.SchemaPolicy.IGNORE;
    }

    void drop(List<TableState> gone) {
        List<TableState> tables = gone.stream()
                .filter(table -> carries(table, SchemaEvents.dropped(table.name(), statement)))
                .toList();
        unlink(tables);
        Blueprint.describe(
                        lane.target(),
                        lane.plan().source(),
                        tables.stream()
                                .filter(table -> table.shard().isEmpty())
                                .map(TableState::target)
                                .toList())
                .forEach((name, found) -> add(name, editor.drop(found)));
        for (TableState table : tables) {
            // A shard takes only its own rows with it.
            table.shard()
                    .map(shard -> Merge.readAll(lane.journal().store()).get(table.target()))
                    .ifPresent(merge -> add(
                            table.target(),
                            lane.target()
                                    .merging()
                                    .removal(Merge.claim(lane.task().name(), table, merge.key()))));
        }
        risksRows |= tables.stream().anyMatch(table -> table.mayHoldOthersRows(lane.task()));
    }

    /** Drops the foreign keys of the task's own tables that lead to these tables or from them. */
    void unlink(List<TableState> tables) {
        Set<TableName> names = tables.stream().map(TableState::name).collect(Collectors.toSet());
        Set<TableName> targets = tables.stream().map(TableState::target).collect(Collectors.toSet());
        List<TableName> children = lane.plan().state().all().stream()
                .filter(table -> !table.adopted()
                        && table.shape().foreignKeys().stream()
                                .anyMatch(key -> names.contains(table.name()) || names.contains(key.parent())))
                .map(TableState::target)
                .toList();
        Blueprint.describe(lane.target(), lane.plan().source(), children).forEach((name, found) -> {
            Table after = found.moved(
                    name,
                    found.foreignKeys().stream()
                            .filter(key -> !targets.contains(name) && !targets.contains(key.parent()))
                            .toList());
            unlinked.put(name, after);
            add(
                    name,
                    editor.alter(new Alteration(
                            found,
                            found,
                            after,
                            found.columns().stream().collect(Collectors.toMap(Column::name, Column::name)),
                            Map.of(),
                            false)));
        });
    }

    void copyAgain(TableState table, String reason) {
        table.requireOurs();
        copies.add(table.name() + " is copied again, since " + reason + ".");
        risksRows |= table.mayHoldOthersRows(lane.task());
        if (lane.plan().drifting().anyMatch(table.name()::equals)) {
            object(Drift.RISK_OF_COPY);
        }
    }

    /** Has the change wait for a decision, whatever the task's policy. */
    void object(String reason) {
        doubt = Optional.of(reason);
    }

    private void remember(TableState table, Map<String, String> formerNames) {
        Map<String, String> targets = Rules.targetNames(task, table.shape());
        Map<String, String> columns = new HashMap<>(formerNames.isEmpty() ? targets : Map.of());
        formerNames.forEach((name, former) -> columns.put(name, targets.getOrDefault(former, "")));
        fallbacks.putIfAbsent(table.number(), new PendingChange.Fallback(table.number(), table.target(), columns));
    }

    private void add(TableName table, List<String> statements) {
        statements.forEach(sql -> steps.add(new PendingChange.Step(table, sql)));
    }

    /** For statements that were worked out from the target alone, and so need no record. */
    void executeNow() {
        steps.forEach(step -> editor.execute(step.sql()));
    }

    /** Makes the change and stores the next state with these further entries, or else stops the task. */
    void carryOut(String cause, SourceState next, Map<String, String> entries) {
        if (!filtered.isEmpty() && lane.task().stream().schemaChanges() != StreamOptions.SchemaPolicy.IGNORE) {
            fallbacks.keySet().retainAll(filtered);
        }
        PendingChange change = new PendingChange(
                cause,
                steps,
                PendingChange.Status.READY,
                "",
                filtered.isEmpty() ? PendingChange.Course.AS_DESIGNED : PendingChange.Course.PASSED_OVER,
                !copies.isEmpty(),
                Entries.between(Optional.of(lane.plan().state()), next).and(entries),
                List.copyOf(fallbacks.values()));
        StreamOptions.SchemaPolicy policy = lane.task().stream().schemaChanges();
        if (policy == StreamOptions.SchemaPolicy.IGNORE) {
            change = change.with(List.of(), PendingChange.Course.PASSED_OVER);
        } else {
            blueprint.map(Blueprint::objects).ifPresent(this::make);
        }
        Edits edits = new Edits(lane.task(), lane.target(), lane.journal());
        Optional<String> objection =
                doubt.isPresent() && !risksRows ? doubt : Edits.objection(lane.task(), risksRows, stoppedByRule);
        if ((!change.steps().isEmpty() || change.copies()) && objection.isPresent()) {
            throw edits.hold(
                    change, Stream.concat(copies.stream(), objection.stream()).collect(joining(" ")));
        }
        edits.complete(change, editor);
        lane.tracker().note(copies);
        lane.tracker().note(passedOver);
        lane.tracker()
                .note(steps.stream()
                        .map(step -> PendingChange.note(step.sql(), policy == StreamOptions.SchemaPolicy.IGNORE))
                        .toList());
    }

    private void make(ObjectPlan objects) {
        if (!objects.before().isEmpty() || !objects.partitions().isEmpty()) {
            lane.changeSchema(schema -> {
                lane.tracker().note(objects.make(objects.before(), schema));
                lane.tracker().note(objects.make(objects.partitions(), schema));
            });
        }
    }

    @Override
    public void close() {
        editor.close();
    }
}
