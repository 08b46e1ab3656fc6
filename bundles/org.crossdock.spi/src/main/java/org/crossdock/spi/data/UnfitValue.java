package org.crossdock.spi.data;

import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Table;

/** A value that cannot be carried over. Whoever knows its row turns it into a problem. */
public final class UnfitValue extends RuntimeException {
    private final String reason;

    public UnfitValue(String reason) {
        super(reason);
        this.reason = reason;
    }

    /** The problem, for a value of the given column in a row of the table. */
    public CrossdockException at(Table table, byte[] row, Column column) {
        return problem(table.name() + ", " + ValueText.identify(table, row) + ", column " + column.name(), reason)
                .exception(this);
    }

    public static Problem problem(String subject, String cause) {
        return new Problem(
                Problem.Code.VALUE,
                subject,
                cause,
                "Give the target column a type that holds it and run the task again, or change the value on the source and copy the table again.");
    }
}
