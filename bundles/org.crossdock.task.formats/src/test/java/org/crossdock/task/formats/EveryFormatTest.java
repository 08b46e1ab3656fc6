package org.crossdock.task.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.crossdock.spi.CrossdockException;
import org.crossdock.task.TextFiles;
import org.crossdock.task.formats.read.Finding.Fate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class EveryFormatTest extends Samples {
    static Stream<String> foreignExamples() {
        return Stream.of(
                "dm/task.yaml", "gravity/replication.toml", "ape-dts/cdc.ini", "smart-bulk-copy/smartbulkcopy.json");
    }

    @ParameterizedTest
    @MethodSource("foreignExamples")
    void aFileReadsTheSameHoweverItIsSaved(String name) throws IOException {
        String text = example(name);
        String saved = "\ufeff"
                + text.replaceAll("(?m)(: | = )(\\d+)(,?)$", "$1\"$2\"$3").replace("\n", " \r\n");
        for (Charset charset : List.of(UTF_8, StandardCharsets.UTF_16LE)) {
            Path file = Files.write(
                    folder.resolve("TASK." + name.replaceAll(".*\\.", "").toUpperCase(Locale.ROOT)),
                    saved.getBytes(charset));
            assertThat(new TaskInput(file).translate().orElseThrow().text())
                    .isEqualTo(translate(text).text());
        }
    }

    /** Each key of the example is misspelt in turn. */
    @ParameterizedTest
    @MethodSource("foreignExamples")
    void noKeyGoesUnreported(String name) {
        String text = example(name);
        Matcher key = Pattern.compile("(?m)(?:^[ \\[-]*|\")([a-z][\\w-]*)(?=\"?: |:$| ?=|]$)")
                .matcher(text);
        int keys = 0;
        for (; key.find(); keys++) {
            String misspelt = key.group(1) + "x";
            Optional<Translation> translation = new TaskInput(
                            write("task", text.substring(0, key.end()) + "x" + text.substring(key.end())))
                    .translate();
            assertThat(translation.orElseThrow().findings())
                    .as(misspelt)
                    .anyMatch(finding -> finding.key().contains(misspelt) && finding.fate() != Fate.TRANSLATED);
        }
        assertThat(keys).isGreaterThan(15);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            dm/task.yaml                       | "change-me"   | "change-me      | task:13
            dm/task.yaml                       | password: "   | password:"      | task:13
            gravity/replication.toml           | "change-me"   | change-me       | task:18
            ape-dts/cdc.ini                    | url=postgres  | postgres        | task:4
            smart-bulk-copy/smartbulkcopy.json | "postgresql:  | change-me:      | task:3
            """)
    void aSyntaxErrorGivesItsLineAndNoPassword(String name, String from, String to, String place) {
        assertThatThrownBy(() -> translate(example(name, from, to)))
                .hasMessageContaining(place + ": ")
                .hasMessageNotContaining(PASSWORD);
    }

    @ParameterizedTest
    @ValueSource(strings = {"task-mode: ", "[input]\na = ", "{\"tables\": "})
    void refusesDeepNestingAtOnce(String start) {
        assertQuicklyRefused(start + "[".repeat(200_000), "nested");
    }

    @Test
    void refusesWhatIsTooLargeAtOnce() {
        assertQuicklyRefused("[extractor]\n" + "#".repeat(TextFiles.LIMIT), "4 MiB");
        assertQuicklyRefused("[extractor]\n" + "a=1\n".repeat(200_000), "values");
        assertQuicklyRefused("[input" + ".a".repeat(100_000) + "]", "nested");
        assertQuicklyRefused("task-mode: &a [*a]", "nested");
        assertQuicklyRefused(
                IntStream.range(0, 24)
                        .mapToObj(i -> "k%d: &a%d [*a%d, *a%3$d]\n".formatted(i, i + 1, i))
                        .collect(joining("", "task-mode: &a0 x\n", "")),
                "values");
    }

    private void assertQuicklyRefused(String text, String words) {
        assertTimeoutPreemptively(
                Duration.ofSeconds(20),
                () -> assertThatThrownBy(() -> translate(text))
                        .isInstanceOf(CrossdockException.class)
                        .hasMessageContaining(words));
    }

    @Test
    void oursIsNotTakenForAnothers() {
        assertThat(Tool.of(example("shop.yaml") + "# task-mode: all\ntask-mode: all"))
                .isEmpty();
        assertThatThrownBy(() -> translate(example("shop.yaml"), folder)).hasMessageContaining("go with a task of DM");
        assertThatThrownBy(() -> translate(example("dm/east.yaml"))).hasMessageContaining("a source file of DM");
    }
}
