package org.crossdock.engine.progress;

import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.crossdock.engine.Verification.RowDifference;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.TableName;

/**
 * What the inline check has found, since the task first ran with it.
 *
 * @param open the rows that were not as written, and have not been seen to be right since
 * @param failure why it could not compare, the last time that it tried
 */
public record CheckProgress(Counts counts, List<OpenMismatch> open, Optional<Problem> failure) {
    /**
     * Rows that were written several times in a moment count once.
     *
     * @param skipped rows that could not be read back, or not be judged
     * @param droppedBatches for lack of room in the queue
     */
    public record Counts(long compared, long skipped, long droppedBatches, long droppedRows) {
        public static final Counts NONE = new Counts(0, 0, 0, 0);

        public Counts plus(Counts other) {
            return new Counts(
                    compared + other.compared,
                    skipped + other.skipped,
                    droppedBatches + other.droppedBatches,
                    droppedRows + other.droppedRows);
        }
    }

    /**
     * A row of a target table.
     *
     * @param row with the first few values that differ, as written and as found; empty for those that are too many to be kept
     */
    public record OpenMismatch(TableName target, Instant foundAt, Optional<RowDifference> row) {
        public Problem problem() {
            return new Problem(
                    Problem.Code.DIFFERS,
                    target + row.map(found -> ", " + found.key()).orElse(""),
                    row.map(OpenMismatch::cause).orElse("More of its rows differ than are listed."),
                    "Find what else writes to the table, and mend it with verify --repair, or Repair on the Verify screen.");
        }

        private static String cause(RowDifference row) {
            return switch (row.kind()) {
                case MISSING -> "The row was written, and is not there.";
                case EXTRA -> "The row was deleted, and is there.";
                case DIFFERENT ->
                    row.values().stream()
                            .map(value -> "Column " + value.column() + " was written as " + value.source() + ", and is "
                                    + value.target() + ".")
                            .collect(joining(" "));
            };
        }
    }

    CheckProgress plus(CheckProgress other) {
        return new CheckProgress(
                counts.plus(other.counts),
                Stream.concat(open.stream(), other.open.stream()).toList(),
                failure.or(other::failure));
    }

    public List<Problem> problems() {
        return open.stream().map(OpenMismatch::problem).toList();
    }

    /** One line for a person. */
    public String summary() {
        long listed =
                open.stream().filter(mismatch -> mismatch.row().isPresent()).count();
        return String.format(
                        Locale.ROOT,
                        "Inline check: %s%,d open %s. Rows: %,d compared, %,d skipped, %,d dropped",
                        listed < open.size() ? "over " : "",
                        listed,
                        open.size() == 1 ? "mismatch" : "mismatches",
                        counts.compared(),
                        counts.skipped(),
                        counts.droppedRows())
                + (counts.droppedBatches() == 0
                        ? "."
                        : String.format(
                                Locale.ROOT,
                                " in %,d %s.",
                                counts.droppedBatches(),
                                counts.droppedBatches() == 1 ? "batch" : "batches"))
                + failure.map(problem -> " Its last try failed: " + problem.subject() + ": " + problem.cause())
                        .orElse("");
    }
}
