package org.crossdock.connector.jdbc;

import java.util.Optional;
import java.util.function.IntFunction;
import org.crossdock.spi.Problem;
import org.crossdock.spi.assess.Demand;
import org.crossdock.spi.assess.Release;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Table;

/** The warnings that every SQL server words alike. */
public record Warnings(Sessions server) {
    /** A transaction that has been writing for this long is no ordinary one. */
    public static final int LONG_TRANSACTION_SECONDS = 10;

    public Problem setting(String cause, String remedy, String... fix) {
        return server.problem(Problem.Code.SERVER_SETTING, cause, remedy).fixedBy(fix);
    }

    public Optional<Problem> version(Release release, Release oldest, Release newest) {
        return release.unlessWithin(oldest, newest, this::setting);
    }

    /** @param raising the statement that sets the limit */
    public Optional<Problem> connections(
            String limit, int allowed, int used, Demand demand, String remedy, IntFunction<String> raising) {
        return allowed - used >= demand.connections()
                ? Optional.empty()
                : Optional.of(setting(
                        "Its " + limit + " leaves " + Math.max(0, allowed - used)
                                + " connections, and the task opens up to " + demand.connections()
                                + ". The task or the application may be refused one.",
                        "Lower copy.workers and stream.writers, or " + remedy + ".",
                        raising.apply(used + 2 * demand.connections())));
    }

    public static Problem longTransaction(String which, String user, long seconds, String consequence, String ending) {
        return new Problem(
                        Problem.Code.BUSY,
                        which + " of " + user + ", open for " + seconds + " s",
                        "A transaction that has written is still open on the source. " + consequence,
                        "Let it end first, or roll it back and lose its work.")
                .fixedBy(ending);
    }

    public static Problem collision(Table table, Column column, String reason, String fix) {
        return new Problem(
                        Problem.Code.SCHEMA,
                        table.name() + "." + column.name(),
                        "The target's column is in a unique key, and by " + reason
                                + " texts may be equal that differ on the source. Two such rows stop the task, or one overwrites the other.",
                        "Make the target compare as the source does.")
                .fixedBy(fix);
    }
}
