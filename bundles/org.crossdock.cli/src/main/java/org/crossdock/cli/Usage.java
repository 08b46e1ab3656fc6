package org.crossdock.cli;

import static java.util.stream.Collectors.joining;

import org.crossdock.engine.Order;
import org.crossdock.engine.progress.Amounts;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.TableName;
import org.crossdock.task.SourceSpec;
import org.crossdock.task.TablePattern;
import org.crossdock.task.Task;

/** Checks on arguments that the parser cannot make. */
final class Usage {

    private Usage() {}

    static CrossdockException refusal(String subject, String cause, String remedy) {
        return new Problem(Problem.Code.BAD_TASK, subject, cause, remedy).exception();
    }

    static TableName table(String text) {
        return TablePattern.parse(text)
                .exactName()
                .orElseThrow(() -> refusal(
                        text, "This is a pattern, where one table is wanted.", "Name the table, as in shop.orders."));
    }

    static SourceSpec source(Task task, String id) {
        return task.sources().stream()
                .filter(source -> source.id().equals(id))
                .findFirst()
                .orElseThrow(() -> refusal(
                        "--source",
                        "The task has no source " + id + ".",
                        "Give one of: "
                                + task.sources().stream().map(SourceSpec::id).collect(joining(", ")) + "."));
    }

    /** Returns 0 for no limit. */
    static long rowsPerSecond(String text) {
        return Order.Throttle.parse(text.strip().equalsIgnoreCase("none") ? "0" : text)
                .orElseThrow(() -> refusal(
                        text, "This is not a whole number of rows a second.", "Give one such as 5000 or 20k, or none."))
                .rowsPerSecond()
                .orElseThrow();
    }

    static void requireBetween(String option, long value, long least, long most) {
        if (value < least || value > most) {
            throw refusal(
                    option,
                    value + " is out of range.",
                    "Give a number from " + Amounts.exact(least) + " to " + Amounts.exact(most) + ".");
        }
    }
}
