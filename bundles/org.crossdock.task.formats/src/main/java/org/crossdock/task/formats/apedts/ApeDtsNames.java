package org.crossdock.task.formats.apedts;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.crossdock.task.file.Fragment;
import org.crossdock.task.formats.read.Setting;
import org.crossdock.task.formats.write.Names;
import org.crossdock.task.formats.write.Tables;

/** ape-dts's lists of names: wildcards, r#REGEX#, or names in quotes, between commas, dots and colons. */
final class ApeDtsNames {
    private static final Pattern TOKEN = Pattern.compile(
            "\\G\\s*+(r#.*?#(?=\\s*+(?:[,.:]|$))|`(?:[^`]++|``){1,99}+`|\"(?:[^\"]++|\"\"){1,99}+\"|[^\\s,.:;#`\"']++)\\s*+([,.:]|$)");
    private static final Pattern OPTIONAL_CHARACTER = Pattern.compile("\\?");

    private ApeDtsNames() {}

    static List<String> words(Setting list) {
        return list.text().stream()
                .flatMap(text -> Stream.of(text.split(",")))
                .map(String::strip)
                .filter(word -> !word.isEmpty())
                .toList();
    }

    static List<Names> namespaces(Setting list) {
        return entries(list, "", "db", parts -> pattern(parts.get(0)));
    }

    static List<Tables> tables(Setting list) {
        return entries(list, ".", "db.tb", parts -> new Tables(pattern(parts.get(0)), pattern(parts.get(1))));
    }

    /** Maps take no wildcards. */
    static List<Fragment.Keys> namespaceRoutes(Setting map) {
        return entries(
                map,
                ":",
                "from:to",
                parts -> Tables.in(literal(parts.get(0))).routeTo(Tables.in(literal(parts.get(1)))));
    }

    static List<Fragment.Keys> tableRoutes(Setting map) {
        return entries(
                map,
                ".:.",
                "db.tb:db.tb",
                parts -> new Tables(literal(parts.get(0)), literal(parts.get(1)))
                        .routeTo(new Tables(literal(parts.get(2)), literal(parts.get(3)))));
    }

    /** @param separators those within one entry, in order */
    private static <T> List<T> entries(Setting list, String separators, String form, Function<List<String>, T> entry) {
        return list.as(text -> {
                    List<T> entries = new ArrayList<>();
                    List<String> parts = new ArrayList<>();
                    Matcher token = TOKEN.matcher(text);
                    for (int done = 0; done < text.length() || !parts.isEmpty(); done = token.end()) {
                        boolean last = parts.size() == separators.length();
                        if (!token.find()
                                || !(last
                                        ? token.group(2).matches(",?")
                                        : token.group(2)
                                                .equals(separators.substring(parts.size(), parts.size() + 1)))) {
                            throw Setting.objection(
                                    "Its entry " + (entries.size() + 1) + " is not of the form " + form + ".",
                                    "Put commas between the entries, quotes around a name with symbols or spaces, and comments on lines of their own.");
                        }
                        parts.add(token.group(1));
                        if (last) {
                            entries.add(entry.apply(parts));
                            parts.clear();
                        }
                    }
                    return entries;
                })
                .orElse(List.of());
    }

    private static Names pattern(String token) {
        if (token.startsWith("r#")) {
            return Names.matching(token.substring(2, token.length() - 1));
        }
        return isQuoted(token) ? literal(token) : Names.glob(token, OPTIONAL_CHARACTER, sign -> ".?");
    }

    private static Names literal(String token) {
        String quote = token.substring(0, 1);
        return Names.literal(
                isQuoted(token) ? token.substring(1, token.length() - 1).replace(quote + quote, quote) : token);
    }

    private static boolean isQuoted(String token) {
        return token.startsWith("`") || token.startsWith("\"");
    }
}
