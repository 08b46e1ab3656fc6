package org.crossdock.engine.plan;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.ForeignKey;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.task.Task;
import org.crossdock.task.ValueRule;

/** What row filters and mapped values mean for the foreign keys among a source's tables. */
record RuledKeys(Task task, Map<TableName, Table> selected) {
    private ColumnValues values(TableName table) {
        return ColumnValues.of(task, requireNonNull(selected.get(table)), new ArrayList<>());
    }

    /** Unless both sides are mapped alike, the key's values would lead to other rows or to none. */
    Optional<Problem> objection(TableName child, ForeignKey key) {
        Map<String, ValueRule.Fixed> own = values(child).rules();
        Map<String, ValueRule.Fixed> parents = values(key.parent()).rules();
        return IntStream.range(0, key.columns().size())
                .filter(i -> !Objects.equals(
                        own.get(key.columns().get(i)),
                        parents.get(key.parentColumns().get(i))))
                .mapToObj(i -> new Problem(
                        Problem.Code.BAD_TASK,
                        child + ", foreign key " + key.name(),
                        "The rules map its column " + key.columns().get(i) + " otherwise than "
                                + key.parentColumns().get(i) + " of " + key.parent() + ".",
                        "Give both columns rules with the same result."))
                .findFirst();
    }

    /** Why the target cannot have it, as a clause. */
    Optional<String> obstacle(TableName child, ForeignKey key) {
        if (mayLackParents(child, key)) {
            return Optional.of("whose parent has a row filter");
        }
        List<String> more = added(key);
        boolean clears = Stream.of(key.onDelete(), key.onUpdate())
                .anyMatch(action -> action.changesChildren() && action != ForeignKey.Action.CASCADE);
        return Optional.of("whose parent's key has the filled columns " + String.join(", ", more))
                .filter(any -> !more.isEmpty() && clears
                        || more.stream()
                                .anyMatch(name -> !requireNonNull(
                                                values(key.parent()).rules().get(name))
                                        .equals(values(child).rules().get(name))));
    }

    /** The filled columns that both sides gain. */
    List<String> added(ForeignKey key) {
        return values(key.parent()).keyFills();
    }

    /** A parent is sure to be there only if its children have its conditions too, on columns that the key makes equal. */
    boolean mayLackParents(TableName child, ForeignKey key) {
        Predicate<String> shared = column -> key.parentColumns().contains(column)
                && key.columns().get(key.parentColumns().indexOf(column)).equals(column);
        return !task.rules().conditionsFor(child).containsAll(task.rules().conditionsFor(key.parent()))
                || !filtered(key.parent()).allMatch(shared);
    }

    /** Whether one of its actions could move a row of the child into its filter, or out of it. */
    boolean movesChildren(TableName child, ForeignKey key) {
        return (key.onUpdate().changesChildren() || key.onDelete() != ForeignKey.Action.CASCADE)
                && filtered(child).anyMatch(key.columns()::contains);
    }

    private Stream<String> filtered(TableName table) {
        List<String> conditions = task.rules().conditionsFor(table);
        return requireNonNull(selected.get(table)).columns().stream()
                .map(Column::name)
                .filter(column -> conditions.stream()
                        .anyMatch(sql -> Reshaping.naming(column).test(sql)));
    }
}
