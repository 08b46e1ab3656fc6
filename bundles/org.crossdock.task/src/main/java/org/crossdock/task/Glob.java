package org.crossdock.task;

/** One half of a table pattern: a star stands for any run of characters, and a backslash makes the next one plain. */
final class Glob {
    /** Quotes are special only in that they must be escaped, so that a name quoted as in SQL is refused, not missed. */
    static final String QUOTES = "\"`'“”‘’";

    private Glob() {}

    static String escape(String name) {
        StringBuilder glob = new StringBuilder();
        for (int i = 0; i < name.length(); i++) {
            char c = name.charAt(i);
            if (c == '\\'
                    || c == '*'
                    || c == '.'
                    || QUOTES.indexOf(c) >= 0
                    || isOuterSpace(name, i)
                    || i == 0 && opensRegex(name)) {
                glob.append('\\');
            }
            glob.append(c);
        }
        return glob.toString();
    }

    static boolean opensRegex(String text) {
        return text.startsWith("/") || text.startsWith("!/");
    }

    static boolean isOuterSpace(String text, int at) {
        char c = text.charAt(at);
        return (at == 0 || at == text.length() - 1) && (Character.isWhitespace(c) || Character.isSpaceChar(c));
    }

    /** The name that results when every star stands for the given text. */
    static String fill(String glob, String star) {
        StringBuilder name = new StringBuilder();
        for (int i = 0; i < glob.length(); i += width(glob, i)) {
            if (glob.charAt(i) == '*') {
                name.append(star);
            } else {
                name.append(plain(glob, i));
            }
        }
        return name.toString();
    }

    static boolean hasStar(String glob) {
        return indexOf(glob, '*') >= 0;
    }

    /** Where the character first stands without a backslash before it, or -1. */
    static int indexOf(String glob, char wanted) {
        for (int i = 0; i < glob.length(); i += width(glob, i)) {
            if (glob.charAt(i) == wanted) {
                return i;
            }
        }
        return -1;
    }

    /** Only the last star is ever retried, so no pattern takes more than length times length steps. */
    static boolean matches(String glob, String name) {
        int at = 0;
        int read = 0;
        int afterStar = -1;
        int starEnd = 0;
        while (read < name.length()) {
            if (at < glob.length() && glob.charAt(at) == '*') {
                afterStar = ++at;
                starEnd = read;
            } else if (at < glob.length() && plain(glob, at) == name.charAt(read)) {
                at += width(glob, at);
                read++;
            } else if (afterStar >= 0) {
                at = afterStar;
                read = ++starEnd;
            } else {
                return false;
            }
        }
        while (at < glob.length() && glob.charAt(at) == '*') {
            at++;
        }
        return at == glob.length();
    }

    static int width(String glob, int at) {
        return glob.charAt(at) == '\\' && at + 1 < glob.length() ? 2 : 1;
    }

    private static char plain(String glob, int at) {
        return glob.charAt(at + width(glob, at) - 1);
    }
}
