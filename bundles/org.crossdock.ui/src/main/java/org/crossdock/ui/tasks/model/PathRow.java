package org.crossdock.ui.tasks.model;

import java.util.List;
import java.util.stream.Stream;
import org.crossdock.engine.PlannedReplica;
import org.crossdock.engine.progress.Amounts;
import org.crossdock.spi.Problem;
import org.crossdock.ui.kit.Units;

/**
 * A line of the preview of a task of files: a table, or one of its paths.
 *
 * @param table empty on the lines below a table's own
 */
public record PathRow(String table, String what, String to, String from, boolean fails) {
    public static List<PathRow> of(List<PlannedReplica> replicas) {
        return replicas.stream()
                .flatMap(replica -> Stream.concat(
                        Stream.of(heading(replica)),
                        replica.moves().stream()
                                .map(move -> new PathRow(
                                        "",
                                        move.what(),
                                        move.to().toString(),
                                        move.from().toString(),
                                        false))))
                .toList();
    }

    private static PathRow heading(PlannedReplica replica) {
        String work = replica.problems().stream()
                .findFirst()
                .map(Problem::cause)
                .orElseGet(() -> replica.target()
                        + (replica.partitions() == 0 ? "" : ", " + Amounts.count(replica.partitions(), "partition"))
                        + (replica.dropped() == 0 ? "" : ", " + Amounts.exact(replica.dropped()) + " to drop")
                        + (replica.files() == 0
                                ? ""
                                : ", " + Amounts.count(replica.files(), "file") + ", "
                                        + Amounts.bytes(replica.bytes())));
        return new PathRow(
                replica.source().toString(),
                Units.word(replica.action()),
                work,
                "",
                !replica.problems().isEmpty());
    }
}
