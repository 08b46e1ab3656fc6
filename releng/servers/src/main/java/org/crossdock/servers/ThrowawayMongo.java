package org.crossdock.servers;

import static java.util.Objects.requireNonNull;
import static org.crossdock.servers.ThrowawayServer.HOST;
import static org.crossdock.servers.ThrowawayServer.USER;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.bson.Document;
import org.jspecify.annotations.Nullable;

/** A MongoDB 8 deployment on free loopback ports. Like a {@link ThrowawayServer}, it goes when it is closed or the JVM ends. */
public final class ThrowawayMongo implements AutoCloseable {
    private final String password = UUID.randomUUID().toString().replace("-", "");
    private final Deque<Keeper> keepers = new ArrayDeque<>();
    private final int port = ThrowawayServer.freePort();
    private @Nullable MongoClient client;
    private @Nullable Path home;

    private ThrowawayMongo() {}

    /** A replica set of one. The settings are mongod's, such as {@code oplogSize=1}. */
    public static ThrowawayMongo replicaSet(String... settings) {
        return start(mongo -> mongo.member(mongo.port, "set", List.of(settings)));
    }

    public static ThrowawayMongo standalone(String... settings) {
        return start(mongo -> mongo.launch("mongod", mongo.port, List.of(settings)));
    }

    /** Two shards behind a mongos. The one named config also holds the cluster's catalog, and the other is named other. */
    public static ThrowawayMongo cluster() {
        return start(mongo -> {
            int[] ports = IntStream.generate(ThrowawayServer::freePort)
                    .filter(free -> free != mongo.port)
                    .distinct()
                    .limit(2)
                    .toArray();
            int config = ports[0];
            int other = ports[1];
            // A change stream moves on only as fast as its quietest shard.
            String noops = "setParameter=periodicNoopIntervalSecs=1";
            mongo.member(config, "config", List.of("configsvr", noops));
            mongo.member(other, "other", List.of("shardsvr", noops));
            mongo.launch("mongos", mongo.port, List.of("configdb=config/" + HOST + ":" + config));
            mongo.addUser();
            mongo.admin("{transitionFromDedicatedConfigServer: 1}");
            mongo.admin("{addShard: 'other/" + HOST + ":" + other + "'}");
        });
    }

    private static ThrowawayMongo start(Consumer<ThrowawayMongo> setup) {
        ThrowawayMongo mongo = new ThrowawayMongo();
        try {
            setup.accept(mongo);
            if (mongo.client == null) {
                mongo.addUser();
            }
            return mongo;
        } catch (RuntimeException failure) {
            mongo.close();
            throw failure;
        }
    }

    private void member(int at, String set, List<String> settings) {
        launch(
                "mongod",
                at,
                Stream.concat(Stream.of("replSet=" + set), settings.stream()).toList());
        try (MongoClient local = connect(at, "")) {
            local.getDatabase("admin")
                    .runCommand(Document.parse("{replSetInitiate: {_id: '%s', members: [{_id: 0, host: '%s:%d'}]}}"
                            .formatted(set, HOST, at)));
            awaitPrimary(local);
        }
    }

    private void launch(String program, int at, List<String> settings) {
        try {
            Path folder = Files.createTempDirectory("crossdock-");
            home = folder;
            Path key = Files.setPosixFilePermissions(
                    Files.writeString(folder.resolve("key"), password), PosixFilePermissions.fromString("rw-------"));
            List<String> command = new ArrayList<>(List.of(
                    Cache.conda("mongodb-8.0", "mongodb=8.0")
                            .resolve("bin")
                            .resolve(program)
                            .toString(),
                    "--port=" + at,
                    "--bind_ip=" + HOST,
                    "--nounixsocket",
                    "--keyFile=" + key,
                    "--setParameter=diagnosticDataCollectionEnabled=false"));
            if (program.equals("mongod")) {
                command.addAll(List.of(
                        "--dbpath=" + Files.createDirectory(folder.resolve("data")), "--wiredTigerCacheSizeGB=1"));
            }
            settings.forEach(setting -> command.add("--" + setting));
            keepers.push(new Keeper(folder, "KILL", command));
            long process = keepers.element().start();
            Path log = folder.resolve("server.log");
            await(() -> {
                if (ProcessHandle.of(process).isEmpty()) {
                    throw new SetupException(program + " ended while starting:\n" + Files.readString(log));
                }
                // By its own word, since another process may have taken the port.
                return Files.exists(log) && Files.readString(log).contains("Waiting for connections");
            });
        } catch (IOException e) {
            throw new SetupException("MongoDB could not be started: " + e.getMessage(), e);
        }
    }

    /** A server with no user lets a client on its own machine make the first. */
    private void addUser() {
        try (MongoClient local = connect(port, "")) {
            local.getDatabase("admin")
                    .runCommand(
                            Document.parse("{createUser: '%s', pwd: '%s', roles: ['root']}".formatted(USER, password)));
        }
        client = connect(USER);
    }

    private static void awaitPrimary(MongoClient local) {
        await(() ->
                local.getDatabase("admin").runCommand(new Document("hello", 1)).getBoolean("isWritablePrimary"));
    }

    private static void await(Callable<Boolean> condition) {
        Awaitility.await("MongoDB to start")
                .dontCatchUncaughtExceptions()
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(40))
                .atMost(Duration.ofMinutes(3))
                .until(condition);
    }

    private static MongoClient connect(int at, String login) {
        return MongoClients.create("mongodb://" + login + HOST + ":" + at + "/?directConnection=true");
    }

    /** A new client, for a user who has the same password. */
    public MongoClient connect(String user) {
        return connect(port, user + ":" + password + "@");
    }

    /** Shared, and has every privilege. */
    public MongoClient client() {
        return requireNonNull(client);
    }

    public Document admin(String command) {
        return client().getDatabase("admin").runCommand(Document.parse(command));
    }

    public String url() {
        return "mongodb://" + USER + "@" + HOST + ":" + port;
    }

    public String password() {
        return password;
    }

    /** Files put there are removed with it. */
    public Path folder() {
        return requireNonNull(home);
    }

    /** A task that takes one of its databases to a target. */
    public String task(String database, String targetUrl, String targetPassword) {
        return """
                version: 1
                name: From %1$s
                sources:
                  - id: main
                    url: %2$s
                    password: "%3$s"
                target:
                  url: %4$s
                  password: "%5$s"
                tables:
                  include: ["%1$s.*"]
                """.formatted(database, url(), password, targetUrl, targetPassword);
    }

    /** Ends the server that the URL names at once, and starts it again. */
    public void crashAndRecover() {
        keepers.element().end("KILL");
        keepers.element().start();

        try (MongoClient local = connect(port, "")) {
            awaitPrimary(local);
        }
    }

    @Override
    public void close() {
        if (client != null) {
            client.close();
        }
        keepers.forEach(Keeper::close);
    }
}
