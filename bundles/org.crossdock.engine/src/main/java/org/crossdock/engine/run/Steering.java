package org.crossdock.engine.run;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.crossdock.engine.OpenChange;
import org.crossdock.engine.connect.Servers;
import org.crossdock.engine.edit.Edits;
import org.crossdock.engine.plan.Cascades;
import org.crossdock.engine.plan.Drift;
import org.crossdock.engine.plan.ReplayChecks;
import org.crossdock.engine.plan.Rules;
import org.crossdock.engine.progress.Phase;
import org.crossdock.engine.progress.ShardWait;
import org.crossdock.engine.state.Entries;
import org.crossdock.engine.state.Journal;
import org.crossdock.engine.state.Merge;
import org.crossdock.engine.state.PendingChange;
import org.crossdock.engine.state.Pins;
import org.crossdock.engine.state.Request;
import org.crossdock.engine.state.SourceState;
import org.crossdock.engine.state.TableState;
import org.crossdock.engine.state.Waits;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.target.StateStore;
import org.crossdock.spi.target.Target;
import org.crossdock.task.SourceSpec;
import org.crossdock.task.Task;

/** Stores in the target what a user asks of a task that has begun. */
record Steering(Task task, Servers servers) {

    void copyAgain(TableName table) {
        Target target = takingTables();
        StateStore store = task.mode().streams() ? target.state(task.name()) : Servers.lock(target, task);
        List<SourceState> sources = Entries.readAll(store.read()).stream()
                .filter(state -> state.phase() != Phase.SCHEMA
                        && state.all().stream().anyMatch(stored -> stored.name().equals(table)))
                .toList();
        if (sources.isEmpty()) {
            throw refusal(
                    table,
                    "Task " + task.name() + " has no such table.",
                    "Name a source table as status lists it, or add it with add-table.");
        }
        for (SourceState state : sources) {
            int place = state.all().stream().map(TableState::name).toList().indexOf(table);
            state.all().get(place).requireOurs();
            if (task.mode().streams()) {
                requireChildrenAsked(state, table, store.read());
                new Request.CopyAgain(state.id(), table).post(store);
            } else {
                new Journal(store, store.lease(), Entries.of(state))
                        .markStale(place, state.tables().get(place));
            }
        }
    }

    /** The tables that its unlogged cascades reach are copied with it. */
    private void requireChildrenAsked(SourceState state, TableName table, Map<String, String> stored) {
        Task ruled = Rules.of(task, state.id(), stored).over(state.all());
        SourceState alone = state.detaching(other -> other.name().equals(table));
        if (Drift.undoneUnasked(ruled, state, state.detaching(any -> true), stored).stream()
                .allMatch(table::equals)) {
            // So the source need not be reached.
            return;
        }
        task.sources().stream()
                .filter(spec -> spec.id().equals(state.id()))
                .map(spec -> Cascades.closed(servers.source(task, spec.server()), alone))
                .flatMap(next -> Drift.undoneUnasked(ruled, state, next, stored).stream())
                .filter(child -> !child.equals(table))
                .forEach(child -> {
                    throw refusal(
                            table,
                            "Its cascades reach " + child + ", which would be copied again with it. "
                                    + Drift.RISK_OF_COPY,
                            "To accept that, stop the task, and use copy-again (Copy Table Again) first for " + child
                                    + " and then for this table.");
                });
    }

    void addTable(TableName table) {
        Target target = takingTables();
        StateStore store = target.state(task.name());
        List<SourceState> sources = Entries.readAll(store.read());
        if (sources.isEmpty() || !task.mode().streams()) {
            throw refusal(
                    table,
                    "Only a task that streams, and has begun, can take in a table.",
                    "Name it in tables.include of a task that has not been run.");
        }
        List<SourceSpec> lacking = task.sources().stream()
                .filter(source -> sources.stream()
                        .filter(state -> state.id().equals(source.id()))
                        .flatMap(state -> state.all().stream())
                        .noneMatch(stored -> stored.name().equals(table)))
                .toList();
        List<String> having = lacking.stream()
                .filter(source -> !servers.source(task, source.server())
                        .catalog()
                        .describe(List.of(table), target.designer().engine())
                        .isEmpty())
                .map(SourceSpec::id)
                .toList();
        if (having.isEmpty() && lacking.size() < task.sources().size()) {
            throw refusal(
                    table,
                    "Task " + task.name() + " has this table already.",
                    "Use copy-again (Copy Table Again) to have it copied anew.");
        }
        if (having.isEmpty()) {
            throw refusal(
                    table,
                    "No source has such a table that its user can see.",
                    "Write it as NAMESPACE.TABLE, with its own upper and lower case.");
        }
        List<Request> requests = new ArrayList<>();
        for (String id : having) {
            Task own = task.forSource(id);
            own.tables().excludedBy(table).ifPresent(pattern -> {
                throw refusal(
                        table,
                        "The pattern " + pattern + " of tables.exclude leaves it out.",
                        "Change tables.exclude, and start the task's run again.");
            });
            CrossdockException.throwIfAny(own.rules().conflict(table).stream().toList());
            requests.add(new Request.Add(id, table, Pins.of(own, table)));
        }
        requests.forEach(request -> request.post(store));
    }

    void release(List<ShardWait.Awaited> shards) {
        StateStore store = servers.target(task).state(task.name());
        Map<String, String> stored = store.read();
        List<ShardWait.Awaited> awaited = Waits.read(stored).stream()
                .flatMap(wait -> wait.shards().stream())
                .toList();
        shards.stream().filter(shard -> !awaited.contains(shard)).forEach(shard -> {
            throw refusal(
                    shard.table(),
                    "No change of schema awaits it on source " + shard.sourceId() + ".",
                    "See with status which shards are awaited.");
        });
        Entries.readAll(stored)
                .forEach(source -> source.all().stream()
                        .filter(table -> shards.contains(new ShardWait.Awaited(source.id(), table.name())))
                        .forEach(table -> Merge.postRelease(store, table.shard().orElseThrow())));
    }

    void decide(OpenChange change, OpenChange.Decision decision) {
        Target target = servers.target(task);
        StateStore store = Servers.lock(target, task);
        Map<String, String> stored = store.read();
        if (!PendingChange.open(stored).contains(change)) {
            throw new Problem(
                            Problem.Code.STATE_MISMATCH,
                            "Task " + task.name(),
                            "It no longer stands at that change of schema.",
                            "Look at its status again.")
                    .exception();
        }
        new Edits(task, target, new Journal(store, store.lease(), new Entries(change.sourceId())))
                .decide(PendingChange.read(change.sourceId(), stored).orElseThrow(), decision);
    }

    private Target takingTables() {
        if (!servers.connectorFor(task.target().address()).takesTables()) {
            throw ReplayChecks.changeOfTables(task).exception();
        }
        return servers.target(task);
    }

    private static CrossdockException refusal(TableName table, String cause, String remedy) {
        return new Problem(Problem.Code.BAD_TASK, table.toString(), cause, remedy).exception();
    }
}
