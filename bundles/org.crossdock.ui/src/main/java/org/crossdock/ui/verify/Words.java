package org.crossdock.ui.verify;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import org.crossdock.engine.Verification;
import org.crossdock.engine.Verification.RowDifference;
import org.crossdock.engine.Verification.TableResult;
import org.crossdock.engine.Verification.Verdict;
import org.crossdock.engine.progress.Amounts;
import org.crossdock.engine.progress.Unit;
import org.crossdock.ui.kit.Tone;
import org.crossdock.ui.kit.Units;

/** A verification as the screen tells it. */
final class Words {
    private Words() {}

    static String verdict(Verdict verdict) {
        return verdict == Verdict.UNCHECKED ? "Could not check" : Units.word(verdict);
    }

    static Tone tone(Verdict verdict) {
        return switch (verdict) {
            case EQUAL -> Tone.GOOD;
            case UNCHECKED -> Tone.WARNING;
            case DIFFERS -> Tone.DANGER;
        };
    }

    static String time(Verification result) {
        return "Compared " + Units.moment(result.at()) + " in " + Units.lag(result.took())
                + result.recheckedAt()
                        .map(again -> " · rechecked " + Units.moment(again))
                        .orElse("")
                + new TreeMap<>(result.positions())
                        .values().stream().map(position -> " · at " + position).collect(joining());
    }

    /** The worst first. */
    static List<TableResult> tables(Verification result) {
        return result.tables().stream()
                .sorted(Comparator.comparing(TableResult::verdict).reversed())
                .toList();
    }

    static String repair(TableResult table, Unit unit) {
        return table.target() + ": "
                + (table.counts().differences() > 0
                        ? Amounts.count(table.counts().differences(), unit.noun())
                        : "whatever differs, if it can be checked now");
    }

    static String columns(RowDifference row) {
        return row.copies() > 1
                ? Amounts.exact(row.copies()) + " times"
                : row.values().stream()
                        .filter(Verification.Value::differs)
                        .map(Verification.Value::column)
                        .collect(joining(", "));
    }

    /** All that is to say of a table besides its rows. */
    static String remarks(TableResult table) {
        List<String> lines = new ArrayList<>(table.schema());
        table.problems().forEach(problem -> lines.add(problem.cause() + " " + problem.remedy()));
        if (table.counts().others() > 0) {
            lines.add("No difference, as the task's rules may have left them so: "
                    + Amounts.count(table.counts().others(), "row") + ".");
        }
        long shown = table.samples().stream().mapToLong(RowDifference::copies).sum();
        if (shown < table.counts().differences()) {
            lines.add("Only " + Amounts.exact(shown) + " of the "
                    + Amounts.exact(table.counts().differences()) + " rows are listed. A repair takes all of them.");
        }
        return String.join("\n", lines);
    }
}
