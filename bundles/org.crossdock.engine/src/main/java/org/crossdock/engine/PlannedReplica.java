package org.crossdock.engine;

import java.util.List;
import java.util.Locale;
import org.crossdock.engine.progress.Amounts;
import org.crossdock.spi.Problem;
import org.crossdock.spi.files.Location;
import org.crossdock.spi.schema.TableName;

/**
 * What a run would do about one table of files.
 *
 * @param partitions those that it would write
 * @param dropped the partitions that it would drop
 * @param moves where things would go, for the table and its first partitions; EVENT stands for the run's id
 * @param problems why this table would fail, while the others go on
 */
public record PlannedReplica(
        String sourceId,
        TableName source,
        TableName target,
        Action action,
        int partitions,
        int dropped,
        long files,
        long bytes,
        List<Move> moves,
        List<Problem> problems) {
    public enum Action {
        CREATE,
        UPDATE,
        OVERWRITE,
        DROP,
        UNCHANGED,
        FAIL
    }

    /** @param what such as "Avro schema" or a partition's name */
    public record Move(String what, Location from, Location to) {}

    public static PlannedReplica bare(
            String sourceId, TableName source, TableName target, Action action, List<Problem> problems) {
        return new PlannedReplica(sourceId, source, target, action, 0, 0, 0, 0, List.of(), problems);
    }

    /** What a check comes to, in a sentence. */
    public static String verdict(List<PlannedReplica> all) {
        long failing = all.stream().filter(table -> table.action == Action.FAIL).count();
        String work = String.format(
                Locale.ROOT,
                "%s, with %s of %s to copy.",
                Amounts.count(all.size() - failing, "table"),
                Amounts.count(all.stream().mapToLong(PlannedReplica::files).sum(), "file"),
                Amounts.bytes(all.stream().mapToLong(PlannedReplica::bytes).sum()));
        return failing == 0
                ? "Ready to run: " + work
                : failing == all.size()
                        ? "A run would be refused."
                        : Amounts.count(failing, "table") + " would fail. A run would still take " + work;
    }
}
