package org.crossdock.task;

import java.util.Optional;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.TableName;

/**
 * NAMESPACE.TABLE, where a star stands for any run of characters and a backslash makes the next character plain. Both
 * components are in that syntax: make a pattern from real names with {@link #of} or {@link #allOf}.
 */
public record TablePattern(String namespace, String name) {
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
        int dot = Glob.indexOf(text, '.');
        if (dot <= 0 || dot == text.length() - 1) {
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

    private static void check(String text, String glob) {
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
        return Glob.matches(name, table.name()) && matchesNamespace(table.namespace());
    }

    public boolean matchesNamespace(String candidate) {
        return Glob.matches(namespace, candidate);
    }

    /** The one table that a pattern without stars names. */
    public Optional<TableName> exactName() {
        return Glob.hasStar(namespace) || Glob.hasStar(name)
                ? Optional.empty()
                : Optional.of(new TableName(Glob.fill(namespace, ""), Glob.fill(name, "")));
    }

    @Override
    public String toString() {
        return namespace + "." + name;
    }
}
