package org.crossdock.cli;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.crossdock.engine.progress.Amounts;
import org.crossdock.engine.progress.ChangeCounts;
import org.crossdock.engine.progress.CheckProgress;
import org.crossdock.engine.progress.Custody;
import org.crossdock.engine.progress.Phase;
import org.crossdock.engine.progress.Progress;
import org.crossdock.engine.progress.Rates;
import org.crossdock.engine.progress.ShardWait;
import org.crossdock.engine.progress.StreamProgress;
import org.crossdock.engine.progress.TableProgress;
import org.crossdock.engine.progress.TableProgress.Stage;
import org.crossdock.spi.Problem;

/** A progress snapshot in words. */
final class ProgressText {
    private static final int BAR_WIDTH = 20;
    private static final int MOST_BARS = 8;
    private static final int MOST_NOTES = 5;
    private static final List<Stage> BUSIEST_FIRST =
            List.of(Stage.COPYING, Stage.INDEXING, Stage.WAITING, Stage.COPIED);

    private ProgressText() {}

    /** One line on the phase in hand. */
    static String headline(Progress progress) {
        return (progress.paused() ? "PAUSED. " : "")
                + switch (progress.phase()) {
                    case NEW, CHECK -> "Checking the servers";
                    case SCHEMA -> "Creating the schema";
                    case COPY -> copying(progress);
                    case INDEXES ->
                        "Building indexes: "
                                + progress.tables().stream()
                                        .filter(ProgressText::isReady)
                                        .count() + " of "
                                + Amounts.count(progress.tables().size(), "table") + " ready";
                    case STREAM -> streaming(progress);
                    case DONE -> "Done";
                    case CUT_OVER -> "Cut over";
                };
    }

    /** A bar for each of the tables in hand. */
    static List<String> bars(Progress progress) {
        List<TableProgress> unfinished = progress.tables().stream()
                .filter(table -> !isReady(table))
                .sorted(Comparator.comparing(table -> BUSIEST_FIRST.indexOf(table.stage())))
                .limit(MOST_BARS)
                .toList();
        var grid = new Grid("", "", "", "").alignRight(2);
        for (TableProgress table : unfinished) {
            int filled = (int) (table.copiedFraction() * BAR_WIDTH);
            String bar = "[" + "#".repeat(filled) + ".".repeat(BAR_WIDTH - filled) + "]";
            grid.add("  " + table.source(), bar, Amounts.exact(table.rows()), Text.word(table.stage()));
        }
        return grid.lines().stream().skip(1).toList();
    }

    static String totals(Progress progress) {
        String copied = Amounts.count(progress.rowsCopied(), progress.unit().noun()) + " copied in "
                + Amounts.count(progress.tables().size(), "table");
        long ddl = progress.changes().ddl();
        return progress.streams().isEmpty()
                ? copied
                : copied + ", " + Amounts.count(progress.changes().total(), "change") + " applied"
                        + (ddl == 0 ? "" : " (" + Amounts.exact(ddl) + " of schema)");
    }

    static List<String> unfollowed(List<Problem> reasons) {
        return reasons.isEmpty()
                ? List.of()
                : Stream.concat(
                                Stream.of("NOT FOLLOWED, so the target lacks their changes:"),
                                Text.problems(reasons).stream().map("  "::concat))
                        .toList();
    }

    static List<String> check(Progress progress) {
        return progress.check().stream()
                .flatMap(check -> Stream.concat(
                        Stream.of(Text.line(check.summary())),
                        Text.problems(check.problems()).stream().map("  "::concat)))
                .toList();
    }

    static List<String> awaited(List<ShardWait> waits) {
        return Text.section(
                "AWAITING SHARDS:",
                Text.problems(waits.stream().map(ShardWait::problem).toList()));
    }

    /** Whether the task runs, in whose hands, and why not. */
    static List<String> standing(Progress progress) {
        if (progress.phase() == Phase.NEW && !progress.running()) {
            return List.of("Task " + progress.task() + " has not started.");
        }
        Custody custody = progress.custody();
        List<String> lines = new ArrayList<>();
        lines.add("Task %s is %s, in phase %s: %s."
                .formatted(
                        progress.task(),
                        custody.state() == Custody.State.SILENT
                                ? "NOT ANSWERING"
                                : !progress.running() ? "not running" : progress.paused() ? "paused" : "running",
                        Text.word(progress.phase()),
                        totals(progress)));
        if (custody.state() != Custody.State.ANSWERING || progress.running()) {
            custody.sentences().forEach(sentence -> lines.add(Text.line(sentence)));
        } else {
            lines.add(Text.line(custody.runner().orElseThrow().withProcess()
                    + " has just let go of it: it is connecting again, or was killed."));
        }
        Text.problems(progress.unsettled(Stream.concat(
                                custody.problems().stream(),
                                custody.trouble().stream().flatMap(before -> before.problems().stream()))
                        .toList()))
                .forEach(line -> lines.add("  " + line));
        custody.throttle().stream()
                .filter(rows -> rows > 0)
                .forEach(rows -> lines.add(
                        "Throttled to " + Amounts.count(rows, progress.unit().noun()) + " a second."));
        progress.openChanges()
                .forEach(change -> lines.add(Text.line("Source " + change.sourceId()
                        + " is STOPPED at a change of schema, which schema-change shows: " + change.cause())));
        return lines;
    }

    static List<String> status(Progress progress) {
        List<String> lines = new ArrayList<>(standing(progress));
        if (progress.phase() == Phase.NEW) {
            return lines;
        }
        if (progress.custody().state() == Custody.State.ANSWERING) {
            lines.add(headline(progress));
        }
        progress.retrying()
                .ifPresent(problem -> lines.add(Text.line("Retrying: " + problem.subject() + ": " + problem.cause())));
        progress.notes().stream()
                .skip(Math.max(0, progress.notes().size() - MOST_NOTES))
                .forEach(note -> lines.add("Note: " + Text.line(note)));
        lines.addAll(unfollowed(progress.unfollowed()));
        lines.addAll(awaited(progress.awaited()));
        progress.streams()
                .forEach(stream -> lines.add(Text.line("Source " + stream.sourceId() + " is at " + stream.position()
                        + lag(stream.lag()) + retained(stream, progress.running()) + ".")));
        lines.addAll(check(progress));
        var grid = new Grid("SOURCE", "TABLE", "TARGET", "STAGE", "COPIED", progress.unit() + "S", "CHANGES")
                .alignRight(4, 5, 6);
        for (TableProgress table : progress.tables()) {
            grid.add(
                    table.sourceId(),
                    table.source().toString(),
                    table.target().toString(),
                    Text.word(table.stage()),
                    Amounts.percent(table.copiedFraction()),
                    Amounts.exact(table.rows()),
                    Amounts.exact(table.changes().total()));
        }
        lines.add("");
        lines.addAll(grid.lines());
        return lines;
    }

    private static String copying(Progress progress) {
        Rates rates = progress.rates();
        String line = "Copying: " + Amounts.percent(progress.copiedFraction()) + ", "
                + Amounts.count(progress.rowsCopied(), progress.unit().noun());
        if (rates.rowsPerSecond() > 0) {
            line += ", " + Amounts.exact(Math.round(rates.rowsPerSecond())) + "/s, "
                    + Amounts.bytes(rates.bytesPerSecond()) + "/s";
        }
        line += rates.timeLeft()
                .map(left -> ", " + Amounts.duration(left) + " left")
                .orElse("");
        return rates.bottleneck() == Rates.Bottleneck.NONE
                ? line
                : line + " (limit: " + Text.word(rates.bottleneck()) + ")";
    }

    /** The warning comes first, as a narrow terminal cuts the line. */
    private static String streaming(Progress progress) {
        return "Streaming" + (progress.unfollowed().isEmpty() ? "" : ", NOT ALL TABLES")
                + (progress.mismatches().isEmpty() ? ": " : ", ROWS DIFFER: ")
                + changes(progress.changes()) + ", "
                + Amounts.exact(Math.round(progress.rates().rowsPerSecond())) + "/s" + lag(progress.lag())
                + late(progress.lateTables())
                + progress.check().map(check -> checked(check.counts())).orElse("");
    }

    private static String checked(CheckProgress.Counts counts) {
        return "; " + Amounts.count(counts.compared(), "row") + " checked"
                + (counts.droppedRows() == 0 ? "" : ", " + Amounts.exact(counts.droppedRows()) + " dropped");
    }

    private static String late(List<TableProgress> tables) {
        return tables.isEmpty()
                ? ""
                : "; " + Amounts.count(tables.size(), "table") + " to copy, at "
                        + Amounts.count(
                                tables.stream().mapToLong(TableProgress::rows).sum(), "row");
    }

    private static String changes(ChangeCounts changes) {
        return Amounts.count(changes.inserts(), "insert") + ", " + Amounts.count(changes.updates(), "update") + ", "
                + Amounts.count(changes.deletes(), "delete")
                + (changes.ddl() == 0 ? "" : ", " + Amounts.count(changes.ddl(), "schema change"));
    }

    private static String lag(Optional<Duration> lag) {
        return lag.map(time -> ", lag " + Amounts.duration(time)).orElse("");
    }

    private static String retained(StreamProgress stream, boolean running) {
        return stream.retainedBytes().stream()
                .mapToObj(bytes -> running
                        ? ", and keeps " + Amounts.bytes(bytes) + " of log for the task"
                        : ", and kept " + Amounts.bytes(bytes) + " of log for the task when it last ran")
                .findAny()
                .orElse("");
    }

    private static boolean isReady(TableProgress table) {
        return table.stage() == Stage.READY;
    }
}
