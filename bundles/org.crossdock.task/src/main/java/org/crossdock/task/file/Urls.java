package org.crossdock.task.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.crossdock.spi.Address;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.jspecify.annotations.Nullable;

/** Reads servers' URLs. No message repeats any part of one, since it might hold a password. */
public final class Urls {
    private static final String FORM = "Write it as mysql://USER@HOST:PORT or postgresql://USER@HOST:PORT/DATABASE.";
    private static final String MEMBERS_FORM =
            "Write it as mongodb://USER@HOST:PORT, or with all members as mongodb://USER@HOST:PORT,HOST:PORT.";
    private static final Pattern SCHEME = Pattern.compile("(?i)(?:jdbc:)?([a-z][a-z0-9+.-]*)://(.*)", Pattern.DOTALL);
    private static final Pattern HOST = Pattern.compile("[\\w.-]+|\\[[\\p{XDigit}:.]+]");
    private static final Pattern SERVER = Pattern.compile("(" + HOST + ")(?::(.*))?");
    private static final Pattern LOCATION = Pattern.compile("([^/]*)(?:/([^/\\p{Cntrl}]*)/?)?");
    private static final String OPTION = "(?:replicaSet|authSource)=[^&#;@\\p{Cntrl}]+";
    private static final Pattern OPTIONS = Pattern.compile("(?i)([^?]*)\\?(" + OPTION + "(?:&" + OPTION + ")?)");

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
        String scheme = parts.group(1).toLowerCase(Locale.ROOT);
        Matcher options = OPTIONS.matcher(rest);
        Map<String, String> given = new HashMap<>();
        if (takesMembers(scheme) && options.matches()) {
            rest = options.group(1);
            for (String pair : options.group(2).split("&", -1)) {
                given.put(pair.split("=", 2)[0].toLowerCase(Locale.ROOT), unescape(pair.split("=", 2)[1]));
            }
        }
        if (rest.matches("(?s).*[?#;].*")) {
            throw refusal(
                    "The URL has parameters, which Crossdock does not take.",
                    (takesMembers(scheme) ? "Remove all but replicaSet and authSource." : "Remove them.")
                            + " Encryption is set by tls and tls-ca.");
        }
        Matcher location = LOCATION.matcher(rest.substring(rest.lastIndexOf('@') + 1));
        List<Matcher> servers = !location.matches()
                ? List.of()
                : Stream.of(location.group(1).split(",", -1))
                        .map(SERVER::matcher)
                        .toList();
        if (servers.isEmpty()
                || !servers.stream().allMatch(Matcher::matches)
                || servers.size() > 1 && !takesMembers(scheme)
                || user.contains("/")) {
            throw refusal(
                    "The URL does not name one host and at most one database.",
                    takesMembers(scheme) ? MEMBERS_FORM : FORM);
        }
        servers.forEach(server -> port(server.group(2)));
        Address address = new Address(
                scheme,
                unescape(user),
                servers.get(0).group(1),
                port(servers.get(0).group(2)),
                given.getOrDefault("authsource", unescape(Objects.requireNonNullElse(location.group(2), ""))),
                new Address.Members(
                        servers.stream().skip(1).map(Matcher::group).toList(), given.getOrDefault("replicaset", "")));
        if (address.listsMembersInDns() && (servers.size() > 1 || address.port().isPresent())) {
            throw refusal(
                    "A URL with +srv has one host and no port, since DNS lists the servers.",
                    "Write it as mongodb+srv://USER@NAME, or leave +srv out.");
        }
        return address;
    }

    /** Whether such a URL may name several servers, or their replica set. */
    public static boolean takesMembers(String scheme) {
        return scheme.matches("mongodb(\\+srv)?");
    }

    /** The namespace that a URL names, on a server where a login reaches all of them whichever it names. */
    public static Optional<String> namespace(Address address) {
        return Optional.of(address.database())
                .filter(name -> !name.isEmpty() && address.scheme().matches("mysql|mariadb"));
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
