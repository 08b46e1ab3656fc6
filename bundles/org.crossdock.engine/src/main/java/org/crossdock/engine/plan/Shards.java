package org.crossdock.engine.plan;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.crossdock.engine.progress.ShardWait;
import org.crossdock.engine.state.Shard;
import org.crossdock.engine.state.SourceState;
import org.crossdock.engine.state.TableState;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.ForeignKey;
import org.crossdock.spi.schema.Index;
import org.crossdock.spi.schema.Inheritance;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.target.Merging;
import org.crossdock.spi.target.TableDesigner;
import org.crossdock.task.Task;

/** How planning treats a table that shares its target with others. */
public final class Shards {
    private Shards() {}

    /** One of the first shards of a table. Rows that it had before are of no known shard, so none may ever empty it. */
    public static TableState founding(TableState table, Task task, TableDesigner designer) {
        boolean unclaimed = table.owner() == TableState.Owner.SHARED
                || table.adopted() && !task.mode().copies();
        return marked(
                table,
                table.adopted(),
                unclaimed && designer.hasRows(table.target()) ? TableState.Owner.SHARED : TableState.Owner.OURS,
                table.stale());
    }

    /** One that comes to a table which the task fills already, and whose design is the user's if it is for the others. */
    public static TableState joining(TableState table, List<TableState> all) {
        boolean adopted = all.stream().anyMatch(other -> other.target().equals(table.target()) && other.adopted());
        return marked(table, adopted, TableState.Owner.OURS, false);
    }

    private static TableState marked(TableState table, boolean adopted, TableState.Owner owner, boolean stale) {
        TableState.Binding was = table.binding();
        return new TableState(
                table.number(),
                table.source(),
                table.shape(),
                table.memo(),
                new TableState.Binding(
                        was.target(), adopted, owner, was.rules(), was.pins(), List.of(), Optional.of(Shard.fresh())),
                stale,
                table.chunks(),
                table.copied(),
                table.changes());
    }

    /** Each source has a position of its own, so a foreign key to or from a merged table could not be relied on to hold. */
    static Table unlinked(Table table, Set<TableName> shards) {
        Map<Boolean, List<ForeignKey>> lost = table.foreignKeys().stream()
                .collect(Collectors.partitioningBy(
                        key -> shards.contains(table.name()) || shards.contains(key.parent())));
        boolean orphaned = shards.contains(table.name())
                || table.inheritance().parents().stream().anyMatch(shards::contains);
        return table.moved(table.name(), requireNonNull(lost.get(false)))
                .withInheritance(orphaned ? Inheritance.NONE : table.inheritance())
                .omitting(requireNonNull(lost.get(true)).stream()
                        .map(key -> "foreign key " + key.name() + ", which would lead to or from a merged table"));
    }

    /**
     * The design with its columns in their places. It lacks what is on a column that has none, and SQL that names one which moves.
     *
     * @param places by the column's name; empty for none
     */
    public static Table placed(Table design, UnaryOperator<String> places) {
        Predicate<String> unaffected = sql -> design.columns().stream()
                .map(Column::name)
                .noneMatch(name -> !places.apply(name).equals(name)
                        && Reshaping.naming(name).test(sql));
        return design.withColumns(design.columns().stream()
                        .filter(column -> !places.apply(column.name()).isEmpty())
                        .map(column -> column.withName(places.apply(column.name())))
                        .toList())
                .withIndexes(design.indexes().stream()
                        .filter(index -> index.portable()
                                ? index.columns().stream().map(places).noneMatch(String::isEmpty)
                                : unaffected.test(index.definition()))
                        .map(index -> index.columns().stream()
                                        .allMatch(name -> places.apply(name).equals(name))
                                ? index
                                : new Index(
                                        index.name(),
                                        index.kind(),
                                        index.parts().stream()
                                                .map(part ->
                                                        new Index.Part(places.apply(part.column()), part.descending()))
                                                .toList(),
                                        index.portable(),
                                        ""))
                        .toList())
                .withChecks(design.checks().stream()
                        .filter(check -> unaffected.test(check.definition()))
                        .toList());
    }

    /** What forbids a new shard, beside one that goes into the same table. */
    public static List<Problem> check(Task task, Merging merging, Named shard, Named other) {
        String both = "Both " + other.name() + " and " + shard.name() + " would go into this table";
        String subject = shard.design().name().toString();
        if (task.stream().twoWay()) {
            return List.of(new Problem(
                    Problem.Code.BAD_TASK,
                    subject,
                    both + ", and a two-way task cannot merge tables.",
                    "Route each source table to a table of its own."));
        }
        if (shard.design().key().isEmpty()) {
            return List.of(new Problem(
                    Problem.Code.SCHEMA,
                    subject,
                    both + ", and without a key nothing would tell whose a row is.",
                    "Give each a primary key, or route each to a table of its own."));
        }
        return Outline.of(shard.design(), merging).difference(Outline.of(other.design(), merging)).stream()
                .map(difference -> new Problem(
                        Problem.Code.SCHEMA,
                        subject,
                        both + ", and their shapes differ: " + difference + ".",
                        "Make them alike, on the source or by column rules, or route each to a table of its own."))
                .toList();
    }

    /** A shard's design, and what the shard is called. */
    public record Named(ShardWait.Awaited name, Table design) {}

    /** A table that was the only one in its target becomes a shard when a second comes, unless foreign keys tie it down. */
    public static List<Problem> checkSole(TableName target, List<SourceState> sources) {
        return sources.stream()
                .flatMap(source -> source.all().stream()
                        .filter(sole ->
                                sole.target().equals(target) && sole.shard().isEmpty())
                        .filter(sole -> !sole.shape().foreignKeys().isEmpty()
                                || source.all().stream()
                                        .flatMap(table -> table.shape().foreignKeys().stream())
                                        .anyMatch(key -> key.parent().equals(sole.name()))))
                .map(sole -> new Problem(
                        Problem.Code.SCHEMA,
                        target.toString(),
                        "Another table would go into this table beside " + sole.name()
                                + ", and a merged table can have no foreign keys to or from it.",
                        "Route the new table elsewhere, or " + Selection.START_AGAIN))
                .toList();
    }

    /** Checks each shard that is new to the task against one that is not, or else against another. */
    static List<Problem> checkNew(Task task, Merging merging, List<SourcePlan> plans) {
        Map<TableName, List<Named>> groups = new LinkedHashMap<>();
        List<Named> fresh = new ArrayList<>();
        for (SourcePlan plan : plans) {
            for (int i = 0; i < plan.tables().size(); i++) {
                TableState table = plan.state().tables().get(i);
                Named named = new Named(
                        new ShardWait.Awaited(plan.id(), table.name()),
                        plan.tables().get(i).design());
                List<Named> group = groups.computeIfAbsent(table.target(), any -> new ArrayList<>());
                group.add(plan.stored().isPresent() ? 0 : group.size(), named);
                if (plan.stored().isEmpty() && table.shard().isPresent()) {
                    fresh.add(named);
                }
            }
        }
        return fresh.stream()
                .flatMap(shard -> Stream.of(
                                requireNonNull(groups.get(shard.design().name()))
                                        .get(0))
                        .filter(first -> !first.name().equals(shard.name()))
                        .flatMap(first -> check(task, merging, shard, first).stream()))
                .toList();
    }
}
