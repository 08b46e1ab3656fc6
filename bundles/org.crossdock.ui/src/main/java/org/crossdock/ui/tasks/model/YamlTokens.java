package org.crossdock.ui.tasks.model;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds what to colour in one line of a task file. */
public final class YamlTokens {
    private static final Pattern TOKEN = Pattern.compile(
            "(?<COMMENT>(?<!\\S)#.*)|(?<REFERENCE>\\$\\{[^}]*+})|(?<STRING>(?<![^\\s\\[{,])(?:\"(?:[^\"\\\\]++|\\\\.)*+\"|'[^']*+'))"
                    + "|(?<KEY>(?<![^\\s{,])[\\w-]++(?=:(?:\\s|$)))|(?<LITERAL>(?<!\\S)(?:\\d++|true|false)(?=\\s*+(?:$|[#,}\\]])))");

    public enum Kind {
        COMMENT,
        REFERENCE,
        STRING,
        KEY,
        LITERAL
    }

    public record Token(Kind kind, int start, int length) {}

    private YamlTokens() {}

    public static List<Token> of(String line) {
        List<Token> tokens = new ArrayList<>();
        for (Matcher found = TOKEN.matcher(line); found.find(); ) {
            for (Kind kind : Kind.values()) {
                if (found.start(kind.name()) >= 0) {
                    tokens.add(new Token(kind, found.start(), found.end() - found.start()));
                }
            }
        }
        return tokens;
    }
}
