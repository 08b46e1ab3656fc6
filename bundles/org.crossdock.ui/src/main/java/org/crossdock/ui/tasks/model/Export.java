package org.crossdock.ui.tasks.model;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.task.Task;
import org.crossdock.task.file.ServerExport;
import org.crossdock.task.file.TaskFile;
import org.crossdock.task.formats.dm.DmExport;

/**
 * A task in one of the formats that it can be exported to.
 *
 * @param files by name; none if the format cannot express the task
 * @param command what starts it there
 * @param advice what else it needs there
 * @param problems what the format cannot express
 */
public record Export(
        String format, String stem, Map<String, String> files, String command, String advice, List<Problem> problems) {
    private static final String DM = "A cluster of DM";

    /** Fails if the file holds no valid task. */
    public static List<Export> allOf(Path file) {
        String text = TaskFile.text(file);
        ServerExport server = ServerExport.of(text, file);
        return List.of(forServer(server), forDm(TaskFile.parse(text, file), file, server.stem()));
    }

    private static Export forServer(ServerExport export) {
        return new Export(
                "Crossdock on a server",
                export.stem(),
                export.contents(),
                export.command(),
                (export.variables().isEmpty()
                                ? ""
                                : "On the server, set " + String.join(" and ", export.variables()) + ". ")
                        + (export.files().isEmpty()
                                ? ""
                                : "It also needs "
                                        + export.files().stream()
                                                .map(Path::toString)
                                                .collect(joining(", ")) + ". ")
                        + "For the systemd unit, put the task and its .env file in /etc/crossdock. A run there goes on from where a run here stopped.",
                List.of());
    }

    private static Export forDm(Task task, Path file, String stem) {
        try {
            DmExport export = DmExport.of(task, file.getFileName());
            return new Export(
                    DM,
                    stem,
                    export.files(),
                    export.command(),
                    "Fill in the passwords, and add the sources that DM lacks. DM does not go on from a run here. "
                            + export.warnings().stream()
                                    .map(Problem::cause)
                                    .distinct()
                                    .collect(joining(" ")),
                    List.of());
        } catch (CrossdockException inexpressible) {
            return new Export(DM, stem, Map.of(), "", "", inexpressible.problems());
        }
    }
}
