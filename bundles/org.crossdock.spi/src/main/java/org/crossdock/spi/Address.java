package org.crossdock.spi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.net.URLEncoder;
import java.util.List;
import java.util.OptionalInt;

/**
 * A server's URL, which never holds a password. The user and the database are empty where the URL has none.
 *
 * @param host a name or an address, an IPv6 one in brackets
 */
public record Address(String scheme, String user, String host, OptionalInt port, String database, Members members) {
    /**
     * What a URL says of a group of servers, whose primary is meant.
     *
     * @param others those after the first, each as HOST or HOST:PORT
     * @param setName empty if the URL gives none
     */
    public record Members(List<String> others, String setName) {
        public static final Members NONE = new Members(List.of(), "");
    }

    public Address(String scheme, String user, String host, OptionalInt port, String database) {
        this(scheme, user, host, port, database, Members.NONE);
    }

    public Address with(Members given) {
        return new Address(scheme, user, host, port, database, given);
    }

    /** Whether its host is a name whose SRV records in DNS list the servers. */
    public boolean listsMembersInDns() {
        return scheme.endsWith("+srv");
    }

    public boolean namesOneServer() {
        return members.equals(Members.NONE) && !listsMembersInDns();
    }

    /** The user to log in as: like the databases' own clients, the system's if the URL names none. */
    public String login() {
        return user.isEmpty() ? System.getProperty("user.name") : user;
    }

    @Override
    public String toString() {
        return scheme + "://" + (user.isEmpty() ? "" : escape(user) + "@") + host
                + (port.isPresent() ? ":" + port.getAsInt() : "")
                + members.others().stream().map(other -> "," + other).collect(joining())
                + (database.isEmpty() && members.setName().isEmpty() ? "" : "/" + escape(database))
                + (members.setName().isEmpty() ? "" : "?replicaSet=" + escape(members.setName()));
    }

    private static String escape(String part) {
        return URLEncoder.encode(part, UTF_8).replace("+", "%20");
    }
}
