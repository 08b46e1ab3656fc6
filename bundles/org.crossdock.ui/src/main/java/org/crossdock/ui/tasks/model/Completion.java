package org.crossdock.ui.tasks.model;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.crossdock.task.file.Key;
import org.crossdock.task.file.KeyPath;
import org.crossdock.task.file.TaskKeys;

/**
 * What may be typed at the caret. It goes by indentation, since the text is seldom valid while it is typed.
 *
 * @param typed how many characters before the caret the text replaces
 */
public record Completion(String label, String text, int typed, String help) {
    private static final Pattern KEY_LINE = Pattern.compile("( *(?:- +)?)([\\w-]+):(?:\\s.*)?");
    private static final Pattern KEY_START = Pattern.compile("( *(?:- +)?)([\\w-]*)");
    private static final Pattern VALUE_START = Pattern.compile("( *(?:- +)?)([\\w-]+): +(\\S*)");

    /** @param urls those of the saved connections */
    public static List<Completion> at(String text, int caret, List<String> urls) {
        int lineStart = text.lastIndexOf('\n', caret - 1) + 1;
        List<String> above = text.substring(0, lineStart).lines().toList();
        Matcher key = KEY_START.matcher(text.substring(lineStart, caret));
        if (key.matches()) {
            return TaskKeys.under(parent(above, key.group(1).length())).stream()
                    .filter(known -> known.name().startsWith(key.group(2)))
                    .map(known -> new Completion(
                            known.name(),
                            known.name() + (known.children().isEmpty() ? ": " : ":"),
                            key.group(2).length(),
                            known.help()))
                    .toList();
        }
        Matcher value = VALUE_START.matcher(text.substring(lineStart, caret));
        if (!value.matches()) {
            return List.of();
        }
        return TaskKeys.find(parent(above, value.group(1).length()).key(value.group(2))).stream()
                .flatMap(known -> values(known, urls).stream()
                        .filter(word -> word.startsWith(value.group(3)))
                        .map(word -> new Completion(word, word, value.group(3).length(), known.help())))
                .toList();
    }

    private static List<String> values(Key key, List<String> urls) {
        if (key.kind() == Key.Text.URL) {
            return urls;
        }
        return key.kind() == Key.Text.PASSWORD ? List.of("${env:NAME}", "${file:PATH}") : key.allowed();
    }

    private static KeyPath parent(List<String> above, int indent) {
        for (int index = above.size() - 1; index >= 0 && indent > 0; index--) {
            Matcher line = KEY_LINE.matcher(above.get(index));
            if (line.matches() && line.group(1).length() < indent) {
                return parent(above.subList(0, index), line.group(1).length()).key(line.group(2));
            }
        }
        return KeyPath.ROOT;
    }
}
