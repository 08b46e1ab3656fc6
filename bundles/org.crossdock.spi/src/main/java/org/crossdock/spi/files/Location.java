package org.crossdock.spi.files;

import static java.util.stream.Collectors.joining;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.crossdock.spi.Problem;

/**
 * A file or a folder. As in a catalog, its path is plain text in which a percent sign is itself.
 *
 * @param scheme empty where the text names no file system
 * @param path absolute, and with no slash at its end: the root's is empty
 */
public record Location(String scheme, String authority, String path) {
    private static final Pattern FORM = Pattern.compile("(?s)(?:([A-Za-z][A-Za-z0-9+.-]*):(?://([^/]*))?)?(/.*)?");

    /** Fails with {@code BAD_TASK}. */
    public static Location parse(String text) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches() || parts.group(2) == null && parts.group(3) == null) {
            throw new Problem(
                            Problem.Code.BAD_TASK,
                            text,
                            "The location is not absolute.",
                            "Write it as hdfs://HOST:PORT/PATH, file:/PATH or /PATH.")
                    .exception();
        }
        String scheme = Objects.requireNonNullElse(parts.group(1), "").toLowerCase(Locale.ROOT);
        String authority = Objects.requireNonNullElse(parts.group(2), "");
        if (authority.matches(".*:.*@.*")) {
            throw new Problem(Problem.Code.BAD_TASK, "A location", "It holds a password.", "Take it out.").exception();
        }
        Deque<String> steps = new ArrayDeque<>();
        for (String step : Objects.requireNonNullElse(parts.group(3), "").split("/", -1)) {
            if (step.equals("..")) {
                steps.pollLast();
            } else if (!step.isEmpty() && !step.equals(".")) {
                steps.add(step);
            }
        }
        return new Location(scheme, authority, steps.stream().map("/"::concat).collect(joining()));
    }

    public boolean isLocal() {
        return scheme.equals("file");
    }

    /** @param relative one or more steps down, or none */
    public Location child(String relative) {
        return relative.isEmpty() ? this : new Location(scheme, authority, path + "/" + relative);
    }

    /** The root is its own. */
    public Location parent() {
        return new Location(scheme, authority, path.substring(0, Math.max(0, path.lastIndexOf('/'))));
    }

    /** This one and each folder above it, upwards. */
    public Stream<Location> lineage() {
        return path.isEmpty() ? Stream.of(this) : Stream.concat(Stream.of(this), parent().lineage());
    }

    public String name() {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    /** Whether the other is this one, or lies in it. */
    public boolean contains(Location other) {
        return scheme.equals(other.scheme)
                && authority.equalsIgnoreCase(other.authority)
                && (other.path + "/").startsWith(path + "/");
    }

    /** The steps down from a folder that contains it. */
    public String below(Location folder) {
        return path.substring(Math.min(path.length(), folder.path.length() + 1));
    }

    @Override
    public String toString() {
        return (scheme.isEmpty() ? "" : scheme + ":")
                + (authority.isEmpty() ? "" : "//" + authority)
                + (path.isEmpty() ? "/" : path);
    }
}
