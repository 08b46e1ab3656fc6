package org.crossdock.ui.tasks;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.crossdock.task.ServerSpec;
import org.crossdock.task.Task;
import org.crossdock.task.file.TaskFile;
import org.crossdock.task.formats.TaskInput;
import org.crossdock.task.formats.Translation;
import org.crossdock.ui.connections.Connection;
import org.crossdock.ui.connections.Connections;
import org.crossdock.ui.connections.Passwords;
import org.crossdock.ui.kit.AtomicFiles;
import org.crossdock.ui.kit.Background;
import org.crossdock.ui.kit.Dialogs;
import org.crossdock.ui.kit.Services;
import org.crossdock.ui.runs.RunActions;
import org.crossdock.ui.tasks.model.Parsed;
import org.eclipse.swt.SWT;

/** Opening and importing task files. */
public final class TaskActions {
    private TaskActions() {}

    /** Opens a file that the user has chosen, or imports it if it is another tool's. */
    public static void openOrImport(TaskInput input, Consumer<Path> then) {
        unlessForeign(input, then, () -> open(input.file(), then.andThen(RunActions::showIfElsewhere)));
    }

    /** Opens the editor and lists the task's servers. The file may have errors, but must be readable. */
    public static void open(Path given, Consumer<Path> then) {
        enlist(given, file -> {
            TaskEditor.open(file);
            then.accept(file);
        });
    }

    /** The same with no editor. */
    public static void enlist(Path given, Consumer<Path> then) {
        Background.run(
                "Open " + given.getFileName(),
                () -> {
                    String text = TaskFile.text(given);
                    // One file reached by two paths must be one task, with one editor and one run.
                    Path file = given.toRealPath();
                    Parsed.NOTHING.next(text, file).task().ifPresent(TaskActions::lendServers);
                    Services.get(TaskList.class).add(file);
                    return file;
                },
                then);
    }

    public static void chooseAndOpen() {
        Dialogs.chooseFile("Open Task", SWT.OPEN, "")
                .ifPresent(file -> openOrImport(new TaskInput(file), opened -> {}));
    }

    public static void chooseAndImport() {
        Dialogs.chooseFile("Import Task", SWT.OPEN, "").ifPresent(TaskActions::importFrom);
    }

    /** Makes a task of this workbench from the file, whose servers become connections and whose passwords go to secure storage. */
    public static void importFrom(Path original) {
        unlessForeign(
                new TaskInput(original),
                opened -> {},
                () -> Background.run(
                        "Import " + original.getFileName(),
                        () -> {
                            Task task = TaskFile.read(original);
                            return keep(
                                    task.name(),
                                    TaskFile.write(task),
                                    task.servers().toList());
                        },
                        file -> open(file, opened -> {})));
    }

    /** Another tool's file is imported instead, once the user has seen what becomes of its keys. */
    private static void unlessForeign(TaskInput input, Consumer<Path> afterImport, Runnable ours) {
        String name = "Read " + input.file().getFileName();
        Consumer<Translation> accept = translation -> Background.run(
                name,
                () -> keep(
                        translation.name(),
                        translation.textWithoutPasswords(),
                        translation.logins().stream()
                                .map(Translation.Login::server)
                                .toList()),
                file -> open(file, afterImport));
        Background.run(
                name,
                input::translate,
                found -> found.ifPresentOrElse(
                        translation -> new ImportDialog(input, translation, accept).open(), ours));
    }

    /** The text may leave addresses to fill in. */
    private static Path keep(String taskName, String text, List<ServerSpec> withPasswords) {
        withPasswords.forEach(Services.get(Passwords.class)::adopt);
        Path file = TaskList.fileFor(TaskList.unusedName(taskName));
        AtomicFiles.write(file, text);
        Connections connections = Services.get(Connections.class);
        Parsed.NOTHING
                .next(text, file)
                .task()
                .ifPresent(task -> namedServers(task).forEach((name, server) -> {
                    if (connections.find(server).isEmpty()) {
                        connections.save(
                                new Connection(Connection.newId(), connections.unusedName(name), server, false));
                    }
                }));
        return file;
    }

    private static void lendServers(Task task) {
        namedServers(task).forEach(Services.get(Connections.class)::lend);
    }

    private static Map<String, ServerSpec> namedServers(Task task) {
        Map<String, ServerSpec> servers = new LinkedHashMap<>();
        task.sources()
                .forEach(source -> servers.put(
                        task.name() + " source" + (task.sources().size() == 1 ? "" : " " + source.id()),
                        source.server()));
        servers.put(task.name() + " target", task.target());
        return servers;
    }
}
