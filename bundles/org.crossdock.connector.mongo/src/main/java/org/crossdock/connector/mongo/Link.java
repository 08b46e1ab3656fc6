package org.crossdock.connector.mongo;

import static java.util.stream.Collectors.joining;
import static org.crossdock.connector.mongo.Json.doc;

import com.mongodb.ClientSessionOptions;
import com.mongodb.MongoClientSettings;
import com.mongodb.MongoCredential;
import com.mongodb.MongoException;
import com.mongodb.ServerAddress;
import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoClient;
import com.mongodb.connection.ClusterConnectionMode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.bson.BsonDocument;
import org.bson.BsonNull;
import org.bson.BsonString;
import org.bson.RawBsonDocument;
import org.crossdock.spi.Address;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Endpoint;
import org.crossdock.spi.Problem;
import org.crossdock.spi.Secret;
import org.crossdock.spi.Tls;
import org.crossdock.spi.Tuning;
import org.crossdock.spi.Watchdog;
import org.crossdock.spi.data.Bson;
import org.jspecify.annotations.Nullable;

/**
 * The connections to one server, for any thread. It never turns to another: after an election its calls fail, and the work begins again from
 * the stored state on a new link. So no piece of work rests on the answers of two primaries.
 */
final class Link implements AutoCloseable {
    static final String ADMIN = "admin";
    /** Each write waits for a majority's journals, so none that the state speaks of can be rolled back. */
    static final BsonDocument DURABLY = doc("writeConcern", doc("w", "majority"));

    /** The driver would say on standard error that it has nowhere to log. */
    private static final Logger DRIVER = Logger.getLogger("org.mongodb.driver");

    private static final int CONNECT_SECONDS = 5;
    private static final Duration QUESTION = Duration.ofSeconds(10);

    /** As the server lists these connections. */
    final String name = "crossdock " + UUID.randomUUID();

    private final Endpoint endpoint;
    /** What the server said of itself at the login. */
    final BsonDocument greeting;

    final List<Integer> version;
    private final ServerAddress server;
    private final Sockets sockets = new Sockets();
    private final AtomicInteger stalls = new AtomicInteger();
    private final Watchdog.Line line = new Lifeline();
    private volatile MongoClient client;
    private volatile Tuning tuning = Tuning.DEFAULT;
    private volatile boolean closed;
    private volatile @Nullable Boolean listsOwnIdle;
    private volatile Runnable writeGuard = () -> {};

    Link(Endpoint endpoint) {
        DRIVER.setLevel(Level.OFF);
        this.endpoint = endpoint;
        server = Clients.find(endpoint);
        client = sockets.client(settings(name, Duration.ZERO));
        try {
            greeting = hello();
            version = run(ADMIN, doc("buildInfo", 1)).getArray("versionArray").stream()
                    .map(part -> part.asNumber().intValue())
                    .toList();
        } catch (RuntimeException failure) {
            closeClient();
            throw failure;
        }
    }

    private MongoClientSettings settings(String listedAs, Duration silence) {
        Address address = endpoint.address();
        MongoClientSettings.Builder settings = Clients.settings(endpoint, server)
                .applicationName(listedAs)
                .applyToClusterSettings(cluster -> cluster.mode(ClusterConnectionMode.SINGLE)
                        .hosts(List.of(server))
                        .serverSelectionTimeout(CONNECT_SECONDS, TimeUnit.SECONDS))
                .applyToSocketSettings(socket -> socket.readTimeout(silence.toMillis(), TimeUnit.MILLISECONDS))
                .applyToConnectionPoolSettings(pool -> pool.maxSize(0));
        if (!address.user().isEmpty()) {
            if (endpoint.password().equals(Secret.NONE)) {
                throw new Problem(
                                Problem.Code.LOGIN,
                                address.toString(),
                                "The URL names a user, and there is no password.",
                                "Give one, or leave the user out if the server asks for no login.")
                        .exception();
            }
            settings.credential(MongoCredential.createCredential(
                    address.user(),
                    address.database().isEmpty() ? ADMIN : address.database(),
                    endpoint.password().reveal().toCharArray()));
        }
        return settings.build();
    }

    synchronized void tune(Tuning next) {
        if (!next.timeout().equals(tuning.timeout()) && !closed) {
            closeClient();
            client = sockets.client(settings(name, next.timeout()));
        }
        tuning = next;
    }

    /** Has the last byte of each write wait for the guard, which fails if the write may not be made. */
    void guardWrites(Runnable guard) {
        writeGuard = guard;
    }

    Duration lease() {
        return tuning.lease();
    }

    String user() {
        return endpoint.address().user() + "@" + endpoint.address().database();
    }

    int batchBytes() {
        return tuning.batchBytes();
    }

    BsonDocument hello() {
        return run(ADMIN, doc("isMaster", 1));
    }

    boolean isEncrypted() {
        return Clients.encryption(endpoint, server) != Tls.Mode.OFF;
    }

    boolean isRouter() {
        return Json.string(greeting, "msg").equals("isdbgrid");
    }

    boolean hasOplog() {
        return isRouter() || greeting.containsKey("setName");
    }

    boolean isBefore(int major, int patch) {
        return version.get(0) < major || version.get(0) == major && version.get(1) == 0 && version.get(2) < patch;
    }

    String versionText() {
        return "MongoDB " + version.stream().limit(3).map(String::valueOf).collect(joining("."));
    }

    Instant now() {
        return Instant.ofEpochMilli(hello().getDateTime("localTime").getValue());
    }

    /** Differs after a restart. */
    String process() {
        return greeting.getDocument("topologyVersion", new BsonDocument())
                .get("processId", BsonNull.VALUE)
                .toString();
    }

    List<Problem> checkPrimary() {
        return checkPrimary(hello());
    }

    private List<Problem> checkPrimary(BsonDocument hello) {
        return Json.flag(hello, "ismaster")
                ? List.of()
                : List.of(problem(
                        Problem.Code.CONNECTION,
                        "The member " + server + " is not the primary of its replica set"
                                + (hello.containsKey("primary")
                                        ? ", which is " + Json.string(hello, "primary") + "."
                                        : "."),
                        Errors.NAME_ALL));
    }

    /** The time of the member's last write. A primary that has stepped down may lag, and must not be taken for the end of the oplog. */
    long lastWrite() {
        BsonDocument hello = hello();
        if (Json.flag(greeting, "ismaster")) {
            CrossdockException.throwIfAny(checkPrimary(hello));
        }
        return hello.getDocument("lastWrite")
                .getDocument("opTime")
                .getTimestamp("ts")
                .getValue();
    }

    BsonDocument login() {
        return run(ADMIN, doc("connectionStatus", 1, "showPrivileges", true)).getDocument("authInfo");
    }

    /** Whether the user may do this to the whole cluster. */
    boolean may(String action) {
        return endpoint.address().user().isEmpty()
                || Json.documents(login(), "authenticatedUserPrivileges").stream()
                        .anyMatch(privilege -> privilege.getArray("actions").contains(new BsonString(action))
                                || privilege.getArray("actions").contains(new BsonString("anyAction")));
    }

    BsonDocument run(String database, BsonDocument command) {
        return guarded(() -> client.getDatabase(database).runCommand(command, BsonDocument.class));
    }

    BsonDocument runBriefly(String database, BsonDocument command) {
        return guarded(() ->
                client.getDatabase(database).withTimeout(1, TimeUnit.SECONDS).runCommand(command, BsonDocument.class));
    }

    Bson run(ClientSession session, String database, BsonDocument command) {
        return Json.bytes(
                guarded(() -> client.getDatabase(database).runCommand(session, command, RawBsonDocument.class)));
    }

    ClientSession session() {
        return guarded(() -> client.startSession(
                ClientSessionOptions.builder().causallyConsistent(false).build()));
    }

    /** Fails unless all of it is durably done. */
    BsonDocument write(String database, BsonDocument command) {
        BsonDocument answer = attempt(database, Json.both(command, DURABLY));
        Json.documents(answer, "writeErrors").forEach(error -> {
            throw failure(error);
        });
        return answer;
    }

    /** For a command that asks for durability itself. The answer's writeErrors are the caller's to look at. */
    BsonDocument attempt(String database, BsonDocument command) {
        BsonDocument answer = sockets.checking(writeGuard, () -> run(database, command));
        if (answer.containsKey("writeConcernError")) {
            throw failure(answer.getDocument("writeConcernError"));
        }
        return answer;
    }

    CrossdockException failure(BsonDocument error) {
        return Errors.problem(
                        endpoint.address().toString(), (int) Json.number(error, "code"), Json.string(error, "errmsg"))
                .exception();
    }

    /** All that a command's cursor gives. */
    List<BsonDocument> list(String database, BsonDocument command) {
        List<BsonDocument> all = new ArrayList<>();
        try (Batches batches = new Batches(this, database, command)) {
            while (batches.hasNext()) {
                batches.next().forEach(document -> all.add(Json.decoded(document)));
            }
        }
        return all;
    }

    static BsonDocument aggregate(Object collection, BsonDocument... stages) {
        return doc("aggregate", collection, "pipeline", List.of(stages), "cursor", doc());
    }

    /** False only if the server shows that the client has no connection. A user who may not see all sees at most their own. */
    boolean mayBeConnected(String client, boolean ofThisUser) {
        return Errors.unless(Errors.UNAUTHORIZED, () -> isListed(client, true))
                .orElseGet(() -> !ofThisUser || isListed(client, false) || !listsOwnIdleConnections());
    }

    private boolean isListed(String client, boolean allUsers) {
        return !operations(doc("allUsers", allUsers, "idleConnections", true, "localOps", true), doc("appName", client))
                .isEmpty();
    }

    /** MongoDB 8.0 does and 8.3 does not, so it is tried with one. */
    private boolean listsOwnIdleConnections() {
        Boolean lists = listsOwnIdle;
        if (lists == null) {
            String witness = "crossdock " + UUID.randomUUID();
            try (MongoClient other = new Sockets().client(settings(witness, QUESTION))) {
                guarded(() -> other.getDatabase(ADMIN).runCommand(doc("ping", 1), BsonDocument.class));
                lists = isListed(witness, false);
            }
            listsOwnIdle = lists;
        }
        return lists;
    }

    /** The operations and open transactions that match, of all users. */
    List<BsonDocument> activity(BsonDocument match) {
        return operations(doc("allUsers", true), match);
    }

    /** Whether a command that matches is running. A user who may not see all sees their own, on this server. */
    boolean isAtWork(BsonDocument match) {
        return !Errors.unless(Errors.UNAUTHORIZED, () -> activity(match))
                .orElseGet(() -> operations(doc("localOps", true), match))
                .isEmpty();
    }

    private List<BsonDocument> operations(BsonDocument scope, BsonDocument match) {
        return list(ADMIN, aggregate(1, doc("$currentOp", scope), doc("$match", match)));
    }

    Problem problem(Problem.Code code, String cause, String remedy) {
        return new Problem(code, endpoint.address().toString(), cause, remedy);
    }

    CrossdockException closedError() {
        return problem(Problem.Code.CONNECTION, "The connection was closed.", "Run the task again.")
                .exception();
    }

    private <T> T guarded(Supplier<T> work) {
        int stallsBefore = stalls.get();
        Watchdog.Watch watch = Watchdog.over(line);
        try (watch) {
            return work.get();
        } catch (MongoException error) {
            if (error.getCause() instanceof CrossdockException refusedByGuard) {
                throw refusedByGuard;
            }
            throw (stalls.get() == stallsBefore
                            ? Errors.problem(endpoint.address().toString(), error)
                            : Watchdog.stalled(endpoint.address(), tuning.stall()))
                    .exception(error);
        } catch (IllegalStateException error) {
            throw closed ? closedError() : error;
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        closeClient();
    }

    /** The driver first tells the server which sessions have ended, with no limit on the time. */
    private void closeClient() {
        Watchdog.Watch watch = Watchdog.over(line);
        try (watch) {
            client.close();
        }
    }

    /** All of the link's connections as one, since the driver does not tell which a call has taken. */
    private final class Lifeline implements Watchdog.Line {
        @Override
        public Duration patience() {
            return tuning.stall();
        }

        /** Any long command of ours counts. The driver's own wait for news of the server does not. */
        @Override
        public boolean isServerAtWork() {

            BsonDocument longCommands = doc(
                    "appName",
                    name,
                    "microsecs_running",
                    doc("$gt", patience().toMillis() * 1000 / 2),
                    "command.topologyVersion",
                    doc("$exists", false));
            try (MongoClient other = new Sockets().client(settings("crossdock", QUESTION))) {
                return !other.getDatabase(ADMIN)
                        .runCommand(
                                aggregate(1, doc("$currentOp", doc("localOps", true)), doc("$match", longCommands)),
                                BsonDocument.class)
                        .getDocument("cursor")
                        .getArray("firstBatch")
                        .isEmpty();
            } catch (MongoException error) {
                return Errors.problem(name, error).code() != Problem.Code.CONNECTION;
            }
        }

        @Override
        public void cut() {
            stalls.incrementAndGet();
            sockets.close();
        }
    }
}
