package org.crossdock.cli;

import java.util.Optional;
import org.crossdock.spi.Browser;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code show}. */
final class Showing {
    private static final int MOST_SHOWN_ROWS = 10_000;
    private static final long MOST_OFFSET = 1_000_000_000_000L;

    @Option(names = "--rows", paramLabel = "N", description = "How many rows; 10 by default.")
    int rows = 10;

    @Option(names = "--offset", paramLabel = "N", description = "How many rows to skip.")
    long offset;

    @Option(names = "--order-by", paramLabel = "COLUMN", description = "Sort by this column.")
    private @Nullable String column;

    @Option(names = "--descending", description = "With --order-by: the greatest first.")
    private boolean descending;

    @Option(names = "--type", paramLabel = "TYPE", description = "In Redis: only the keys of this type, such as hash.")
    @Nullable
    String type;

    @Option(
            names = "--partition",
            paramLabel = "NAME",
            description = "In Hive: the Avro schema of this partition, and not the table's.")
    @Nullable
    String partition;

    /** Fails for options that make no sense together. */
    void check() {
        Usage.requireBetween("--rows", rows, 0, MOST_SHOWN_ROWS);
        Usage.requireBetween("--offset", offset, 0, MOST_OFFSET);
        if (descending && column == null) {
            throw Usage.refusal("--descending", "No column was given.", "Add --order-by COLUMN.");
        }
    }

    Optional<Browser.Order> order() {
        return Optional.ofNullable(column).map(by -> new Browser.Order(by, descending));
    }
}
