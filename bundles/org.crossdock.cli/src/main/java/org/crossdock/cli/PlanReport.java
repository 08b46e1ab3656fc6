package org.crossdock.cli;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.crossdock.engine.Forecast;
import org.crossdock.engine.PlannedReplica;
import org.crossdock.engine.Preview;
import org.crossdock.engine.progress.Amounts;
import org.crossdock.spi.Problem;
import org.crossdock.spi.Problems;

/**
 * What {@code check} prints.
 *
 * @param whole whether long lists are left as they are
 */
record PlanReport(Preview preview, Optional<Forecast> forecast, boolean whole) {
    private static final int MOST_LINES = 40;
    private static final int MOST_PATHS = 5;

    int mostNamed() {
        return whole ? Integer.MAX_VALUE : Text.MOST_NAMED;
    }

    List<String> text(boolean withDdl) {
        List<String> lines = new ArrayList<>();
        if (!preview.tables().isEmpty()) {
            lines.addAll(tables());
        }
        if (!preview.replicas().isEmpty()) {
            lines.addAll(replicas());
        }
        if (withDdl) {
            Stream.concat(
                            preview.creations().stream(),
                            preview.objects().stream().map(Preview.PlannedObject::statements))
                    .flatMap(List::stream)
                    .forEach(statement -> lines.addAll(Text.lines("\n" + statement + ";")));
        }
        lines.addAll(Text.section(
                "Also made:",
                shortened(preview.objects().stream()
                        .map(Preview.PlannedObject::label)
                        .toList())));
        lines.addAll(Text.section("Not carried over:", shortened(preview.omissions())));
        lines.addAll(Text.section("DESTRUCTIVE:", preview.destructiveSummary(mostNamed())));
        forecast.ifPresent(found -> lines.addAll(Text.section("Rehearsal:", shortened(found.sentences()))));
        if (!warnings().isEmpty()) {
            lines.add("");
            lines.addAll(Text.warnings(warnings(), mostNamed()));
        }
        if (!lines.isEmpty()) {
            lines.add("");
        }
        lines.add(verdict());
        return lines;
    }

    private List<Problem> warnings() {
        return Stream.concat(preview.warnings().stream(), forecast.stream().flatMap(found -> found.warnings().stream()))
                .toList();
    }

    private String verdict() {
        if (!preview.replicas().isEmpty()) {
            return PlannedReplica.verdict(preview.replicas());
        }
        if (!preview.problems().isEmpty()) {
            return "A run would be refused: " + Amounts.count(preview.problems().size(), "problem") + ".";
        }
        long bytes = preview.tables().stream()
                .mapToLong(table -> table.size().bytes())
                .sum();
        int warnings = Problems.merged(warnings(), 0).size();
        return "Ready to run: " + Amounts.count(preview.tables().size(), "table") + ", about " + Amounts.bytes(bytes)
                + (preview.workers() == 0
                        ? ""
                        : " in " + Amounts.count(preview.chunks(), "chunk") + ", by "
                                + Amounts.count(preview.workers(), "worker"))
                + (warnings == 0 ? "." : "; " + Amounts.count(warnings, "warning") + ".");
    }

    void json(Json json) {
        json.objects(
                        "tables",
                        preview.tables(),
                        (each, table) -> each.put("sourceId", table.sourceId())
                                .put("source", table.source().name())
                                .put("target", table.target().name())
                                .put("estimatedRows", table.size().rows())
                                .put("estimatedBytes", table.size().bytes())
                                .put("chunks", table.chunks())
                                .put("key", table.source().key())
                                .put("statements", table.statements()))
                .objects(
                        "objects",
                        preview.objects(),
                        (each, object) -> each.put("object", object.label()).put("statements", object.statements()))
                .put("workers", preview.workers())
                .objects(
                        "destructive",
                        preview.destructive(),
                        (each, step) -> each.put("kind", step.kind()).put("subject", step.subject()))
                .put("omissions", preview.omissions());
        json.objects(
                "replicas",
                preview.replicas(),
                (each, table) -> each.put("sourceId", table.sourceId())
                        .put("source", table.source())
                        .put("target", table.target())
                        .put("action", table.action())
                        .put("partitions", table.partitions())
                        .put("droppedPartitions", table.dropped())
                        .put("files", table.files())
                        .put("bytes", table.bytes())
                        .objects(
                                "paths",
                                table.moves(),
                                (path, move) -> path.put("what", move.what())
                                        .put("from", move.from())
                                        .put("to", move.to())));
        Results.problems(json, "problems", preview.problems());
        Results.problems(json, "warnings", warnings());
        forecast.ifPresent(found -> json.object("rehearsal", each -> ForecastReport.json(each, found)));
    }

    private List<String> replicas() {
        var tables = new Grid("TABLE", "REPLICA", "ACTION", "PARTITIONS", "FILES", "SIZE").alignRight(3, 4, 5);
        var paths = new Grid("", "", "");
        for (PlannedReplica table : preview.replicas()) {
            tables.add(
                    table.source().toString(),
                    table.target().toString(),
                    Text.word(table.action()),
                    Amounts.exact(table.partitions()),
                    Amounts.exact(table.files()),
                    Amounts.bytes(table.bytes()));
            table.moves().stream()
                    .limit(whole ? Long.MAX_VALUE : MOST_PATHS)
                    .forEach(move -> paths.add(
                            table.source().toString(), move.what(), move.to().toString()));
        }
        return Stream.concat(
                        shortened(tables.lines()).stream(),
                        Text.section(
                                "Paths, in which EVENT stands for the run's id:",
                                shortened(paths.lines().stream().skip(1).toList()))
                                .stream())
                .toList();
    }

    /** Where not all fit, the largest. */
    private List<String> tables() {
        List<Preview.PlannedTable> tables = new ArrayList<>(preview.tables());
        if (!whole && tables.size() >= MOST_LINES) {
            tables.sort(Comparator.comparingLong(table -> -table.size().bytes()));
        }
        var grid = new Grid("SOURCE", "TABLE", "TARGET", "~ROWS", "~SIZE", "~CHUNKS", "KEY").alignRight(3, 4, 5);
        for (Preview.PlannedTable table : tables) {
            List<String> key = table.source().key();
            grid.add(
                    table.sourceId(),
                    table.source().name().toString(),
                    table.target().name() + (table.statements().isEmpty() ? " (exists)" : ""),
                    Amounts.exact(table.size().rows()),
                    Amounts.bytes(table.size().bytes()),
                    Amounts.exact(table.chunks()),
                    key.isEmpty() ? "(none)" : String.join(", ", key));
        }
        return shortened(grid.lines());
    }

    private List<String> shortened(List<String> lines) {
        return whole || lines.size() <= MOST_LINES
                ? lines
                : Stream.concat(
                                lines.stream().limit(MOST_LINES),
                                Stream.of("and " + Amounts.exact(lines.size() - MOST_LINES)
                                        + " more, which --all prints"))
                        .toList();
    }
}
