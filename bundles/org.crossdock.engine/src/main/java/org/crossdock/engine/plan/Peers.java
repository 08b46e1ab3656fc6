package org.crossdock.engine.plan;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.crossdock.spi.source.Source;
import org.crossdock.task.ServerSpec;
import org.crossdock.task.Task;

/** A task as its file has it, with a way to look at the catalog of each of its sources. Any thread may use it. */
public final class Peers {
    private final Task task;
    private final Function<ServerSpec, Source> logIn;

    /** A login lasts as long as the attempt, and a merged table's shards are looked at again and again. */
    private final Map<ServerSpec, Source> open = new ConcurrentHashMap<>();

    public Peers(Task task, Function<ServerSpec, Source> logIn) {
        this.task = task;
        this.logIn = logIn;
    }

    public Task task() {
        return task;
    }

    public Source source(ServerSpec server) {
        return open.computeIfAbsent(server, logIn);
    }
}
