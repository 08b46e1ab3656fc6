package org.crossdock.engine.run;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import org.crossdock.spi.Address;
import org.crossdock.spi.Connector;
import org.crossdock.spi.Endpoint;
import org.crossdock.spi.Problem;
import org.crossdock.spi.Server;
import org.crossdock.spi.source.Source;
import org.crossdock.spi.target.StateStore;
import org.crossdock.spi.target.Target;
import org.crossdock.task.ServerSpec;
import org.crossdock.task.SourceSpec;
import org.crossdock.task.Task;

/** Opens a task's servers, and closes them all at once from any thread. */
final class Servers implements AutoCloseable {
    private final List<Connector> connectors;
    private final Function<ServerSpec, Endpoint> endpoints;
    private final Deque<Server> open = new ArrayDeque<>();
    private boolean closed;

    Servers(List<Connector> connectors, Function<ServerSpec, Endpoint> endpoints) {
        this.connectors = connectors;
        this.endpoints = endpoints;
    }

    static Connector connectorFor(List<Connector> connectors, Address address) {
        return connectors.stream()
                .filter(connector -> connector.schemes().contains(address.scheme()))
                .findFirst()
                .orElseThrow(() -> new Problem(
                                Problem.Code.BAD_TASK,
                                address.toString(),
                                "Crossdock has no connector for " + address.scheme() + "://.",
                                "Start the URL with one of "
                                        + connectors.stream()
                                                .flatMap(connector -> connector.schemes().stream())
                                                .toList()
                                        + ".")
                        .exception());
    }

    Source source(SourceSpec source) {
        return keep(connectorFor(connectors, source.server().address()).openSource(endpoints.apply(source.server())));
    }

    Target target(Task task) {
        return keep(connectorFor(connectors, task.target().address()).openTarget(endpoints.apply(task.target())));
    }

    private synchronized <S extends Server> S keep(S server) {
        if (closed) {
            server.close();
            throw new CancellationException();
        }
        open.push(server);
        return server;
    }

    /** Takes the task's lock, which is held until the target is closed. */
    static StateStore lock(Target target, Task task) {
        StateStore store = target.state(task.name());
        if (!store.tryLock()) {
            throw new Problem(
                            Problem.Code.ALREADY_RUNNING,
                            "Task " + task.name(),
                            "It is already running against " + task.target().address() + ".",
                            "Stop that run first; status shows how far it is.")
                    .exception();
        }
        return store;
    }

    @Override
    public synchronized void close() {
        closed = true;
        open.forEach(Server::close);
        open.clear();
    }
}
