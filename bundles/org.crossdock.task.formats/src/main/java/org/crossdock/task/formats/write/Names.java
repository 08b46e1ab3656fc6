package org.crossdock.task.formats.write;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.crossdock.task.Regex;
import org.crossdock.task.TablePattern;

/**
 * Some names of namespaces or of tables. Making one fails with {@code BAD_TASK} for a bad regular expression.
 *
 * @param half as one half of our pattern
 * @param regex matches them whole
 * @param start what all of them start with
 * @param exact whether that is the only name
 */
public record Names(String half, String regex, String start, boolean exact) {
    public static final Names ALL = glob("*");

    public static Names literal(String name) {
        return new Names(TablePattern.literal(name), Regex.quote(name), name, true);
    }

    /** A star stands for any run of characters, and all else is plain. */
    public static Names glob(String glob) {
        List<String> parts = List.of(glob.split("\\*", -1));
        return new Names(
                parts.stream().map(TablePattern::literal).collect(joining("*")),
                parts.stream().map(Regex::quote).collect(joining(".*")),
                parts.get(0),
                parts.size() == 1);
    }

    /**
     * A glob with further signs.
     *
     * @param signs finds them
     * @param meaning each as a regular expression
     */
    public static Names glob(String glob, Pattern signs, UnaryOperator<String> meaning) {
        StringBuilder regex = new StringBuilder();
        int done = 0;
        for (Matcher sign = signs.matcher(glob); sign.find(); done = sign.end()) {
            regex.append(glob(glob.substring(done, sign.start())).regex).append(meaning.apply(sign.group()));
        }
        return done == 0 ? glob(glob) : matching(regex + glob(glob.substring(done)).regex);
    }

    public static Names matching(String regex) {
        Regex.of(regex);
        return new Names(TablePattern.regex(regex), regex, "", false);
    }

    /** Those in which the regular expression occurs. */
    public static Names containing(String regex) {
        Regex.of(regex);
        return matching(".*(?:" + regex + ").*");
    }

    /** Those that are none of these. The result serves only in a pattern. */
    public static Names noneOf(List<Names> some) {
        return new Names(
                "!" + TablePattern.regex(some.stream().map(Names::regex).collect(joining("|"))), "", "", false);
    }

    /** False only if no name can be in both. */
    boolean mayOverlap(Names other) {
        return mayReach(other) || other.mayReach(this);
    }

    private boolean mayReach(Names longer) {
        return exact
                ? longer.exact && start.equalsIgnoreCase(longer.start)
                : longer.start.regionMatches(true, 0, start, 0, start.length());
    }
}
