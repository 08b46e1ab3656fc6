package org.crossdock.ui.tasks.model;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.task.Task;
import org.crossdock.task.file.TaskText;

/**
 * What an editor's text means.
 *
 * @param yaml empty where the text is not YAML
 * @param task the last task that was valid, so that the pages do not go blank in the middle of an edit
 */
public record Parsed(String text, Optional<TaskText> yaml, Optional<Task> task, List<Problem> problems) {
    public static final Parsed NOTHING = new Parsed("", Optional.empty(), Optional.empty(), List.of());

    public Parsed next(String nextText, Path origin) {
        try {
            TaskText read = TaskText.of(nextText, origin);
            List<Problem> found = read.problems();
            return new Parsed(nextText, Optional.of(read), found.isEmpty() ? Optional.of(read.task()) : task, found);
        } catch (CrossdockException failure) {
            return new Parsed(nextText, Optional.empty(), task, failure.problems());
        }
    }

    /** The task that the text states now. */
    public Optional<Task> valid() {
        return task.filter(unused -> problems.isEmpty());
    }
}
