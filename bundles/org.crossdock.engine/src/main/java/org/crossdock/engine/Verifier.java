package org.crossdock.engine;

import java.nio.file.Path;
import java.util.Locale;

/** One comparison of a task's sources with its target. One thread executes it, and any thread may watch and stop it. */
public interface Verifier {
    enum Scope {
        ALL,
        /** Only what the last verification did not find equal. */
        EARLIER_DIFFERENCES
    }

    /** What becomes of the rows that differ. */
    sealed interface Remedy {
        Remedy NONE = new None();
        Remedy REPAIR = new Repair();

        record None() implements Remedy {}

        /** The target is made equal, and the result tells how it is afterwards. */
        record Repair() implements Remedy {}

        /** The statements that would make it equal go into this file, in place of any that is there. With none, there is no file afterwards. */
        record Script(Path file) implements Remedy {}
    }

    /**
     * How far it is.
     *
     * @param doing such as "Comparing"
     * @param rows read on both sides in this step
     * @param expectedRows an estimate of what that will come to
     */
    record Status(String doing, long rows, long expectedRows) {
        @Override
        public String toString() {
            return doing
                    + (expectedRows == 0
                            ? ""
                            : String.format(
                                    Locale.ROOT,
                                    ": %d %%, %,d rows read",
                                    Math.min(99, 100 * rows / expectedRows),
                                    rows));
        }
    }

    /**
     * Compares, and stores the result in the target. Call it once. It fails with a {@code CrossdockException} if nothing
     * could be compared, and with a {@code CancellationException} if it was stopped.
     */
    Verification execute();

    /** Cheap, and never blocks on a server. */
    Status status();

    /** Returns at once. A table that is being repaired is left as it was. */
    void stop();
}
