package org.crossdock.servers;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A standalone Redis, which keeps nothing on disk unless its settings say so. */
public final class RedisServer extends LocalServer {
    private static final String CONFIGURATION = "redis.conf";

    private final List<String> settings;

    private RedisServer(Path program, List<String> settings) throws IOException {
        super(
                new Launch(
                        (folder, port) -> List.of(
                                program.toString(),
                                folder.resolve(CONFIGURATION).toString()),
                        "TERM",
                        "KILL"),
                newPassword());
        this.settings = settings;
    }

    /**
     * Installs the server if need be, starts a new one and waits until it takes logins.
     *
     * @param version one on conda-forge, such as 7.4 or 8, unless CROSSDOCK_TEST_REDIS names another
     * @param settings lines of its configuration that override ours
     */
    public static RedisServer start(String version, String... settings) {
        String chosen = System.getenv().getOrDefault("CROSSDOCK_TEST_REDIS", version);
        Path program = Cache.conda("redis-" + chosen, "redis-server=" + chosen).resolve("bin/redis-server");
        return create("Redis", () -> new RedisServer(program, List.of(settings)));
    }

    @Override
    protected void initialise() throws IOException {
        List<String> lines = new ArrayList<>(List.of(
                "port " + port(),
                "bind " + ThrowawayServer.HOST,
                "requirepass " + password(),
                "save \"\"",
                "enable-debug-command yes",
                "repl-diskless-sync-delay 0",
                "repl-backlog-size 64mb"));
        lines.addAll(settings);
        Files.write(folder().resolve(CONFIGURATION), lines);
    }

    @Override
    protected boolean takesLogins() {
        try {
            return "PONG".equals(run(0, "PING"));
        } catch (UncheckedIOException | IllegalStateException notYet) {
            return false;
        }
    }

    public String url() {
        return "redis://" + ThrowawayServer.HOST + ":" + port();
    }

    public RedisClient connect(int database) {
        RedisClient client = new RedisClient(port());
        client.call("AUTH", password());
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
}
