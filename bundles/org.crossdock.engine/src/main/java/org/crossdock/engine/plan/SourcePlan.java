package org.crossdock.engine.plan;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.crossdock.engine.state.Entries;
import org.crossdock.engine.state.SourceState;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.source.Source;
import org.crossdock.spi.target.TableMapping;
import org.crossdock.spi.target.Target;
import org.crossdock.task.Task;

/**
 * How one source's tables travel.
 *
 * @param state as the run starts from it
 * @param stored as the target has it
 * @param tables in the order of the state's
 */
public record SourcePlan(
        Source source,
        Optional<Source> replica,
        Rules rules,
        SourceState state,
        Optional<SourceState> stored,
        List<TablePlan> tables,
        ObjectPlan objects,
        List<String> omissions,
        Peers peers) {

    /** For a worker that only moves rows of a source whose tables are all in the target. */
    public static SourcePlan ofRows(Peers peers, String id, Source source, Optional<Source> replica, Target target) {
        Map<String, String> stored = target.state(peers.task().name()).read();
        SourceState state = new Entries(id).read(stored).orElseThrow();
        Rules rules = Rules.of(peers.task(), id, stored);
        List<Problem> problems = new ArrayList<>();
        List<TablePlan> plans =
                new Blueprint(rules.over(state.all()), target, source, state.tables(), problems).fitted();
        CrossdockException.throwIfAny(problems);
        return new SourcePlan(
                source, replica, rules, state, Optional.of(state), plans, ObjectPlan.NONE, List.of(), peers);
    }

    public String id() {
        return state.id();
    }

    /** Gives each server that it reads the name under which the task's sessions go there. */
    public void name(BiConsumer<Source, String> naming) {
        naming.accept(source, state.subscription());
        replica.ifPresent(server -> naming.accept(server, state.subscription() + " replica"));
    }

    public List<Table> wholeTables() {
        return tables.stream().map(TablePlan::whole).toList();
    }

    /** The target tables whose schema is the task's to make. */
    public List<Table> ownTargets() {
        return tables.stream()
                .map(TablePlan::mapping)
                .filter(mapping -> !mapping.adopted())
                .map(TableMapping::target)
                .toList();
    }

    /** The tables that may by now differ from their targets on purpose. */
    public Stream<TableName> drifting() {
        return IntStream.range(0, tables.size())
                .filter(i -> !tables.get(i)
                        .filter()
                        .drift()
                        .soFar(state.tables().get(i))
                        .equals(Drift.NONE))
                .mapToObj(i -> tables.get(i).whole().name());
    }

    /** For a state with the same tables, shapes and targets. */
    public SourcePlan with(SourceState next) {
        return new SourcePlan(source, replica, rules, next, Optional.of(next), tables, objects, omissions, peers);
    }

    /** A source that is planned alone does not know which of its objects' names another source has taken. */
    public SourcePlan makingOnly(Set<String> ids) {
        return new SourcePlan(source, replica, rules, state, stored, tables, objects.only(ids), omissions, peers);
    }

    /** The plan for a later state of the stream, whose tables are all in the target. */
    public SourcePlan replan(Target target, Rules current, SourceState next) {
        List<Problem> problems = new ArrayList<>();
        Task task = current.over(next.all());
        Blueprint blueprint = new Blueprint(task, target, source, next.tables(), problems);
        List<TablePlan> plans = blueprint.fitted();
        List<String> left = new ArrayList<>();
        ObjectPlan made = blueprint.objects(true, new HashMap<>(), left);
        problems.addAll(Cascades.check(task, source, plans));
        CrossdockException.throwIfAny(problems);
        return new SourcePlan(source, Optional.empty(), current, next, Optional.of(next), plans, made, left, peers);
    }
}
