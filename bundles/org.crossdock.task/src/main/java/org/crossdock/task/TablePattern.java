package org.crossdock.task;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.TableName;

/**
 * NAMESPACE.TABLE. Each half is /REGEX/, !/REGEX/ for the names that it does not match, or a name in which a star stands for
 * any run of characters and a backslash makes the next character plain. Both components are in that syntax: make a pattern
 * from real names with {@link #of} or {@link #allOf}.
 */
public record TablePattern(String namespace, String name, boolean ignoreCase) {
    public TablePattern(String namespace, String name) {
        this(namespace, name, false);
    }

    /** The half that matches this name alone. */
    public static String literal(String name) {
        return Glob.escape(name);
    }

    /** The half that matches the names that a regular expression matches whole. */
    public static String regex(String regex) {
        StringBuilder half = new StringBuilder("/");
        for (int i = 0; i < regex.length(); i += Glob.width(regex, i)) {
            half.append(regex.charAt(i) == '/' ? "\\" : "").append(regex, i, i + Glob.width(regex, i));
        }
        return half + "/";
    }

    /** Whether either half of a text that need not be valid starts as a regular expression. */
    public static boolean hasRegex(String text) {
        return Glob.opensRegex(text) || Glob.opensRegex(text.substring(Glob.indexOf(text, '.') + 1));
    }

    /** Matches this table alone. */
    public static TablePattern of(TableName table) {
        return new TablePattern(Glob.escape(table.namespace()), Glob.escape(table.name()));
    }

    /** Matches every table of the namespace. */
    public static TablePattern allOf(String namespace) {
        return new TablePattern(Glob.escape(namespace), "*");
    }

    /** The reverse of {@link #toString}. Fails with {@code BAD_TASK}. */
    public static TablePattern parse(String text) {
        int regexEnd = regexEnd(text);
        int dot = regexEnd + Glob.indexOf(text.substring(regexEnd), '.');
        if (dot < Math.max(1, regexEnd) || dot == text.length() - 1) {
            throw refusal(
                    text,
                    "is not of the form NAMESPACE.TABLE.",
                    "Name the database or schema too, as in shop.orders, or all its tables, as in shop.*.");
        }
        TablePattern pattern = new TablePattern(text.substring(0, dot), text.substring(dot + 1));
        check(text, pattern.namespace);
        check(text, pattern.name);
        return pattern;
    }

    /** Just past the regular expression with which the text starts; 0 if it has none. */
    private static int regexEnd(String text) {
        int start = text.indexOf('/') + 1;
        int length = Glob.opensRegex(text) ? Glob.indexOf(text.substring(start), '/') : -1;
        return length < 0 ? 0 : start + length + 1;
    }

    private static Regex regexOf(String half) {
        return Regex.of(half.substring(half.indexOf('/') + 1, half.length() - 1));
    }

    private static void check(String text, String half) {
        if (!Glob.opensRegex(half)) {
            checkGlob(text, half);
        } else if (regexEnd(half) == half.length()) {
            regexOf(half);
        } else {
            throw refusal(
                    text,
                    "has a half that starts as a /REGEX/ and does not end as one.",
                    "Write \\/ for a slash within a regular expression, or at the start of a name.");
        }
    }

    private static void checkGlob(String text, String glob) {
        for (int i = 0; i < glob.length(); i += Glob.width(glob, i)) {
            char c = glob.charAt(i);
            if (c == '.') {
                throw refusal(
                        text,
                        "has more than one dot.",
                        "Give one NAMESPACE.TABLE a pattern, and write \\. for a dot within a name.");
            }
            if (Glob.QUOTES.indexOf(c) >= 0) {
                throw refusal(
                        text,
                        "holds the quote " + c + ", but names are not quoted in a pattern.",
                        "Remove it, or write \\" + c + " if it is part of the name.");
            }
            if (Glob.isOuterSpace(glob, i)) {
                throw refusal(
                        text,
                        "has a space at the start or end of a name.",
                        "Remove it, or put a backslash before it if it is part of the name.");
            }
            if (c == '\\' && i == glob.length() - 1) {
                throw refusal(text, "ends in a backslash.", "Write \\\\ for a backslash within a name.");
            }
        }
    }

    private static CrossdockException refusal(String text, String cause, String remedy) {
        return new Problem(Problem.Code.BAD_TASK, "pattern", "The pattern " + text + " " + cause, remedy).exception();
    }

    public boolean matches(TableName table) {
        return matches(name, table.name()) && matchesNamespace(table.namespace());
    }

    public boolean matchesNamespace(String candidate) {
        return matches(namespace, candidate);
    }

    private boolean matches(String half, String candidate) {
        if (Glob.opensRegex(half)) {
            Regex regex = regexOf(half);
            return (ignoreCase ? regex.ignoringCase() : regex).matches(candidate) != half.startsWith("!");
        }
        return ignoreCase
                ? Glob.matches(half.toLowerCase(Locale.ROOT), candidate.toLowerCase(Locale.ROOT))
                : Glob.matches(half, candidate);
    }

    TablePattern ignoringCase() {
        return new TablePattern(namespace, name, true);
    }

    /** The one table that it names, if it can match no other. */
    public Optional<TableName> exactName() {
        return ignoreCase || Stream.of(namespace, name).anyMatch(half -> Glob.opensRegex(half) || Glob.hasStar(half))
                ? Optional.empty()
                : Optional.of(new TableName(Glob.fill(namespace, ""), Glob.fill(name, "")));
    }

    @Override
    public String toString() {
        return namespace + "." + name;
    }
}
