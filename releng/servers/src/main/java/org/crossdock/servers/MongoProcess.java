package org.crossdock.servers;

import static org.crossdock.servers.ThrowawayServer.HOST;
import static org.crossdock.servers.ThrowawayServer.USER;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.bson.Document;

/** One mongod or mongos of a {@link ThrowawayMongo}. */
public final class MongoProcess extends LocalServer {
    private static final String KEY = "key";

    /** Where its log last said that it listens. */
    private int listening = -1;

    private MongoProcess(Path program, String password, List<String> settings) throws IOException {
        super(new Launch((folder, port) -> command(program, folder, port, settings), "TERM", "KILL"), password);
    }

    static MongoProcess start(String program, String password, List<String> settings) {
        String version = System.getenv().getOrDefault("CROSSDOCK_TEST_MONGODB", "8.0");
        Path path = Cache.conda("mongodb-" + version, "mongodb=" + version)
                .resolve("bin")
                .resolve(program);
        return create("MongoDB", () -> new MongoProcess(path, password, settings));
    }

    private static List<String> command(Path program, Path folder, int port, List<String> settings) {
        List<String> command = new ArrayList<>(List.of(
                program.toString(),
                "--port=" + port,
                "--bind_ip=" + HOST,
                "--nounixsocket",
                "--keyFile=" + folder.resolve(KEY),
                "--setParameter=diagnosticDataCollectionEnabled=false"));
        if (program.endsWith("mongod")) {
            command.addAll(List.of("--dbpath=" + folder.resolve("data"), "--wiredTigerCacheSizeGB=1"));
        }
        settings.forEach(setting -> command.add("--" + setting));
        return command;
    }

    @Override
    protected void initialise() throws IOException {
        Files.createDirectory(folder().resolve("data"));
        Files.setPosixFilePermissions(
                Files.writeString(folder().resolve(KEY), password()), PosixFilePermissions.fromString("rw-------"));
    }

    /** By its own word, since another process may have taken the port. */
    @Override
    protected boolean takesLogins() throws IOException {
        int before = listening;
        listening = log().lastIndexOf("Waiting for connections");
        return listening > before;
    }

    public String address() {
        return HOST + ":" + port();
    }

    /** Runs a command on this very server, with every privilege. */
    public Document admin(String command) {
        return admin(USER + ":" + password() + "@", command);
    }

    /** A server with no user takes a few commands from its own machine. */
    Document adminWithoutLogin(String command) {
        return admin("", command);
    }

    private Document admin(String login, String command) {
        try (MongoClient client = MongoClients.create("mongodb://" + login + address() + "/?directConnection=true")) {
            return client.getDatabase("admin").runCommand(Document.parse(command));
        }
    }

    public boolean isPrimary() {
        return adminWithoutLogin("{hello: 1}").getBoolean("isWritablePrimary");
    }
}
