package org.crossdock.servers.compare;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Two tables compared value by value, as multisets of rows: order means nothing, and a doubled row is a difference.
 * Columns are paired by name. The source's rows are held in memory.
 *
 * @param differences the first few, in words; empty if the tables are equal
 */
public record Comparison(String table, long sourceRows, long targetRows, List<String> differences) {
    private static final int SHOWN_ROWS = 10;
    private static final int SHOWN_CHARACTERS = 120;

    /** The differences of every table of the source from the target's table of that name; empty if all are equal. */
    public static List<String> differences(Namespace source, Namespace target) throws SQLException {
        return ofAll(source, target).stream()
                .flatMap(table -> table.differences().stream())
                .toList();
    }

    /** Compares every table of the source with the target's table of that name. The source must have one. */
    public static List<Comparison> ofAll(Namespace source, Namespace target) throws SQLException {
        List<Comparison> tables = new ArrayList<>();
        for (String table : source.tables()) {
            tables.add(of(source, table, target, table));
        }
        if (tables.isEmpty()) {
            throw new IllegalArgumentException(source.name() + " has no table to compare");
        }
        return tables;
    }

    /** Either may be a view, which is how to compare renamed or dropped columns, or merged tables. */
    public static Comparison of(Namespace source, String sourceTable, Namespace target, String targetTable)
            throws SQLException {
        Map<String, String> sourceTypes = source.columns(sourceTable);
        Map<String, String> targetTypes = target.columns(targetTable);
        if (sourceTypes.isEmpty() || !sourceTypes.keySet().equals(targetTypes.keySet())) {
            String difference = "%s: the source has the columns %s, the target %s"
                    .formatted(sourceTable, sourceTypes.keySet(), targetTypes.keySet());
            return new Comparison(sourceTable, 0, 0, List.of(difference));
        }
        Map<String, Form> sourceForms = new LinkedHashMap<>();
        Map<String, Form> targetForms = new LinkedHashMap<>();
        sourceTypes.forEach((column, sourceType) -> {
            String targetType = requireNonNull(targetTypes.get(column));
            boolean sameType = source.isPostgres() == target.isPostgres() && sourceType.equals(targetType);
            Form sourceForm = Form.of(sourceType, source.isPostgres());
            Form targetForm = Form.of(targetType, target.isPostgres());
            sourceForms.put(column, sourceForm.against(targetForm, sameType));
            targetForms.put(column, targetForm.against(sourceForm, sameType));
        });

        Map<List<@Nullable String>, Long> surplus = new HashMap<>();
        source.scan(sourceTable, sourceForms, row -> surplus.merge(row, 1L, Long::sum));
        long sourceRows = sum(surplus);
        target.scan(targetTable, targetForms, row -> surplus.merge(row, -1L, Long::sum));
        List<String> differences = surplus.entrySet().stream()
                .filter(entry -> entry.getValue() != 0)
                .sorted(Comparator.comparing(entry -> entry.getKey().toString()))
                .limit(SHOWN_ROWS)
                .map(entry -> describe(sourceTable, sourceForms.keySet(), entry.getKey(), entry.getValue()))
                .toList();
        return new Comparison(sourceTable, sourceRows, sourceRows - sum(surplus), differences);
    }

    public boolean equal() {
        return differences.isEmpty();
    }

    private static long sum(Map<?, Long> counts) {
        return counts.values().stream().mapToLong(Long::longValue).sum();
    }

    private static String describe(String table, Set<String> columns, List<@Nullable String> row, long surplus) {
        Iterator<String> names = columns.iterator();
        StringJoiner values = new StringJoiner(", ");
        for (String value : row) {
            values.add(
                    names.next() + "=" + (value == null ? "NULL" : ("'%." + SHOWN_CHARACTERS + "s'").formatted(value)));
        }
        return "%s: %s more in the %s of (%s)"
                .formatted(table, Math.abs(surplus), surplus > 0 ? "source" : "target", values);
    }
}
