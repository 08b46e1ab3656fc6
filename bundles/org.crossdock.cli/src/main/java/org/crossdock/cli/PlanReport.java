package org.crossdock.cli;

import java.util.ArrayList;
import java.util.List;
import org.crossdock.engine.Preview;

/** What {@code check} prints. */
final class PlanReport {
    private PlanReport() {}

    static List<String> text(Preview preview, boolean withDdl) {
        List<String> lines = new ArrayList<>();
        if (!preview.tables().isEmpty()) {
            lines.addAll(tables(preview.tables()));
        }
        if (withDdl) {
            for (Preview.PlannedTable table : preview.tables()) {
                table.statements().forEach(statement -> lines.addAll(Text.lines("\n" + statement + ";")));
            }
        }
        lines.addAll(Text.section("Not carried over:", preview.omissions()));
        if (!lines.isEmpty()) {
            lines.add("");
        }
        long bytes = preview.tables().stream()
                .mapToLong(table -> table.size().bytes())
                .sum();
        lines.add(
                preview.problems().isEmpty()
                        ? "Ready to run: " + Text.count(preview.tables().size(), "table") + ", about "
                                + Text.bytes(bytes) + "."
                        : "A run would be refused: "
                                + Text.count(preview.problems().size(), "problem") + ".");
        return lines;
    }

    static void json(Json json, Preview preview) {
        json.objects(
                        "tables",
                        preview.tables(),
                        (each, table) -> each.put("sourceId", table.sourceId())
                                .put("source", table.source().name())
                                .put("target", table.target().name())
                                .put("estimatedRows", table.size().rows())
                                .put("estimatedBytes", table.size().bytes())
                                .put("key", table.source().key())
                                .put("statements", table.statements()))
                .put("omissions", preview.omissions());
        Results.problems(json, "problems", preview.problems());
    }

    private static List<String> tables(List<Preview.PlannedTable> tables) {
        var grid = new Grid("SOURCE", "TABLE", "TARGET", "~ROWS", "~SIZE", "KEY").alignRight(3, 4);
        for (Preview.PlannedTable table : tables) {
            List<String> key = table.source().key();
            grid.add(
                    table.sourceId(),
                    table.source().name().toString(),
                    table.target().name() + (table.statements().isEmpty() ? " (exists)" : ""),
                    Text.count(table.size().rows()),
                    Text.bytes(table.size().bytes()),
                    key.isEmpty() ? "(none)" : String.join(", ", key));
        }
        return grid.lines();
    }
}
