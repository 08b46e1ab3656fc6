package org.crossdock.engine.files;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.crossdock.spi.Problem;
import org.crossdock.spi.files.Definition;
import org.crossdock.spi.files.Definitions;
import org.crossdock.spi.files.FileStore;
import org.crossdock.spi.files.FileTable;
import org.crossdock.spi.files.Location;
import org.crossdock.spi.files.ReplicationMode;
import org.crossdock.spi.files.StoredFile;

/** Looks at a table on both sides, and refuses what could not be replicated safely. It writes nothing. */
final class Surveyor {
    private final Job job;
    private final Workers workers;
    private final Places sourceFolders;

    Surveyor(Job job, Jobs jobs, Workers workers) {
        this.job = job;
        this.workers = workers;
        sourceFolders = jobs.sourceFolders();
    }

    /** Empty if the table is gone, and its replica is to go too. */
    Optional<FileTable> table() {
        Optional<FileTable> table = job.source().definitions().table(job.from());
        if (table.isEmpty() && !job.settings().propagateDeletes()) {
            throw job.failure(
                    Problem.Code.SCHEMA,
                    "The source has no such table.",
                    "Correct its name. To drop its replica too, set propagate-deletes.");
        }
        table.flatMap(FileTable::obstacle).ifPresent(obstacle -> {
            throw job.failure(
                    Problem.Code.SCHEMA, obstacle, "Exclude it, or replicate a plain table that is made from it.");
        });
        if (table.filter(FileTable::view).isPresent() && job.mode() != ReplicationMode.METADATA_MIRROR) {
            throw job.failure(
                    Problem.Code.SCHEMA,
                    "It is a view, which has no files.",
                    "Exclude it, or give it a rule with mode metadata-mirror.");
        }
        return table;
    }

    Survey live(FileTable table) {
        return survey(table, () -> UnaryOperator.identity());
    }

    /**
     * Of all the partitions that the rule lets a run consider.
     *
     * @param freezing gives where each folder is to be read. It is called once the definitions have been read, so that a
     *     snapshot holds all the files of any partition among them.
     */
    Survey survey(FileTable table, Supplier<UnaryOperator<Location>> freezing) {
        Optional<FileTable> replica = job.replica();
        requireFit(table, replica);
        Location namespace = job.target()
                .definitions()
                .home(job.to().namespace())
                .orElseThrow(() -> new Problem(
                                Problem.Code.SCHEMA,
                                job.to().toString(),
                                "The target has no database " + job.to().namespace() + ".",
                                "Create it, or route the table to another.")
                        .exception());
        Location home = job.namedHome().orElse(namespace.child(job.to().name()));
        Optional<Location> schemaBase = job.settings()
                .schemaBase()
                .map(job.target().files()::qualify)
                .map(base -> isSame(base, home) ? home : base)
                .or(() -> job.mode() == ReplicationMode.METADATA_MIRROR ? job.namedHome() : Optional.of(home));
        Definitions source = job.source().definitions();
        List<String> had = replica.map(found -> job.target().definitions().partitionNames(found, Optional.empty()))
                .orElse(List.of());
        Set<String> has = new HashSet<>(had);
        List<String> matching = source.partitionNames(table, job.filter());
        boolean overwrites = job.mode() == ReplicationMode.FULL_OVERWRITE;
        List<String> names = matching.stream()
                .filter(name -> job.mode() != ReplicationMode.METADATA_UPDATE || has.contains(name))
                // The limit is then on those that have changed.
                .limit(
                        job.settings().onlyChanged() && !overwrites
                                ? Long.MAX_VALUE
                                : job.rule().partitionLimit().orElse(Long.MAX_VALUE))
                .toList();
        Set<String> staying = new HashSet<>(
                overwrites
                        ? names
                        : !job.settings().propagateDeletes()
                                ? had
                                : job.filter().isEmpty() ? matching : source.partitionNames(table, Optional.empty()));
        List<Definition> partitions = source.partitions(table, names);
        requireApart(table, partitions, home, schemaBase);
        Map<String, Definition> replicas = new HashMap<>();
        replica.ifPresent(found -> {
            replicas.put("", found.definition());
            job.target()
                    .definitions()
                    .partitions(found, names.stream().filter(has::contains).toList())
                    .forEach(each -> replicas.put(each.partition(), each));
        });
        List<Part> parts = parts(table, partitions, home, schemaBase, freezing.get());
        return new Survey(
                job,
                table,
                home,
                schemaBase,
                parts.get(0),
                parts.subList(1, parts.size()),
                replica,
                replicas,
                had.stream().filter(name -> !staying.contains(name)).toList(),
                false);
    }

    /** Whether the surveyed parts are still as they were. New partitions do not count: they wait for the next run. */
    boolean stillHolds(Survey survey) {
        return table().filter(now -> {
                    List<Definition> partitions = job.source()
                            .definitions()
                            .partitions(
                                    now,
                                    survey.partitions().stream().map(Part::name).toList());
                    return parts(now, partitions, survey.home(), survey.schemaBase(), UnaryOperator.identity()).stream()
                            .map(Part::fingerprint)
                            .toList()
                            .equals(survey.parts().stream()
                                    .map(Part::fingerprint)
                                    .toList());
                })
                .isPresent();
    }

    /** A schema that came into the data's folder by another name for it would be read as data. */
    private boolean isSame(Location base, Location home) {
        FileStore files = job.target().files();
        return job.mode().copiesFiles() && files.canonical(base).equals(files.canonical(home));
    }

    private void requireFit(FileTable table, Optional<FileTable> replica) {
        if (replica.isEmpty()) {
            if (job.mode() == ReplicationMode.METADATA_UPDATE) {
                throw job.failure(
                        Problem.Code.SCHEMA,
                        "It has no replica " + job.to() + " whose metadata could be updated.",
                        "Replicate it in mode full first.");
            }
            return;
        }
        boolean mirrored = replica.get().definition().stamp().orElseThrow().mode() == ReplicationMode.METADATA_MIRROR;
        if (mirrored != (job.mode() == ReplicationMode.METADATA_MIRROR)) {
            throw job.failure(
                    Problem.Code.STATE_MISMATCH,
                    "Its replica " + job.to() + (mirrored ? " is" : " is not")
                            + " a mirror, and a replica cannot change in that.",
                    "Set the mode back, or drop the replica first.");
        }
        if (job.mode() != ReplicationMode.FULL_OVERWRITE
                && (!replica.get().partitionKeys().equals(table.partitionKeys())
                        || replica.get().view() != table.view())) {
            throw job.failure(
                    Problem.Code.SCHEMA,
                    "It is no longer partitioned as its replica " + job.to() + " is, or only one of them is a view.",
                    mirrored ? "Drop the replica first." : "Set its mode to full-overwrite for one run.");
        }
    }

    /** Nothing is ever written among the files of a source table, this one or another. */
    private void requireApart(
            FileTable table, List<Definition> partitions, Location home, Optional<Location> schemaBase) {
        Optional<Location> base = job.base(table);
        Places strays = new Places();
        partitions.stream()
                .flatMap(partition -> partition.location().stream())
                .filter(folder -> job.mode().copiesFiles()
                        && base.filter(top -> top.contains(folder)).isEmpty())
                .map(job.source().files()::canonical)
                .forEach(strays::add);
        FileStore files = job.target().files();
        boolean hasSchema = Stream.concat(Stream.of(table.definition()), partitions.stream())
                .anyMatch(each -> each.schemaFile().isPresent());
        for (Places taken : List.of(sourceFolders, strays)) {
            Optional.of(home)
                    .filter(folder -> job.mode().copiesFiles() && taken.overlap(files.canonical(folder)))
                    .or(() -> schemaBase.filter(folder -> hasSchema && taken.hold(files.canonical(folder))))
                    .ifPresent(folder -> {
                        throw job.failure(
                                Problem.Code.TARGET_IS_SOURCE,
                                "It would be written to " + folder + ", which overlaps the files of a source table.",
                                "Give it a location, and any avro-base-url, apart from the source's.");
                    });
        }
    }

    /** The table's own first. */
    private List<Part> parts(
            FileTable table,
            List<Definition> partitions,
            Location home,
            Optional<Location> schemaBase,
            UnaryOperator<Location> view) {
        Map<Location, Part.Schema> schemas = new ConcurrentHashMap<>();
        return workers.map(
                Stream.concat(Stream.of(table.definition()), partitions.stream())
                        .toList(),
                (definition, halt) -> {
                    boolean own = definition.partition().isEmpty();
                    Optional<Location> folder =
                            !own ? definition.location() : table.isPartitioned() ? Optional.empty() : job.base(table);
                    Optional<Location> readFrom = folder.map(view);
                    if (job.mode().copiesFiles() && folder.isEmpty() && !(own && table.isPartitioned())) {
                        throw job.failure(
                                Problem.Code.SCHEMA,
                                "It has no location" + (own ? "." : " for " + definition.partition() + "."),
                                "Give it one, or exclude it.");
                    }
                    List<StoredFile> files = readFrom.filter(any -> job.mode().copiesFiles())
                            .map(this::files)
                            .orElse(List.of());
                    Optional<Part.Schema> schema = schemaBase
                            .flatMap(any -> definition.schemaFile())
                            .map(file -> schemas.computeIfAbsent(file, this::schema));
                    SortedMap<String, String> shape =
                            definition.shape(own ? job.settings().properties() : Map.of());
                    String fingerprint = Digests.of(Stream.concat(
                            Stream.of(
                                    shape,
                                    folder,
                                    schema.map(Part.Schema::digest),
                                    definition.schemaFile(),
                                    home,
                                    schemaBase,
                                    job.mode().copiesFiles()),
                            files.stream().map(file -> file.name() + "/" + file.bytes() + "/" + file.modified())));
                    return new Part(definition, folder, readFrom, files, schema, shape, fingerprint);
                });
    }

    private List<StoredFile> files(Location folder) {
        return job.source()
                .files()
                .list(folder, job::holdsData)
                .or(() -> Optional.of(List.<StoredFile>of())
                        .filter(none -> job.settings().allowMissingFolders()))
                .orElseThrow(() -> new Problem(
                                Problem.Code.MISSING,
                                folder.toString(),
                                "The source's catalog names this folder, and it does not exist.",
                                "Restore it, or set allow-missing-folders to replicate it as empty.")
                        .exception());
    }

    private Part.Schema schema(Location file) {
        byte[] content = job.source().files().readSmall(file);
        job.source().checkSchema(content).ifPresent(objection -> {
            throw new Problem(
                            Problem.Code.SCHEMA,
                            file.toString(),
                            objection,
                            "Correct the file, or the table that names it. The replica is as it was.")
                    .exception();
        });
        return new Part.Schema(file, content, Digests.of(content));
    }
}
