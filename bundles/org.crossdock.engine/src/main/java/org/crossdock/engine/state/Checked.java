package org.crossdock.engine.state;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.crossdock.engine.Verification;
import org.crossdock.engine.progress.CheckProgress;
import org.crossdock.engine.progress.CheckProgress.Counts;
import org.crossdock.engine.progress.CheckProgress.OpenMismatch;
import org.crossdock.spi.Problem;

/** One source's inline check, as the target keeps it. */
public record Checked(Counts counts, List<Open> open, Optional<Problem> failure) {
    public static final Checked NOTHING = new Checked(Counts.NONE, List.of(), Optional.empty());

    /**
     * An open mismatch, and how its row is found again.
     *
     * @param table its number
     * @param layout tells whether the key's columns are still the same
     * @param key a row of those, in hexadecimal; empty where it stands for many
     */
    public record Open(int table, String layout, String key, OpenMismatch mismatch) {
        /** Whether its table has since been verified as equal, or is no longer followed. */
        private boolean isSettled(SourceState source, Optional<Verification> verification) {
            return source.tables().stream()
                    .filter(followed -> followed.number() == table)
                    .allMatch(followed -> verification.stream()
                            .filter(result -> result.at().isAfter(mismatch.foundAt()))
                            .flatMap(result -> result.tables().stream())
                            .filter(result -> result.target().equals(followed.target()))
                            .map(this::isClearedBy)
                            .collect(Collectors.toSet())
                            .equals(Set.of(true)));
        }

        /** A verification passes over rows that may differ on purpose, and this may be one of them. */
        private boolean isClearedBy(Verification.TableResult result) {
            return result.verdict() == Verification.Verdict.EQUAL
                    && (result.counts().others() == 0 || key.isEmpty());
        }
    }

    private static String key(String sourceId) {
        return "check/" + sourceId;
    }

    /** Those of the mismatches that the rest of the state does not settle. */
    public static List<Open> unsettled(String sourceId, List<Open> open, Map<String, String> stored) {
        if (open.isEmpty()) {
            return open;
        }
        SourceState source = new Entries(sourceId).read(stored).orElseThrow();
        Optional<Verification> verification = Verified.read(stored).map(Verified::result);
        return open.stream().filter(one -> !one.isSettled(source, verification)).toList();
    }

    public static Optional<Checked> read(String sourceId, Map<String, String> stored) {
        return Entries.find(stored, key(sourceId))
                .map(in -> new Checked(
                        new Counts(
                                in.number("compared"),
                                in.number("skipped"),
                                in.number("dropped-batches"),
                                in.number("dropped-rows")),
                        unsettled(sourceId, in.list("open", Checked::readOpen), stored),
                        in.problems("failure").stream().findAny()));
    }

    private static Open readOpen(Fields in) {
        return new Open(
                (int) in.number("table"),
                in.text("layout"),
                in.text("key"),
                new OpenMismatch(
                        in.table("target"),
                        Instant.parse(in.text("at")),
                        in.list("row", Verified::readSample).stream().findAny()));
    }

    public Map<String, String> entry(String sourceId) {
        return Map.of(
                key(sourceId),
                new Fields()
                        .with("compared", counts.compared())
                        .with("skipped", counts.skipped())
                        .with("dropped-batches", counts.droppedBatches())
                        .with("dropped-rows", counts.droppedRows())
                        .withList("open", open, Checked::writeOpen)
                        .withProblems("failure", failure.stream().toList())
                        .toString());
    }

    private static void writeOpen(Fields out, Open open) {
        out.with("table", open.table())
                .with("layout", open.layout())
                .with("key", open.key())
                .with("target", open.mismatch().target())
                .with("at", open.mismatch().foundAt())
                .withList("row", open.mismatch().row().stream().toList(), Verified::writeSample);
    }

    public CheckProgress progress() {
        return new CheckProgress(counts, open.stream().map(Open::mismatch).toList(), failure);
    }
}
