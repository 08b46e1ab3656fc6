package org.crossdock.task;

import static java.util.stream.Collectors.joining;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.jspecify.annotations.Nullable;

/** A regular expression in RE2's syntax, which takes time in proportion to the text whatever it says. */
public final class Regex {
    private static final int LONGEST = 1000;
    private static final int MOST_STEPS = 20_000;
    private static final int MOST_KEPT = 4096;
    private static final Pattern PIECE = Pattern.compile(
            "(?s)\\\\Q.*?(?:\\\\E|$)|\\\\[pPx]\\{[^}]*}|\\\\.|\\[\\^?]?(?:\\[:\\^?\\w+:]|\\\\.|[^\\]])*]|\\{(?:\\d+,)?(\\d{1,9}),?}|.");

    /** Patterns are plain texts, and are matched against every table. */
    private static final Map<String, Regex> KEPT = new ConcurrentHashMap<>();

    private final String text;
    private final Pattern pattern;

    private Regex(String text, Pattern pattern) {
        this.text = text;
        this.pattern = pattern;
    }

    /** Fails with {@code BAD_TASK}. */
    public static Regex of(String text) {
        if (KEPT.size() > MOST_KEPT) {
            KEPT.clear();
        }
        return KEPT.computeIfAbsent(text, Regex::compile);
    }

    public static String quote(String name) {
        return Pattern.quote(name);
    }

    private static Regex compile(String text) {
        if (text.length() > LONGEST || steps(text) > MOST_STEPS) {
            throw refusal(
                    "A regular expression has more than " + LONGEST + " characters, or more than " + MOST_STEPS
                            + " with its repetitions written out.",
                    "Split it into several, or use * or + in place of a count.");
        }
        try {
            return new Regex(text, Pattern.compile(text));
        } catch (PatternSyntaxException e) {
            throw refusal(
                    "The regular expression " + text + " is not valid: " + e.getDescription() + ".",
                    "Write it in RE2's syntax, which has no look-around and no back-references.");
        }
    }

    /** The library writes counted repetitions out, with no limit on nested ones. */
    private static double steps(String text) {
        Deque<Double> outer = new ArrayDeque<>();
        double sum = 0;
        double last = 0;
        for (Matcher piece = PIECE.matcher(text); piece.find(); ) {
            if (piece.group(1) != null) {
                double more = last * Math.max(0, Integer.parseInt(piece.group(1)) - 1);
                sum += more;
                last += more;
            } else if (piece.group().equals("(")) {
                outer.push(sum);
                sum = 0;
            } else if (piece.group().equals(")") && !outer.isEmpty()) {
                last = sum;
                sum += outer.pop();
            } else {
                last = "*+?".contains(piece.group()) ? last : 1;
                sum++;
            }
        }
        return sum;
    }

    private static CrossdockException refusal(String cause, String remedy) {
        return new Problem(Problem.Code.BAD_TASK, "pattern", cause, remedy).exception();
    }

    public Regex ignoringCase() {
        return KEPT.computeIfAbsent("(?i)" + text, folded -> new Regex(folded, Pattern.compile(folded)));
    }

    public boolean matches(String whole) {
        return pattern.matches(whole);
    }

    public boolean occursIn(String subject) {
        return pattern.matcher(subject).find();
    }

    /** The groups of the first match, joined. */
    public Optional<String> groups(String subject) {
        Matcher match = pattern.matcher(subject);
        return match.find()
                ? Optional.of(IntStream.rangeClosed(1, match.groupCount())
                        .mapToObj(match::group)
                        .filter(Objects::nonNull)
                        .collect(joining()))
                : Optional.empty();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Regex regex && text.equals(regex.text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }

    @Override
    public String toString() {
        return text;
    }
}
