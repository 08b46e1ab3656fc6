package org.crossdock.engine.plan;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.crossdock.spi.Address;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.source.Source;
import org.crossdock.spi.target.Target;
import org.crossdock.task.TablePattern;
import org.crossdock.task.Task;
import org.crossdock.task.file.Urls;

/** Checks where tables would go. */
public final class Routes {
    private Routes() {}

    /**
     * What forbids routing these tables.
     *
     * @param claimed the source of each target table that is taken, to which these are added
     * @param shared whether a target table that is taken may take another
     */
    public static List<Problem> check(
            Task task,
            Source source,
            Target target,
            List<TableName> tables,
            Map<TableName, TableName> claimed,
            Predicate<TableName> shared) {
        boolean sameDatabase =
                source.identity().instance().equals(target.identity().instance());
        List<Problem> problems = new ArrayList<>();
        for (TableName table : tables) {
            task.rules().conflict(table).ifPresent(problems::add);
            TableName to = task.route(table);
            if (sameDatabase && task.tables().selects(to)) {
                return List.of(new Problem(
                        Problem.Code.TARGET_IS_SOURCE,
                        task.target().address().toString(),
                        "The target is the source itself, and " + to + " would be both read and written.",
                        "Name another target, or route the tables to a namespace that the task does not include."));
            }
            TableName rival = claimed.put(to, table);
            if (rival != null && !shared.test(to)) {
                problems.add(new Problem(
                        Problem.Code.BAD_TASK,
                        to.toString(),
                        "Both " + rival + " and " + table + " would go into this table.",
                        "Only a task that has been run knows whose each row of a merged table is, so run it first."));
            }
        }
        return problems;
    }

    /** Whoever names a namespace in the target's URL expects the tables there, and might have another one's emptied. */
    static Optional<Problem> checkNamed(Task task, Collection<TableName> targets) {
        Address address = task.target().address();
        List<String> used =
                targets.stream().map(TableName::namespace).distinct().sorted().toList();
        return Urls.namespace(address)
                .filter(named -> !task.allowsUnmatched()
                        && !used.isEmpty()
                        && used.stream().noneMatch(named::equalsIgnoreCase))
                .map(named -> new Problem(
                        Problem.Code.BAD_TASK,
                        address.toString(),
                        "The URL names the database " + named + ", but the tables would go into "
                                + String.join(", ", used) + ".",
                        "Add a route to " + TablePattern.allOf(named) + ", or take the database out of the URL."));
    }
}
