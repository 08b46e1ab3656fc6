package org.crossdock.connector.redis;

import java.time.Duration;
import java.util.List;
import org.crossdock.spi.Fence;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.TableName;

/** Has a server refuse writes, by demanding more replicas than it can have. */
record RedisFence(Link link) implements Fence {
    private static final String REPLICAS = "min-replicas-to-write";
    private static final String LAG = "min-replicas-max-lag";

    /** Only a pause keeps a server from deleting the keys that expire, which would be writes past the final position. */
    private static final Duration PAUSE = Duration.ofMinutes(10);

    @Override
    public String effect(boolean passable) {
        return "Every write to any database of the server is refused with NOREPLICAS, until " + REPLICAS
                + " is set back or the server restarts. For " + PAUSE.toMinutes()
                + " minutes no key expires, and scripts and PUBLISH wait.";
    }

    @Override
    public List<Problem> check(boolean passable) {
        Reply reply = link.control.ask("CONFIG", "GET", REPLICAS);
        return reply.isError() ? List.of(link.refusal(reply)) : List.of();
    }

    @Override
    public String setting() {
        return String.join(
                " ", link.control.call("CONFIG", "GET", REPLICAS, LAG).texts());
    }

    @Override
    public void raise(boolean passable) {
        link.control.call("CONFIG", "SET", REPLICAS, Integer.MAX_VALUE, LAG, 10);
        link.control.call("CLIENT", "PAUSE", PAUSE.toMillis(), "WRITE");
    }

    @Override
    public void lift(String earlier) {
        link.control.call((Object[]) ("CONFIG SET " + earlier).split(" ", -1));
        link.control.call("CLIENT", "UNPAUSE");
    }

    @Override
    public List<String> undecided() {
        return List.of();
    }

    @Override
    public List<String> openWriters(List<TableName> tables) {
        return List.of();
    }

    @Override
    public void pass() {
        // Nothing is written to a source.
    }
}
