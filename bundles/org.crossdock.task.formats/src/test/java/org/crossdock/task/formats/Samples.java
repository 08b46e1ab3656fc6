package org.crossdock.task.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.crossdock.spi.schema.TableName;
import org.crossdock.task.Task;
import org.crossdock.task.file.TaskFile;
import org.crossdock.task.formats.read.Finding;
import org.crossdock.task.formats.read.Finding.Fate;
import org.junit.jupiter.api.io.TempDir;

/** Translates the examples, as they are or with changes. */
abstract class Samples {
    static final Path EXAMPLES = Path.of("../../examples").toAbsolutePath().normalize();
    static final String PASSWORD = "change-me";

    @TempDir
    Path folder;

    /** @param changes in pairs: a text that the example has, and what takes its first place */
    static String example(String name, String... changes) {
        String text = TaskFile.text(EXAMPLES.resolve(name));
        for (int i = 0; i < changes.length; i += 2) {
            assertThat(text).contains(changes[i]);
            text = text.replaceFirst(Pattern.quote(changes[i]), Matcher.quoteReplacement(changes[i + 1]));
        }
        return text;
    }

    Path write(String name, String text) {
        try {
            return Files.writeString(folder.resolve(name), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Translation translate(String text, Path... sources) {
        Translation translation = new TaskInput(write("task", text), List.of(sources), Optional.empty())
                .translate()
                .orElseThrow();
        assertThat(translation.text() + translation).doesNotContain(PASSWORD);
        return translation;
    }

    static List<String> keys(Translation translation, Fate fate) {
        return translation.findings().stream()
                .filter(finding -> finding.fate() == fate)
                .map(Finding::key)
                .toList();
    }

    static void assertRefused(Translation translation, String key, String words) {
        assertThatThrownBy(translation::task).hasMessageContainingAll(", " + key + ": ", words);
    }

    static TableName table(String name) {
        return new TableName(name.substring(0, name.indexOf('.')), name.substring(name.indexOf('.') + 1));
    }

    static List<String> selected(Task task, String... tables) {
        return Stream.of(tables)
                .filter(name -> task.tables().selects(table(name)))
                .toList();
    }

    /** The task's text with each run of spaces and line ends as one space. */
    static String flat(Translation translation) {
        assertThat(translation.problems(Fate.REFUSED)).isEmpty();
        return translation.text().replaceAll("\\s+", " ");
    }
}
