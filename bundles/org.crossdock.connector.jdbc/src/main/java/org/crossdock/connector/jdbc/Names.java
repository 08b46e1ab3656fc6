package org.crossdock.connector.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashSet;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Set;

/** Gives out names that fit a server's limit and are unique within a scope. */
public final class Names {
    private final int mostBytes;
    private final Set<String> taken = new HashSet<>();

    public Names(int mostBytes) {
        this.mostBytes = mostBytes;
    }

    /** The wanted name if it is free and fits; else one made from it and its owner's, the same on every run. */
    public String claim(String scope, String owner, String wanted) {
        String name = wanted;
        for (int attempt = 0;
                name.getBytes(UTF_8).length > mostBytes || !taken.add(scope + "\0" + name.toLowerCase(Locale.ROOT));
                attempt++) {
            name = fit(owner + "_" + wanted + (attempt == 0 ? "" : "_" + attempt), mostBytes);
        }
        return name;
    }

    /** The name, or if it is too long, its start and a hash of the whole. */
    public static String fit(String name, int mostBytes) {
        if (name.getBytes(UTF_8).length <= mostBytes) {
            return name;
        }
        String suffix = "_" + HexFormat.of().toHexDigits(name.hashCode());
        String start = name;
        while (start.getBytes(UTF_8).length + suffix.length() > mostBytes) {
            start = start.substring(0, start.offsetByCodePoints(start.length(), -1));
        }
        return start + suffix;
    }
}
