package org.crossdock.task.file;

import java.nio.file.Path;
import org.crossdock.task.Task;
import org.crossdock.task.TextFiles;

/** Reads and writes task files. Reading fails with every problem at once, each a {@code BAD_TASK} about "FILE:LINE". */
public final class TaskFile {
    private TaskFile() {}

    public static Task read(Path file) {
        return parse(text(file), file);
    }

    public static String text(Path file) {
        return TextFiles.read(file, "task file");
    }

    /** @param origin the file that messages name and relative paths start from; it need not exist */
    public static Task parse(String text, Path origin) {
        return TaskText.of(text, origin).task();
    }

    /** The text of a new file. A password given as text is left out: only references are written. */
    public static String write(Task task) {
        return write(Fragments.task(task));
    }

    /** Any keys as YAML. */
    public static String write(Fragment.Keys keys) {
        return String.join("\n", Layout.block(keys)) + "\n";
    }
}
