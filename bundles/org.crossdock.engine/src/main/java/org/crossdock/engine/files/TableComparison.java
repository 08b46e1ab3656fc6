package org.crossdock.engine.files;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.crossdock.engine.Verification.Counts;
import org.crossdock.engine.Verification.RowDifference;
import org.crossdock.engine.Verification.TableResult;
import org.crossdock.engine.Verification.Value;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.Problems;
import org.crossdock.spi.files.Definition;
import org.crossdock.spi.files.Location;
import org.crossdock.spi.files.ReplicationMode;
import org.crossdock.spi.files.StoredFile;
import org.jspecify.annotations.Nullable;

/** Compares one table with its replica: definitions, schemas, and every file by its size and its checksum. Use it once. */
final class TableComparison {
    private static final int MOST_SAMPLES = 100;
    private static final int MOST_SENTENCES = 20;

    private final Job job;
    private final Workers workers;
    private final Surveyor surveyor;
    private final LongAdder read;
    private final List<String> sentences = new ArrayList<>();
    private final List<RowDifference> differences = new ArrayList<>();
    private final Set<String> differing = new HashSet<>();
    private final Map<Location, String> schemaDigests = new HashMap<>();
    private long files;

    /** A file that both sides have with one size. */
    private record Pair(Part part, StoredFile file, Location copy) {}

    /** @param read counts the files that have been read on both sides */
    TableComparison(Job job, Jobs jobs, Workers workers, LongAdder read) {
        this.job = job;
        this.workers = workers;
        this.read = read;
        surveyor = new Surveyor(job, jobs, workers);
    }

    /** Whether the part was found to differ. */
    boolean differs(Part part) {
        return differing.contains(part.name());
    }

    TableResult compare() {
        List<Problem> problems = List.of();
        try {
            surveyor.table()
                    .map(surveyor::live)
                    .ifPresentOrElse(
                            this::compare,
                            () -> job.replica().ifPresent(any -> sentences.add("The source no longer has the table.")));
        } catch (CrossdockException failure) {
            problems = job.problems(failure);
        }
        ToLongFunction<RowDifference.Kind> count =
                kind -> differences.stream().filter(each -> each.kind() == kind).count();
        return new TableResult(
                job.sourceId(),
                job.from(),
                job.to(),
                new Counts(
                        files,
                        count.applyAsLong(RowDifference.Kind.MISSING),
                        count.applyAsLong(RowDifference.Kind.EXTRA),
                        count.applyAsLong(RowDifference.Kind.DIFFERENT),
                        0,
                        0,
                        0),
                Stream.concat(
                                sentences.stream().limit(MOST_SENTENCES),
                                Stream.of("And " + (sentences.size() - MOST_SENTENCES) + " more.")
                                        .filter(any -> sentences.size() > MOST_SENTENCES))
                        .toList(),
                differences.stream().limit(MOST_SAMPLES).toList(),
                problems);
    }

    private void compare(Survey survey) {
        if (!survey.dropped().isEmpty()) {
            sentences.add(
                    "The replica has partitions that it should not: " + Problems.listed(survey.dropped(), 10) + ".");
        }
        List<Pair> pairs = new ArrayList<>();
        for (Part part : survey.parts()) {
            workers.halt().check();
            Optional<Definition> replica = survey.replicaOf(part);
            replica.ifPresentOrElse(
                    found -> compareDefinitions(part, found), () -> say(part, "is missing from the target"));
            if (job.mode().copiesFiles() && part.folder().isPresent()) {
                pairs.addAll(compareListings(part, replica.flatMap(Definition::location)));
            }
        }
        List<List<Long>> sums = workers.map(pairs, (pair, halt) -> {
            List<Long> both = List.of(
                    Digests.checksum(
                            job.source().files(),
                            pair.part().folder().orElseThrow().child(pair.file().name()),
                            halt),
                    Digests.checksum(job.target().files(), pair.copy(), halt));
            read.increment();
            return both;
        });
        for (int i = 0; i < pairs.size(); i++) {
            if (!sums.get(i).get(0).equals(sums.get(i).get(1))) {
                differ(
                        pairs.get(i).part(),
                        RowDifference.Kind.DIFFERENT,
                        pairs.get(i).file().name(),
                        new Value(
                                "CRC-32C",
                                "%08x".formatted(sums.get(i).get(0)),
                                "%08x".formatted(sums.get(i).get(1)),
                                true));
            }
        }
    }

    private void compareDefinitions(Part part, Definition replica) {
        Map<String, String> theirs = replica.shape(Map.of());
        part.departures(replica)
                .forEach(aspect -> say(
                        part,
                        "differs in its " + aspect + ": " + shown(part.shape().get(aspect)) + " in the source, and "
                                + shown(theirs.get(aspect)) + " in the target"));
        if (job.mode() == ReplicationMode.METADATA_MIRROR
                && part.folder().isPresent()
                && !part.folder().map(Location::path).equals(replica.location().map(Location::path))) {
            say(part, "does not point at the source's folder");
        }
        if (job.mode().copiesFiles()
                && part.folder().isPresent()
                && part.folder()
                        .map(job.source().files()::canonical)
                        .equals(replica.location().map(job.target().files()::canonical))) {
            say(part, "points at the source's own folder");
        }
        part.schema()
                .map(Part.Schema::digest)
                .filter(digest -> !replica.schemaFile()
                        .map(file -> schemaDigests.computeIfAbsent(file, this::digest))
                        .equals(Optional.of(digest)))
                .ifPresent(any -> say(
                        part,
                        "does not have the source's Avro schema at "
                                + replica.schemaFile().map(Location::toString).orElse("any URL")));
    }

    /** Empty for a file that is gone. */
    private String digest(Location schema) {
        try {
            return Digests.of(job.target().files().readSmall(schema));
        } catch (CrossdockException failure) {
            if (failure.problems().get(0).code() != Problem.Code.MISSING) {
                throw failure;
            }
            return "";
        }
    }

    private List<Pair> compareListings(Part part, Optional<Location> folder) {
        Map<String, StoredFile> copies = new TreeMap<>();
        folder.flatMap(there -> job.target().files().list(there, job::holdsData))
                .orElse(List.of())
                .forEach(file -> copies.put(file.name(), file));
        List<Pair> pairs = new ArrayList<>();
        for (StoredFile file : part.files()) {
            files++;
            StoredFile copy = copies.remove(file.name());
            if (copy == null) {
                differ(
                        part,
                        RowDifference.Kind.MISSING,
                        file.name(),
                        new Value("bytes", String.valueOf(file.bytes()), "", false));
            } else if (copy.bytes() != file.bytes()) {
                differ(
                        part,
                        RowDifference.Kind.DIFFERENT,
                        file.name(),
                        new Value("bytes", String.valueOf(file.bytes()), String.valueOf(copy.bytes()), true));
            } else {
                pairs.add(new Pair(part, file, folder.orElseThrow().child(file.name())));
            }
        }
        copies.values()
                .forEach(extra -> differ(
                        part,
                        RowDifference.Kind.EXTRA,
                        extra.name(),
                        new Value("bytes", "", String.valueOf(extra.bytes()), false)));
        return pairs;
    }

    private static String shown(@Nullable String value) {
        return value == null ? "none" : "\"" + (value.length() > 200 ? value.substring(0, 200) + "..." : value) + "\"";
    }

    private void say(Part part, String predicate) {
        differing.add(part.name());
        sentences.add(part.label() + " " + predicate + ".");
    }

    private void differ(Part part, RowDifference.Kind kind, String file, Value value) {
        differing.add(part.name());
        differences.add(
                new RowDifference(kind, (part.name().isEmpty() ? "" : part.name() + "/") + file, 1, List.of(value)));
    }
}
