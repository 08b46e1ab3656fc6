package org.crossdock.connector.redis;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.crossdock.spi.Address;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Endpoint;
import org.crossdock.spi.Problem;
import org.crossdock.spi.ServerIdentity;
import org.crossdock.spi.Tls;
import org.crossdock.spi.Trust;
import org.crossdock.spi.Tuning;
import org.crossdock.spi.Watchdog;
import org.crossdock.spi.assess.Release;

/** Logs in to one server, and closes all that was opened for it. */
final class Link {
    static final Release OLDEST = new Release("Redis", 7, 0);
    static final Release NEWEST = new Release(OLDEST.product(), 8, 8);
    /** It comes in place of the first answer, and has no code of its own. */
    private static final String CROWDED = "ERR max number of clients";

    private static final Duration LOGIN = Duration.ofSeconds(20);

    final Wire control;
    final Release release;
    private final Endpoint endpoint;
    private final Set<AutoCloseable> opened = ConcurrentHashMap.newKeySet();
    private volatile Tuning tuning = Tuning.DEFAULT;
    private volatile boolean closed;

    Link(Endpoint endpoint) {
        this.endpoint = endpoint;
        if (!endpoint.address().database().matches("0?")) {
            throw problem(
                            Problem.Code.BAD_TASK,
                            "The URL names a database, and one connection serves them all.",
                            "Leave it out. Choose databases in tables.include, as in \"3.*\", and map them in routes.")
                    .exception();
        }
        try {
            control = open();
            Map<String, String> server = info("server");
            String[] version = server.getOrDefault("redis_version", "0.0").split("\\.", -1);
            release = new Release(OLDEST.product(), Integer.parseInt(version[0]), Integer.parseInt(version[1]));
            // Valkey has its own name for the field.
            requireSupported(server.getOrDefault("redis_mode", server.getOrDefault("server_mode", "standalone")));
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    private void requireSupported(String mode) {
        if (!mode.equals("standalone")) {
            throw problem(
                            Problem.Code.SERVER_SETTING,
                            "It is a " + (mode.equals("cluster") ? "node of a Redis Cluster" : "Redis Sentinel")
                                    + ", which Crossdock does not support.",
                            "Name a standalone server, or the primary that the sentinels watch.")
                    .exception();
        }
        if (release.isBefore(OLDEST)) {
            throw problem(
                            Problem.Code.SERVER_SETTING,
                            "This is " + release + ".",
                            "Crossdock needs " + OLDEST + " or later.")
                    .exception();
        }
    }

    Wire open() {
        Address address = endpoint.address();
        Socket socket = keep(new Socket());
        Wire wire;
        try {
            socket.connect(
                    new InetSocketAddress(address.host(), address.port().orElse(RedisConnector.USUAL_PORT)),
                    (int) LOGIN.toMillis());
            socket.setTcpNoDelay(true);
            socket.setKeepAlive(true);
            socket.setSoTimeout((int) LOGIN.toMillis());
            wire = new Wire(this, keep(encryptedIfAsked(socket)));
        } catch (IOException e) {
            release(socket);
            throw lost(e);
        }
        String password = endpoint.password().reveal();
        if (!address.user().isEmpty() || !password.isEmpty()) {
            Reply reply = wire.ask("AUTH", address.user().isEmpty() ? "default" : address.user(), password);
            if (reply.isError()) {
                wire.close();
                // Not the server's words, which may repeat the password.
                throw (reply.text().startsWith(CROWDED) ? refusal(reply) : login("It refused the login.")).exception();
            }
        }
        wire.limitSilence(tuning.timeout());
        return wire;
    }

    private Socket encryptedIfAsked(Socket plain) throws IOException {
        Address address = endpoint.address();
        if (endpoint.tls().towards(address.host()) == Tls.Mode.OFF
                && !address.scheme().equals(RedisConnector.ENCRYPTED)) {
            return plain;
        }
        try {
            return Trust.encrypt(plain, endpoint);
        } catch (IOException e) {
            throw new IOException("TLS could not be set up (" + e.getMessage() + ")", e);
        }
    }

    void tune(Tuning given) {
        tuning = given;
        control.limitSilence(given.timeout());
    }

    Tuning tuning() {
        return tuning;
    }

    /**
     * A primary and its replicas are one instance, and share the id of their history. That changes even when a first replica comes,
     * so it is read anew, and each position names its own.
     */
    ServerIdentity identity() {
        return new ServerIdentity(RedisConnector.ENGINE, info("replication").getOrDefault("master_replid", ""));
    }

    Map<String, String> info(String section) {
        return control.call("INFO", section).fields();
    }

    static long number(Map<String, String> fields, String name) {
        return Long.parseLong(fields.getOrDefault(name, "0"));
    }

    boolean isPrimary() {
        return "master".equals(info("replication").get("role"));
    }

    Reply checked(Reply reply) {
        if (reply.isError()) {
            throw refusal(reply).exception();
        }
        return reply;
    }

    Problem refusal(Reply error) {
        String cause = "It answered: "
                + error.text().strip().replaceAll("\\p{Cntrl}", "?").replaceFirst("\\.?$", ".");
        if (error.text().startsWith(CROWDED)) {
            return problem(Problem.Code.BUSY, cause, "Raise its maxclients, or close other connections.");
        }
        // A transaction may be refused as a whole, with the reason behind.
        return switch (error.text()
                .replaceFirst("^EXECABORT .*? because of: ", "")
                .split(" ", 2)[0]) {
            case "NOAUTH", "DENIED" -> login(cause);
            case "NOPERM" ->
                problem(Problem.Code.PRIVILEGE, cause, "Allow the user that with ACL SETUSER, or name another user.");
            case "LOADING", "BUSY", "NOMASTERLINK", "MASTERDOWN" ->
                problem(Problem.Code.BUSY, cause, "Try again when it is ready.");
            case "READONLY", "NOREPLICAS", "MISCONF" ->
                problem(Problem.Code.UNWRITABLE, cause, "Mend that, or name the primary.");
            // Not waited out, since each new attempt at a copy would have the source fork.
            case "OOM" -> problem(Problem.Code.SERVER_SETTING, cause, "Raise its maxmemory.");
            default ->
                problem(
                        Problem.Code.SERVER,
                        cause,
                        "Make sure that the command is not disabled, and that the target is no older than the source and has its modules.");
        };
    }

    private Problem login(String cause) {
        return problem(Problem.Code.LOGIN, cause, "Check the password, and the user in the URL.");
    }

    CrossdockException lost(IOException cause) {
        return problem(
                        Problem.Code.CONNECTION,
                        "The connection failed: " + cause.getMessage() + ".",
                        "Check that the server runs and can be reached, and that tls is set as it expects.")
                .exception(cause);
    }

    CrossdockException stalled() {
        return Watchdog.stalled(endpoint.address(), tuning.stall()).exception();
    }

    Problem problem(Problem.Code code, String cause, String remedy) {
        return new Problem(code, endpoint.address().toString(), cause, remedy);
    }

    /** Has it closed with the server. */
    <T extends AutoCloseable> T keep(T resource) {
        opened.add(resource);
        if (closed) {
            release(resource);
        }
        return resource;
    }

    void release(AutoCloseable resource) {
        try {
            if (opened.remove(resource)) {
                resource.close();
            }
        } catch (Exception e) {
            // Nothing more is wanted of it.
        }
    }

    void close() {
        closed = true;
        opened.forEach(this::release);
    }
}
