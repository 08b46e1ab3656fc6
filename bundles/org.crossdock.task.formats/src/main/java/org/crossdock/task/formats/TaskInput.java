package org.crossdock.task.formats;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.crossdock.spi.Problem;
import org.crossdock.task.Task;
import org.crossdock.task.file.TaskFile;

/**
 * A task file of ours or of another tool, with the files that DM keeps apart from it.
 *
 * @param sourceConfigs DM's source files
 * @param secretKey the key of DM's encrypted passwords
 */
public record TaskInput(Path file, List<Path> sourceConfigs, Optional<Path> secretKey) {
    public TaskInput(Path file) {
        this(file, List.of(), Optional.empty());
    }

    /** Empty for a task of ours. Fails with {@code BAD_TASK} where a file cannot be read or parsed. */
    public Optional<Translation> translate() {
        return translate(TaskFile.text(file));
    }

    /** The same, for a file that has been read: a pipe can be read only once. */
    public Optional<Translation> translate(String text) {
        Optional<Tool> tool = Tool.of(text);
        if (!tool.equals(Optional.of(Tool.DM)) && (!sourceConfigs.isEmpty() || secretKey.isPresent())) {
            throw new Problem(
                            Problem.Code.BAD_TASK,
                            file.toString(),
                            "Source files and a secret key go with a task of DM, and this is none.",
                            "Leave them out.")
                    .exception();
        }
        if (tool.isEmpty() && file.toString().matches("(?is).*\\.(toml|ini)")) {
            throw new Problem(
                            Problem.Code.BAD_TASK,
                            file.toString(),
                            "The file has neither Gravity's [input] nor ape-dts's [extractor].",
                            "Check that it is the right file. A source file of DM goes with its task: after --source-config, or under Source files in the workbench.")
                    .exception();
        }
        return tool.map(found -> Translation.of(found, file, found.translate(this, text)));
    }

    /** Fails with all that keeps it from being run. */
    public Task task() {
        String text = TaskFile.text(file);
        return translate(text).map(Translation::task).orElseGet(() -> TaskFile.parse(text, file));
    }
}
