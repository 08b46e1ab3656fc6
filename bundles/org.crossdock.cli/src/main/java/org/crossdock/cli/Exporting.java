package org.crossdock.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.crossdock.task.file.ServerExport;

/** What {@code export} prints and writes. */
record Exporting(ServerExport export, Output output) {
    void print() {
        output.result(export.text().lines().toList(), this::json);
        needs().forEach(output.err()::println);
    }

    /** Overwrites nothing: an environment file that is there may hold the only copy of a password. */
    void writeTo(Path folder) {
        Map<Path, String> files = new LinkedHashMap<>();
        files.put(folder.resolve(export.taskFile()), export.text());
        files.put(folder.resolve(export.environmentFile()), export.environment());
        files.put(folder.resolve(export.unitFile()), export.unit());
        for (Path file : files.keySet()) {
            if (Files.exists(file)) {
                throw Usage.refusal(file.toString(), "The file exists.", "Remove it, or export to another folder.");
            }
        }
        try {
            Files.createDirectories(folder);
            for (Map.Entry<Path, String> file : files.entrySet()) {
                Files.writeString(file.getKey(), file.getValue(), StandardOpenOption.CREATE_NEW);
            }
        } catch (IOException e) {
            throw Usage.refusal(
                    folder.toString(),
                    "The folder cannot be written (" + e.getMessage() + ").",
                    "Export to another folder.");
        }
        output.result(files.keySet().stream().map(file -> "Wrote " + file).toList(), this::json);
        needs().forEach(output.err()::println);
    }

    private List<String> needs() {
        List<String> lines = new ArrayList<>(Text.section("Set these variables on the server:", export.variables()));
        lines.addAll(Text.section(
                "Put these files there too:",
                export.files().stream().map(Path::toString).toList()));
        lines.addAll(Text.section("Then run:", List.of(export.command())));
        return lines;
    }

    private void json(Json json) {
        json.put("task", export.text())
                .put("variables", export.variables())
                .put("files", export.files())
                .put("command", export.command())
                .put("unit", export.unit());
    }
}
