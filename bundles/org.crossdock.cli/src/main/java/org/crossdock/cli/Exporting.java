package org.crossdock.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.crossdock.task.file.ServerExport;
import org.crossdock.task.file.TaskFile;
import org.crossdock.task.formats.dm.DmExport;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code export}, and what it prints and writes. */
final class Exporting {
    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "crossdock, the default, for a server; or dm, for a cluster of DM.")
    private String format = "crossdock";

    @Option(
            names = "--to",
            paramLabel = "FOLDER",
            description =
                    "Write the task there instead, with an environment file and a systemd unit, or with DM's source files.")
    private @Nullable Path folder;

    void export(String text, Path file, Output output) {
        switch (format.toLowerCase(Locale.ROOT)) {
            case "crossdock" -> forServer(ServerExport.of(text, file), output);
            case "dm" -> forDm(DmExport.of(TaskFile.parse(text, file), file), output);
            default -> throw Usage.refusal("--format", "Crossdock writes no such format.", "Give crossdock or dm.");
        }
    }

    private void forServer(ServerExport export, Output output) {
        output.result(
                deliver(export.text(), export.contents()),
                json -> json.put("task", export.text())
                        .put("variables", export.variables())
                        .put("files", export.files())
                        .put("command", export.command())
                        .put("unit", export.unit()));
        List<String> lines = new ArrayList<>(Text.section("Set these variables on the server:", export.variables()));
        lines.addAll(Text.section(
                "Put these files there too:",
                export.files().stream().map(Path::toString).toList()));
        lines.addAll(Text.section("Then run:", List.of(export.command())));
        lines.forEach(output.err()::println);
    }

    private void forDm(DmExport export, Output output) {
        output.result(deliver(export.task(), export.files()), json -> {
            json.put("task", export.task())
                    .object("contents", each -> export.files().forEach(each::put));
            Results.problems(json, "warnings", export.warnings());
        });
        Text.warnings(export.warnings(), Text.MOST_NAMED).forEach(output.err()::println);
    }

    /** Returns what to print. Overwrites nothing: a file that is there may hold the only copy of a password. */
    private List<String> deliver(String task, Map<String, String> contents) {
        Path place = folder;
        if (place == null) {
            return task.lines().toList();
        }
        contents.keySet().stream()
                .map(place::resolve)
                .filter(Files::exists)
                .findFirst()
                .ifPresent(file -> {
                    throw Usage.refusal(file.toString(), "The file exists.", "Remove it, or export to another folder.");
                });
        try {
            Files.createDirectories(place);
            for (Map.Entry<String, String> file : contents.entrySet()) {
                Files.writeString(place.resolve(file.getKey()), file.getValue(), StandardOpenOption.CREATE_NEW);
            }
        } catch (IOException e) {
            throw Usage.refusal(
                    place.toString(),
                    Files.isRegularFile(place) ? "This is a file." : "The folder cannot be written.",
                    "Name a folder that you may write to, on a disk with room.");
        }
        return contents.keySet().stream()
                .map(name -> "Wrote " + place.resolve(name))
                .toList();
    }
}
