package org.crossdock.cli;

import java.nio.file.Path;
import org.crossdock.spi.Tls;
import org.crossdock.task.Password;
import org.crossdock.task.ServerSpec;
import org.crossdock.task.Task;
import org.crossdock.task.file.Urls;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The server that a command looks at: a URL, or one of a task's servers with all its connection settings. */
final class ServerChoice {
    @Parameters(index = "0", paramLabel = "SERVER", description = "A URL such as mysql://app@db1:3306, or a task file.")
    private String server = "";

    @Option(
            names = "--password-env",
            paramLabel = "NAME",
            description = "With a URL: the variable that holds the password.")
    private @Nullable String variable;

    @Option(
            names = "--password-file",
            paramLabel = "FILE",
            description = "With a URL: the file that holds the password.")
    private @Nullable Path file;

    @Option(names = "--source", paramLabel = "ID", description = "With a task: this source, instead of its first.")
    private @Nullable String sourceId;

    @Option(names = "--target", description = "With a task: its target.")
    private boolean target;

    ServerSpec resolve(TaskFiles tasks) {
        if (server.contains("://")) {
            refuseIf(
                    target || sourceId != null,
                    "--source and --target choose among a task's servers, and this is a URL.");
            refuseIf(variable != null && file != null, "--password-env and --password-file were both given.");
            return new ServerSpec(Urls.parse(server), password(), Tls.DEFAULT);
        }
        refuseIf(variable != null || file != null, "A password option was given, but a task names its own passwords.");
        refuseIf(target && sourceId != null, "--source and --target were both given.");
        Task task = tasks.read(Path.of(server));
        if (target) {
            return task.target();
        }
        return (sourceId == null ? task.sources().get(0) : Usage.source(task, sourceId)).server();
    }

    private Password password() {
        if (variable != null) {
            return new Password.Environment(variable);
        }
        return file != null ? new Password.File(file) : new Password.None();
    }

    private static void refuseIf(boolean conflict, String cause) {
        if (conflict) {
            throw Usage.refusal("options", cause, "Leave out the option that does not apply.");
        }
    }
}
