package org.crossdock.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.crossdock.engine.progress.Amounts;
import org.crossdock.spi.Problem;
import org.crossdock.spi.Problems;

/** Names and problems as a person reads them. */
final class Text {
    static final int MOST_NAMED = 10;

    private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

    private Text() {}

    static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    /** Names and values come from databases: their control characters are shown, and never reach the terminal. */
    static String line(String text) {
        return CONTROL.matcher(text)
                .replaceAll(control ->
                        String.format("\\\\x%02x", (int) control.group().charAt(0)));
    }

    static List<String> lines(String text) {
        return text.lines().map(line -> line(line.replace("\t", "    "))).toList();
    }

    /** What is wrong with many subjects alike is said once. */
    static List<String> problems(List<Problem> problems) {
        return problems("", problems, MOST_NAMED);
    }

    /** Names at most so many subjects of each, and gives as many of the statements that fix it. */
    static List<String> problems(String prefix, List<Problem> problems, int most) {
        List<String> lines = new ArrayList<>();
        for (Problem problem : Problems.merged(problems, most)) {
            lines.addAll(lines(prefix + problem.subject() + ": " + problem.cause() + "\n"
                    + problem.remedy().indent(2)));
            problem.fix().stream().limit(most).forEach(statement -> lines.add("    " + line(statement) + ";"));
            if (problem.fix().size() > most) {
                lines.add(
                        "    -- and " + Amounts.exact(problem.fix().size() - most) + " more, which check --all prints");
            }
        }
        return lines;
    }

    static List<String> warnings(List<Problem> warnings, int most) {
        return problems("Warning: ", warnings, most);
    }

    /** A heading and its items after a blank line; nothing where there are no items. */
    static List<String> section(String heading, List<String> items) {
        return items.isEmpty()
                ? List.of()
                : Stream.concat(Stream.of("", heading), items.stream().map(item -> "  " + line(item)))
                        .toList();
    }
}
