package org.crossdock.task.formats.read;

import java.nio.file.Path;
import java.util.List;
import org.crossdock.spi.Problem;

/**
 * What became of one key.
 *
 * @param given false for a key that the file leaves to its default
 * @param note our keys that it went into, or a sentence
 * @param remedy empty unless the user has something to do
 */
public record Finding(Path file, String key, boolean given, Fate fate, String note, String remedy) {
    /** From best to worst. */
    public enum Fate {
        NO_EFFECT("No effect"),
        /** Crossdock reaches the same result in another way. */
        EQUIVALENT("Equivalent"),
        TRANSLATED("Translated"),
        WARNING("Warning"),
        /** The task can be written, but not yet run. */
        MISSING("To fill in"),
        REFUSED("Refused");

        private final String title;

        Fate(String title) {
            this.title = title;
        }

        public String title() {
            return title;
        }
    }

    public static List<Problem> problems(List<Finding> findings, Fate fate) {
        return findings.stream()
                .filter(finding -> finding.fate == fate)
                .map(finding -> new Problem(
                        Problem.Code.BAD_TASK,
                        finding.file + (finding.key.isEmpty() ? "" : ", " + finding.key),
                        finding.note,
                        finding.remedy))
                .toList();
    }

    /** The key as a report lists it. */
    public String label() {
        return key.isEmpty() ? "(the whole file)" : given ? key : key + " (not given)";
    }

    public String explanation() {
        return (note + " " + remedy).strip();
    }
}
