package org.crossdock.cli;

import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import org.crossdock.engine.Verification;
import org.crossdock.engine.Verification.Counts;
import org.crossdock.engine.Verification.RowDifference;
import org.crossdock.engine.Verification.TableResult;
import org.crossdock.engine.Verification.Verdict;
import org.crossdock.engine.progress.Amounts;

/** A verification as text and as JSON. */
final class VerifyReport {
    private static final int SHOWN_ROWS = 10;

    private VerifyReport() {}

    static List<String> text(Verification result) {
        var grid = new Grid("Table", "Result", result.unit().title(), "Missing", "Extra", "Different", "Repaired")
                .alignRight(2, 3, 4, 5, 6);
        for (TableResult table : result.tables()) {
            Counts counts = table.counts();
            grid.add(
                    result.label(table),
                    table.verdict() == Verdict.UNCHECKED ? "could not check" : Text.word(table.verdict()),
                    Amounts.exact(counts.rows()),
                    Amounts.unlessZero(counts.missing()),
                    Amounts.unlessZero(counts.extra()),
                    Amounts.unlessZero(counts.different()),
                    Amounts.unlessZero(counts.repaired()));
        }
        List<String> lines = new ArrayList<>(grid.lines());
        result.tables()
                .forEach(table -> lines.addAll(Text.section(
                        Text.line(result.label(table) + ", in the target " + table.target() + ":"), details(table))));
        lines.add("");
        lines.add(result.summary());
        lines.add(
                "Compared at " + result.at().truncatedTo(ChronoUnit.SECONDS) + " in " + Amounts.duration(result.took())
                        + result.recheckedAt()
                                .map(again -> "; its differences again at " + again.truncatedTo(ChronoUnit.SECONDS))
                                .orElse("")
                        + ".");
        new TreeMap<>(result.positions())
                .forEach(
                        (source, position) -> lines.add(Text.line("Source " + source + " stood at " + position + ".")));
        return lines;
    }

    private static List<String> details(TableResult table) {
        List<String> lines = new ArrayList<>(table.schema());
        long unshown = table.counts().differences();
        for (RowDifference row : table.samples().stream().limit(SHOWN_ROWS).toList()) {
            lines.add(Text.word(row.kind()) + " " + row.key()
                    + (row.copies() > 1 ? ", " + Amounts.exact(row.copies()) + " times" : ""));
            row.values().stream()
                    .filter(Verification.Value::differs)
                    .forEach(value -> lines.add(
                            "  " + value.column() + ": source " + value.source() + ", target " + value.target()));
            unshown -= row.copies();
        }
        if (unshown > 0) {
            lines.add("and " + Amounts.exact(unshown) + " more");
        }
        if (table.counts().others() > 0) {
            lines.add("No difference, as the task's rules may have left them so: "
                    + Amounts.count(table.counts().others(), "row") + ".");
        }
        return lines;
    }

    static void json(Json json, Verification result) {
        counts(json.put("verdict", result.verdict()), result.counts())
                .put("at", result.at())
                .put("elapsedMillis", result.took().toMillis())
                .put("recheckedAt", result.recheckedAt().orElse(null))
                .object("positions", each -> new TreeMap<>(result.positions()).forEach(each::put))
                .objects("tables", result.tables(), VerifyReport::table);
    }

    private static void table(Json json, TableResult table) {
        json.put("sourceId", table.sourceId())
                .put("source", table.source())
                .put("target", table.target())
                .put("verdict", table.verdict());
        counts(json, table.counts())
                .put("schema", table.schema())
                .objects("samples", table.samples(), VerifyReport::row);
        Results.problems(json, "problems", table.problems());
    }

    static void row(Json json, RowDifference row) {
        json.put("kind", row.kind())
                .put("key", row.key())
                .put("copies", row.copies())
                .objects(
                        "values",
                        row.values(),
                        (cell, value) -> cell.put("column", value.column())
                                .put("source", value.source())
                                .put("target", value.target())
                                .put("differs", value.differs()));
    }

    private static Json counts(Json json, Counts counts) {
        return json.put("rows", counts.rows())
                .put("missing", counts.missing())
                .put("extra", counts.extra())
                .put("different", counts.different())
                .put("pending", counts.pending())
                .put("others", counts.others())
                .put("repaired", counts.repaired());
    }
}
