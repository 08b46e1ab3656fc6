package org.crossdock.servers;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.crossdock.servers.ThrowawayServer.USER;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.bson.Document;
import org.jspecify.annotations.Nullable;

/** A MongoDB deployment on free loopback ports. Like any {@link LocalServer}, it goes when it is closed or the JVM ends. */
public final class ThrowawayMongo implements AutoCloseable {
    private final String password = LocalServer.newPassword();
    private final List<MongoProcess> processes = new ArrayList<>();
    /** Those that the URL names. */
    private List<MongoProcess> named = List.of();

    private @Nullable MongoClient client;

    private ThrowawayMongo() {}

    /** A replica set of one. The settings are mongod's, such as {@code oplogSize=1}. */
    public static ThrowawayMongo replicaSet(String... settings) {
        return replicaSet(1, settings);
    }

    /** Its URL names all members. They hold an election after two seconds without a primary. */
    public static ThrowawayMongo replicaSet(int members, String... settings) {
        return start(mongo -> mongo.open(mongo.initiate("set", members, List.of(settings))));
    }

    public static ThrowawayMongo standalone(String... settings) {
        return start(mongo -> mongo.open(List.of(mongo.launch("mongod", List.of(settings)))));
    }

    /**
     * Two shards behind a mongos. The one named config also holds the cluster's catalog, and the other is named other.
     *
     * @param settings those of the shards
     */
    public static ThrowawayMongo cluster(String... settings) {
        return start(mongo -> {
            // A change stream moves on only as fast as its quietest shard.
            List<String> shards = with(List.of(settings), "setParameter=periodicNoopIntervalSecs=1");
            MongoProcess config =
                    mongo.initiate("config", 1, with(shards, "configsvr")).get(0);
            MongoProcess other =
                    mongo.initiate("other", 1, with(shards, "shardsvr")).get(0);
            mongo.open(List.of(mongo.launch("mongos", List.of("configdb=config/" + config.address()))));
            mongo.admin("{transitionFromDedicatedConfigServer: 1}");
            mongo.admin("{addShard: 'other/" + other.address() + "'}");
        });
    }

    private static List<String> with(List<String> settings, String more) {
        return Stream.concat(settings.stream(), Stream.of(more)).toList();
    }

    private static ThrowawayMongo start(Consumer<ThrowawayMongo> setup) {
        ThrowawayMongo mongo = new ThrowawayMongo();
        try {
            setup.accept(mongo);
            return mongo;
        } catch (RuntimeException failure) {
            mongo.close();
            throw failure;
        }
    }

    private MongoProcess launch(String program, List<String> settings) {
        MongoProcess process = MongoProcess.start(program, password, settings);
        processes.add(process);
        return process;
    }

    private List<MongoProcess> initiate(String set, int size, List<String> settings) {
        List<MongoProcess> members = Stream.generate(() -> launch("mongod", with(settings, "replSet=" + set)))
                .limit(size)
                .toList();
        members.get(0)
                .adminWithoutLogin(
                        "{replSetInitiate: {_id: '%s', members: %s, settings: {electionTimeoutMillis: 2000, heartbeatIntervalMillis: 200}}}"
                                .formatted(
                                        set,
                                        members.stream()
                                                .map(member -> "{_id: %s, host: '%s'}"
                                                        .formatted(members.indexOf(member), member.address()))
                                                .toList()));
        awaitPrimary(members);
        return members;
    }

    private void open(List<MongoProcess> entrances) {
        entrances.stream()
                .filter(MongoProcess::isPrimary)
                .forEach(primary -> primary.adminWithoutLogin(
                        "{createUser: '%s', pwd: '%s', roles: ['root']}".formatted(USER, password)));
        named = entrances;
        client = connect(USER);
    }

    /** A new client, for a user who has the same password. */
    public MongoClient connect(String user) {
        return MongoClients.create("mongodb://" + user + ":" + password + "@" + hosts());
    }

    /** Those that its URL names. */
    public List<MongoProcess> servers() {
        return named;
    }

    private String hosts() {
        return named.stream().map(MongoProcess::address).collect(joining(","));
    }

    /** Shared, and has every privilege. */
    public MongoClient client() {
        return requireNonNull(client);
    }

    public Document admin(String command) {
        return client().getDatabase("admin").runCommand(Document.parse(command));
    }

    public String url() {
        return "mongodb://" + USER + "@" + hosts();
    }

    public String password() {
        return password;
    }

    /** Files put there are removed with it. */
    public Path folder() {
        return named.get(0).folder();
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

    /** Ends the first server that the URL names at once, and starts it again. */
    public void crashAndRecover() {
        named.get(0).crash();
        named.get(0).start();
        awaitPrimary(named);
    }

    private static void awaitPrimary(List<MongoProcess> members) {
        LocalServer.await("a primary", () -> members.stream().anyMatch(MongoProcess::isPrimary));
    }

    @Override
    public void close() {
        if (client != null) {
            client.close();
        }
        processes.forEach(MongoProcess::close);
    }
}
