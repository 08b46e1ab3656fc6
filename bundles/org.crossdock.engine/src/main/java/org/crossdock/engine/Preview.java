package org.crossdock.engine;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.crossdock.spi.Problem;
import org.crossdock.spi.Problems;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.schema.TableSummary;

/**
 * The plan of a task.
 *
 * @param objects what is made beside the tables, in order
 * @param workers how many chunks are copied at once
 * @param omissions what is not carried over, by name
 * @param problems what would make a run refuse
 * @param warnings what would not, but may slow it, stop it later or harm a server
 * @param replicas in place of tables, for a task of files; their problems are among the others, but fail only their own table
 */
public record Preview(
        List<PlannedTable> tables,
        List<PlannedObject> objects,
        int workers,
        List<Destruction> destructive,
        List<String> omissions,
        List<Problem> problems,
        List<Problem> warnings,
        List<PlannedReplica> replicas) {
    /** Of a task of rows. */
    public Preview(
            List<PlannedTable> tables,
            List<PlannedObject> objects,
            int workers,
            List<Destruction> destructive,
            List<String> omissions,
            List<Problem> problems,
            List<Problem> warnings) {
        this(tables, objects, workers, destructive, omissions, problems, warnings, List.of());
    }

    /** Where no plan could be made. */
    public static Preview refused(List<Problem> problems) {
        return new Preview(List.of(), List.of(), 0, List.of(), List.of(), problems, List.of());
    }

    /**
     * One table's way.
     *
     * @param target its columns bear the names that the task gives them, and dropped ones are left out
     * @param statements what creates the target table; none where it exists already
     * @param chunks an estimate until the table has been cut; 0 if no rows are copied
     */
    public record PlannedTable(
            String sourceId, TableSummary size, Table source, Table target, List<String> statements, long chunks) {}

    /**
     * A view, a routine, a type or the like.
     *
     * @param label such as "view shop.totals"
     */
    public record PlannedObject(String label, List<String> statements) {}

    /** Something that a run does to what the target has already. */
    public record Destruction(Kind kind, String subject) {
        public enum Kind {
            EMPTY("All rows are deleted"),
            OVERWRITE("Rows with the key of a source row are overwritten"),
            REBUILD("Indexes are dropped for the load, and built again"),
            RECREATE("The replica is dropped and made again, and the folders that Crossdock wrote for it are deleted"),
            DROP("Dropped from the target, as the source no longer has them");

            private final String text;

            Kind(String text) {
                this.text = text;
            }

            public String text() {
                return text;
            }
        }
    }

    /** The statements that create each target table: once, however many shards it has. */
    public List<List<String>> creations() {
        Set<TableName> made = new HashSet<>();
        return tables.stream()
                .filter(table -> made.add(table.target().name()))
                .map(PlannedTable::statements)
                .toList();
    }

    public long chunks() {
        return tables.stream().mapToLong(PlannedTable::chunks).sum();
    }

    /** One sentence for each kind of destruction, naming at most so many subjects. */
    public List<String> destructiveSummary(int mostSubjects) {
        Map<Destruction.Kind, List<String>> subjects = destructive.stream()
                .collect(Collectors.groupingBy(
                        Destruction::kind,
                        TreeMap::new,
                        Collectors.mapping(Destruction::subject, Collectors.toList())));
        return subjects.entrySet().stream()
                .map(each -> each.getKey().text() + ": " + Problems.listed(each.getValue(), mostSubjects) + ".")
                .toList();
    }
}
