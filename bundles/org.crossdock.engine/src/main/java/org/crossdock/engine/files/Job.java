package org.crossdock.engine.files;

import java.util.List;
import java.util.Optional;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.files.FileTable;
import org.crossdock.spi.files.Location;
import org.crossdock.spi.files.ReplicationMode;
import org.crossdock.spi.files.Warehouse;
import org.crossdock.spi.schema.TableName;
import org.crossdock.task.Replicas;

/**
 * One table's way from its warehouse to the target's.
 *
 * @param origin the lineage of the source's catalog; empty if it tells none
 * @param filter the rule's, with its dates filled in
 */
record Job(
        String sourceId,
        String origin,
        Warehouse source,
        TableName from,
        Warehouse target,
        TableName to,
        Replicas all,
        Replicas.Rule rule,
        Optional<String> filter) {
    Replicas.Settings settings() {
        return rule.settings();
    }

    ReplicationMode mode() {
        return settings().mode();
    }

    /** The replica's folder, where the task names it. */
    Optional<Location> namedHome() {
        return rule.location()
                .or(() -> all.location().map(top -> top.child(to.namespace()).child(to.name())))
                .map(target.files()::qualify);
    }

    /** The source table's folder. */
    Optional<Location> base(FileTable table) {
        return rule.sourceLocation().map(source.files()::qualify).or(table.definition()::location);
    }

    /** Not what a writer has yet to move into place, nor the schemas of a source that is a replica itself. */
    boolean holdsData(String folder) {
        return !folder.equals(Part.SCHEMAS) && !source.isStaging(folder);
    }

    /** Fails unless it is missing or is this job's to change. */
    Optional<FileTable> replica() {
        Optional<FileTable> replica = target.definitions().table(to);
        replica.ifPresent(found -> {
            // A table of the same name in another catalog is another table.
            Optional<String> original = found.definition()
                    .stamp()
                    .map(stamp -> stamp.source()
                            + (stamp.origin().isEmpty() || stamp.origin().equals(origin) ? "" : " of another catalog"));
            if (!original.equals(Optional.of(from.toString()))) {
                throw new Problem(
                                Problem.Code.TARGET_NOT_EMPTY,
                                to.toString(),
                                original.map(other ->
                                                "The target has it as the replica of another table, " + other + ".")
                                        .orElse("The target has this table, and Crossdock did not create it."),
                                "Check the source's URL, or route " + from
                                        + " to another name. Only if this is its replica, as one that Circus Train made, hand it over; no file that Crossdock did not write is ever deleted.")
                        .fixedBy(target.writer().adoption(to, from))
                        .exception();
            }
        });
        return replica;
    }

    CrossdockException failure(Problem.Code code, String cause, String remedy) {
        return new Problem(code, from.toString(), cause, remedy).exception();
    }

    /** What a failure means, with this table named in each problem. */
    List<Problem> problems(CrossdockException failure) {
        return failure.problems().stream()
                .map(problem -> new Problem(
                        // The run has already looked again, so it need not start over for what is missing.
                        problem.code() == Problem.Code.MISSING ? Problem.Code.SERVER : problem.code(),
                        problem.subject().equals(to.toString())
                                        || problem.subject().startsWith(from.toString())
                                ? problem.subject()
                                : from + ", " + problem.subject(),
                        problem.cause(),
                        problem.remedy(),
                        problem.fix()))
                .toList();
    }
}
