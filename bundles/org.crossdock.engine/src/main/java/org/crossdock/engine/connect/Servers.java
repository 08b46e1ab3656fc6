package org.crossdock.engine.connect;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.crossdock.engine.AddOn;
import org.crossdock.engine.track.Halt;
import org.crossdock.spi.Address;
import org.crossdock.spi.Connector;
import org.crossdock.spi.Endpoint;
import org.crossdock.spi.Futures;
import org.crossdock.spi.Problem;
import org.crossdock.spi.Server;
import org.crossdock.spi.Tuning;
import org.crossdock.spi.files.FileConnector;
import org.crossdock.spi.files.FileSettings;
import org.crossdock.spi.files.Warehouse;
import org.crossdock.spi.source.Source;
import org.crossdock.spi.target.StateStore;
import org.crossdock.spi.target.Target;
import org.crossdock.task.ServerSpec;
import org.crossdock.task.SourceSpec;
import org.crossdock.task.Task;
import org.crossdock.tunnel.Tunnel;

/** Opens a task's servers and their tunnels, and closes them all at once from any thread. */
public final class Servers implements AutoCloseable {
    /** How long the threads have to end by themselves before their connections are cut. */
    private static final Duration GRACE = Duration.ofSeconds(2);

    private final List<Connector> connectors;
    private final Function<ServerSpec, Endpoint> endpoints;
    private final Deque<Runnable> closings = new ArrayDeque<>();
    private final Map<ServerSpec, CompletableFuture<Source>> ahead = new HashMap<>();
    private boolean closed;

    public Servers(List<Connector> connectors, Function<ServerSpec, Endpoint> endpoints) {
        this.connectors = connectors;
        this.endpoints = endpoints;
    }

    /** Waits for the login that {@link #logInAhead} began, or else makes one. */
    public Source source(Task task, ServerSpec server) {
        CompletableFuture<Source> begun = ahead.remove(server);
        return begun == null ? source(task, endpoints.apply(server)) : Futures.outcome(begun);
    }

    private Source source(Task task, Endpoint endpoint) {
        Source source = open(endpoint, Connector::openSource);
        source.tune(tuning(task, task.retry().timeout()));
        return source;
    }

    /** Starts logging in to the sources, so that their drivers load while the target's does. */
    public void logInAhead(Task task) {
        for (SourceSpec source : task.sources()) {
            // A password may have to be asked for, and that is done for one server at a time.
            Endpoint endpoint = endpoints.apply(source.server());
            ahead.computeIfAbsent(
                    source.server(), server -> CompletableFuture.supplyAsync(() -> source(task, endpoint)));
        }
    }

    public Target target(Task task) {
        return target(task, task.retry().timeout());
    }

    /** @param timeout in place of the task's */
    public Target target(Task task, Duration timeout) {
        Target target = open(endpoints.apply(task.target()), Connector::openTarget);
        target.tune(tuning(task, timeout));
        if (task.stream().pastFence()) {
            target.fence().pass();
        }
        return target;
    }

    public Warehouse sourceWarehouse(Task task, ServerSpec server) {
        return warehouse(
                task, server, task.replicas().sourceFiles(), task.retry().timeout());
    }

    public Warehouse targetWarehouse(Task task) {
        return warehouse(
                task, task.target(), task.replicas().targetFiles(), task.retry().timeout());
    }

    private Warehouse warehouse(Task task, ServerSpec server, FileSettings settings, Duration timeout) {
        if (!(connectorFor(server.address()) instanceof FileConnector files)) {
            throw new Problem(
                            Problem.Code.BAD_TASK,
                            server.address().toString(),
                            "It holds rows, and the target takes only tables of files.",
                            "Give both sides the same kind of URL.")
                    .exception();
        }
        Warehouse warehouse = open(endpoints.apply(server), (connector, near) -> files.openWarehouse(near));
        warehouse.tune(settings, tuning(task, timeout));
        return warehouse;
    }

    /** The task's state, in a target of either kind. */
    public StateStore state(Task task) {
        return state(task, task.retry().timeout());
    }

    /** @param timeout in place of the task's */
    public StateStore state(Task task, Duration timeout) {
        return task.movesFiles()
                ? warehouse(task, task.target(), FileSettings.NONE, timeout).state(task.name())
                : target(task, timeout).state(task.name());
    }

    private static Tuning tuning(Task task, Duration timeout) {
        return new Tuning(
                task.copy().batchKilobytes() << 10,
                task.copy().bulk(),
                timeout,
                task.retry().lease(),
                task.retry().stall(),
                task.keys());
    }

    public <S extends Server> S open(Endpoint endpoint, BiFunction<Connector, Endpoint, S> opening) {
        Connector connector = connectorFor(endpoint.address());
        Endpoint near = endpoint;
        if (endpoint.tunnel().isPresent()) {
            Tunnel tunnel = Tunnel.open(endpoint, connector.usualPort());
            closeLater(tunnel::close);
            near = tunnel.endpoint();
        }
        S server = opening.apply(connector, near);
        closeLater(server::close);
        return server;
    }

    public Connector connectorFor(Address address) {
        return connectors.stream()
                .filter(connector -> connector.schemes().contains(address.scheme()))
                .findFirst()
                .or(() -> AddOn.serving(address.scheme()).map(addOn -> addOn.service(Connector.class)))
                .orElseThrow(() -> new Problem(
                                Problem.Code.BAD_TASK,
                                address.toString(),
                                "Crossdock has no connector for " + address.scheme() + "://.",
                                "Start the URL with one of "
                                        + connectors.stream()
                                                .flatMap(connector -> connector.schemes().stream())
                                                .collect(joining("://, "))
                                        + "://.")
                        .exception());
    }

    private synchronized void closeLater(Runnable closing) {
        if (closed) {
            closing.run();
            throw new CancellationException();
        }
        closings.push(closing);
    }

    /** A source that the task's state names. */
    public static SourceSpec spec(Task task, String id) {
        return task.sources().stream()
                .filter(source -> source.id().equals(id))
                .findFirst()
                .orElseThrow(() -> new Problem(
                                Problem.Code.STATE_MISMATCH,
                                "Task " + task.name(),
                                "It began with a source \"" + id + "\", which may still keep its log for it.",
                                "Give the source that id again.")
                        .exception());
    }

    /** Takes the task's lock if it is free, or if its runner has let the lease lapse. */
    public static boolean tryLock(StateStore store) {
        return store.tryLock() || store.breakLock() && store.tryLock();
    }

    /** Takes the task's lock, which is held until the target is closed. */
    public static StateStore lock(Target target, Task task) {
        return lock(target.state(task.name()), task);
    }

    public static StateStore lock(StateStore store, Task task) {
        if (!tryLock(store)) {
            throw new Problem(
                            Problem.Code.ALREADY_RUNNING,
                            "Task " + task.name(),
                            "It is already running against " + task.target().address() + ".",
                            "Stop that run first, or wait for it with run --standby on the command line. The monitor and status show how far it is.")
                    .exception();
        }
        return store;
    }

    /** For a holder of the lock that has promised renewals. Shuts earlier ones out, and renews a lease until the halt, so that the lock lapses if this process freezes. */
    public static void occupy(StateStore store, Halt halt) {
        store.occupy();
        halt.start("lease", () -> {
            for (halt.await(StateStore.RENEWAL); !halt.isRequested(); halt.await(StateStore.RENEWAL)) {
                store.renew();
            }
        });
    }

    /** Has the work use these servers until it ends or is halted, and then closes them. Returns the failure, if that is how it ended. */
    public Optional<Throwable> lendTo(Halt halt, Runnable work) {
        CompletableFuture<Void> thread = halt.start("run", work);
        thread.thenRun(halt::request);
        halt.await(Duration.ofNanos(Long.MAX_VALUE));
        Halt.ends(thread, GRACE);
        // A driver may wait for a server that does not answer, even to say goodbye.
        Halt.ends(CompletableFuture.allOf(new Halt().start("close", this::close), thread), GRACE);
        return halt.failure();
    }

    @Override
    public synchronized void close() {
        closed = true;
        closings.forEach(Runnable::run);
        closings.clear();
    }
}
