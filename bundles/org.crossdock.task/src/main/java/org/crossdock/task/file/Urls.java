package org.crossdock.task.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.Locale;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.crossdock.spi.Address;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.jspecify.annotations.Nullable;

/** Reads servers' URLs. No message repeats any part of one, since it might hold a password. */
public final class Urls {
    private static final String FORM = "Write it as mysql://USER@HOST:PORT or postgresql://USER@HOST:PORT/DATABASE.";
    private static final Pattern SCHEME = Pattern.compile("(?i)(?:jdbc:)?([a-z][a-z0-9+.-]*)://(.*)", Pattern.DOTALL);
    private static final Pattern HOST = Pattern.compile("[\\w.-]+|\\[[\\p{XDigit}:.]+]");
    private static final Pattern LOCATION = Pattern.compile("(" + HOST + ")(?::([^/]*))?(?:/([^/\\p{Cntrl}]*)/?)?");

    private Urls() {}

    /** Fails with {@code BAD_TASK}. */
    public static Address parse(String url) {
        Matcher parts = SCHEME.matcher(url.strip());
        if (!parts.matches()) {
            throw refusal("The URL does not start with a scheme, such as mysql://.", FORM);
        }
        String rest = parts.group(2);
        int at = rest.lastIndexOf('@');
        String user = rest.substring(0, Math.max(at, 0));
        if (user.contains(":") || rest.matches("(?is).*[?&;](password|pwd)=.*")) {
            throw refusal(
                    "The URL holds a password.",
                    "Take it out and give it apart; in a task file, as password: ${env:NAME} or ${file:PATH}.");
        }
        if (rest.matches("(?s).*[?#;].*")) {
            throw refusal(
                    "The URL has parameters, which Crossdock does not take.",
                    "Remove them. Encryption is set by tls and tls-ca.");
        }
        Matcher location = LOCATION.matcher(rest.substring(at + 1));
        if (!location.matches() || user.contains("/")) {
            throw refusal("The URL does not name one host and at most one database.", FORM);
        }
        return new Address(
                parts.group(1).toLowerCase(Locale.ROOT),
                unescape(user),
                location.group(1),
                port(location.group(2)),
                unescape(Objects.requireNonNullElse(location.group(3), "")));
    }

    static boolean isHost(String text) {
        return HOST.matcher(text).matches();
    }

    private static OptionalInt port(@Nullable String text) {
        if (text == null) {
            return OptionalInt.empty();
        }
        int port = text.matches("\\d{1,5}") ? Integer.parseInt(text) : 0;
        if (port < 1 || port > 65535) {
            throw refusal("The URL's port is not a number from 1 to 65535.", FORM);
        }
        return OptionalInt.of(port);
    }

    private static String unescape(String part) {
        try {
            return URLDecoder.decode(part.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException e) {
            throw refusal(
                    "The URL has a % that two hexadecimal digits do not follow.", "Write %25 for a percent sign.");
        }
    }

    private static CrossdockException refusal(String cause, String remedy) {
        return new Problem(Problem.Code.BAD_TASK, "URL", cause, remedy).exception();
    }
}
