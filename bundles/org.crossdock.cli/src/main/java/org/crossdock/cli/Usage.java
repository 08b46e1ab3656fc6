package org.crossdock.cli;

import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.TableName;
import org.crossdock.task.TablePattern;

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

    static void requireBetween(String option, long value, long least, long most) {
        if (value < least || value > most) {
            throw refusal(
                    option,
                    value + " is out of range.",
                    "Give a number from " + Text.count(least) + " to " + Text.count(most) + ".");
        }
    }
}
