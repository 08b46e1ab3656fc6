package org.crossdock.servers;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.awaitility.Awaitility;
import org.jspecify.annotations.Nullable;

/** A real Redis on a free loopback port. It is stopped and removed when it is closed or the JVM ends, even by a kill. */
public final class RedisServer implements AutoCloseable {
    private final int port = ThrowawayServer.freePort();
    private final String password = UUID.randomUUID().toString();
    private final Path folder = Files.createTempDirectory("crossdock-");
    private final Keeper keeper;

    private RedisServer(String version, List<String> settings) throws IOException {
        Path program =
                Cache.conda("redis-" + version, "redis-server=" + version).resolve("bin/redis-server");
        List<String> lines = new ArrayList<>(List.of(
                "port " + port,
                "bind " + ThrowawayServer.HOST,
                "requirepass " + password,
                "save \"\"",
                "enable-debug-command yes",
                "repl-diskless-sync-delay 0",
                "repl-backlog-size 64mb"));
        lines.addAll(settings);
        Path file = Files.write(folder.resolve("redis.conf"), lines);
        keeper = new Keeper(folder, "KILL", List.of(program.toString(), file.toString()));
    }

    /**
     * Installs the server if need be, starts a new one and waits until it takes logins.
     *
     * @param version one on conda-forge, such as 7.4 or 8
     * @param settings lines of its configuration that override ours
     */
    public static RedisServer start(String version, String... settings) {
        try {
            RedisServer server = new RedisServer(version, List.of(settings));
            server.start();
            return server;
        } catch (IOException e) {
            throw new SetupException("Redis could not be started: " + e.getMessage(), e);
        }
    }

    private void start() {
        keeper.start();
        Awaitility.await("Redis to take logins")
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(10))
                .atMost(Duration.ofMinutes(1))
                .ignoreExceptions()
                .until(() -> "PONG".equals(run(0, "PING")));
    }

    public int port() {
        return port;
    }

    public String password() {
        return password;
    }

    /** The server's own folder; files put there are removed with it. */
    public Path folder() {
        return folder;
    }

    public String url() {
        return "redis://" + ThrowawayServer.HOST + ":" + port;
    }

    public RedisClient connect(int database) {
        RedisClient client = new RedisClient(port);
        client.call("AUTH", password);
        if (database != 0) {
            client.call("SELECT", database);
        }
        return client;
    }

    /** Runs commands whose words have no spaces, on one connection. Returns the last answer. */
    public @Nullable Object run(int database, String... commands) {
        try (RedisClient client = connect(database)) {
            Object last = null;
            for (String command : commands) {
                last = client.call((Object[]) command.split(" ", -1));
            }
            return last;
        }
    }

    /** A field of INFO. */
    public String info(String field) {
        Matcher line = Pattern.compile("(?m)^" + field + ":(.*)$").matcher(String.valueOf(run(0, "INFO everything")));
        return line.find() ? line.group(1) : "";
    }

    @Override
    public void close() {
        keeper.close();
    }
}
