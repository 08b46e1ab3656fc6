package org.crossdock.task.file;

import static java.util.stream.Collectors.joining;

import java.util.regex.Pattern;
import org.yaml.snakeyaml.reader.StreamReader;

/** Writes any text as a YAML value on one line, so that it reads back as the same text. */
final class Scalars {
    private static final Pattern PLAIN = Pattern.compile("(?!(?i:null)$)[\\w/][\\w./:@%+-]*(?<!:)");
    private static final Pattern REFERENCE = Pattern.compile("\\$\\{(env|file):[\\w./~-]+}");

    private Scalars() {}

    /** @param inBrackets whether the value stands within [ ] or { }, where a brace needs quotes */
    static String write(String text, boolean inBrackets) {
        if (PLAIN.matcher(text).matches()
                || !inBrackets && REFERENCE.matcher(text).matches()) {
            return text;
        }
        if ((text.contains("\\") || text.contains("\"")) && text.codePoints().allMatch(Scalars::isVisible)) {
            return "'" + text.replace("'", "''") + "'";
        }
        return text.codePoints().mapToObj(Scalars::escape).collect(joining("", "\"", "\""));
    }

    private static String escape(int character) {
        return switch (character) {
            case '"' -> "\\\"";
            case '\\' -> "\\\\";
            case '\n' -> "\\n";
            default -> isVisible(character) ? Character.toString(character) : "\\u%04x".formatted(character);
        };
    }

    private static boolean isVisible(int character) {
        return StreamReader.isPrintable(character)
                && !Character.isISOControl(character)
                && "\u2028\u2029\ufeff".indexOf(character) < 0;
    }
}
