package org.crossdock.connector.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Gives out names that fit a server's limit and are unique within a scope. */
public final class Names {
    private final int mostBytes;
    private final Set<String> taken = new HashSet<>();
    private final Map<String, Set<String>> holders = new HashMap<>();

    private final Promises promises;
    private final Object source;

    /** The names that designs for one target have given out. Any thread may use it. */
    public static final class Promises {
        private final Map<String, Promise> given = new ConcurrentHashMap<>();
    }

    private record Promise(Object source, String owner) {}

    public Names(int mostBytes) {
        this(mostBytes, new Promises(), "");
    }

    /** Leaves alone the names that were promised for another source, unless they are reserved. */
    public Names(int mostBytes, Promises promises, Object source) {
        this.promises = promises;
        this.source = source;
        this.mostBytes = mostBytes;
    }

    /** Keeps a name for the one that has it already. */
    public void reserve(String scope, String holder, String name) {
        holders.computeIfAbsent(key(scope, name), unknown -> new HashSet<>()).add(holder);
    }

    /** The wanted name if it is free and fits; else one made from it and its owner's, the same on every run. */
    public String claim(String scope, String owner, String wanted) {
        String name = wanted;
        for (int attempt = 0;
                name.getBytes(UTF_8).length > mostBytes
                        || !isOpenTo(owner, key(scope, name))
                        || !taken.add(key(scope, name));
                attempt++) {
            name = fit(owner + "_" + wanted + (attempt == 0 ? "" : "_" + attempt), mostBytes);
        }
        promises.given.put(key(scope, name), new Promise(source, owner));
        return name;
    }

    private boolean isOpenTo(String owner, String key) {
        Set<String> reserved = holders.get(key);
        Promise promise = promises.given.get(key);
        return reserved != null
                ? reserved.contains(owner)
                : promise == null
                        || promise.source() == source
                        || promise.owner().equals(owner);
    }

    private static String key(String scope, String name) {
        return scope + "\0" + name.toLowerCase(Locale.ROOT);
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
