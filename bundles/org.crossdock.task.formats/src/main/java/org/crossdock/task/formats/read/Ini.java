package org.crossdock.task.formats.read;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.crossdock.spi.Problem;
import org.crossdock.task.file.Fragment;

/**
 * INI as ape-dts reads it: a value is the rest of its line. General readers of INI take quotes, backslashes and semicolons
 * for syntax, and would cut {@code do_tbs="a"."b"} short without a sign.
 */
record Ini(Path file) {
    private static final Pattern HEADING = Pattern.compile("\\[([^\\]]*+)]\\s*+(?:[;#].*)?");

    Fragment parse(String text, int mostValues) {
        Map<String, List<Map.Entry<String, Fragment>>> sections = new LinkedHashMap<>();
        String section = "default";
        int values = 0;
        Iterator<String> lines = text.lines().map(String::strip).iterator();
        for (int number = 1; lines.hasNext(); number++) {
            String line = lines.next();
            if (line.isEmpty() || line.startsWith("#") || line.startsWith(";")) {
                continue;
            }
            if (++values > mostValues) {
                throw Documents.tooLarge(file);
            }
            Matcher heading = HEADING.matcher(line);
            String[] parts = line.split("=", 2);
            if (heading.matches()) {
                section = heading.group(1).strip().toLowerCase(Locale.ROOT);
                sections.putIfAbsent(section, new ArrayList<>());
            } else if (parts.length == 2 && parts[0].strip().matches("[\\w.-]+")) {
                sections.computeIfAbsent(section, any -> new ArrayList<>())
                        .add(Map.entry(parts[0].strip(), new Fragment.Value(parts[1].strip())));
            } else {
                throw new Problem(
                                Problem.Code.BAD_TASK,
                                file + ":" + number,
                                "The line is neither a [section], nor key=value, nor a comment.",
                                "Keep each value on one line, use plain spaces, and start a comment with # or ;.")
                        .exception();
            }
        }
        return new Fragment.Keys(sections.entrySet().stream()
                .map(entry -> Map.<String, Fragment>entry(entry.getKey(), new Fragment.Keys(entry.getValue())))
                .toList());
    }
}
