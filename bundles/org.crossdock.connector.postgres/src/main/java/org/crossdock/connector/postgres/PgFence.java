package org.crossdock.connector.postgres;

import static org.crossdock.connector.postgres.PgDialect.SQL;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.crossdock.connector.jdbc.Session;
import org.crossdock.spi.Fence;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.TableName;

/** The database's default_transaction_read_only. A session reads it when it begins, so each change ends the sessions that are older. */
final class PgFence implements Fence {
    private static final String SETTING = "default_transaction_read_only";
    private static final String NOW = "extract(epoch FROM clock_timestamp())";
    private static final String BEGAN = "extract(epoch FROM backend_start)";
    private static final String APPLICATIONS =
            " FROM pg_stat_activity WHERE datname = current_database() AND backend_type = 'client backend' AND application_name <> 'crossdock'";

    /** Trying to end such a session would fail the statement, and spare the others. */
    private static final String OUT_OF_REACH =
            "current_setting('is_superuser') = 'off' AND usesysid IN (SELECT oid FROM pg_roles WHERE rolsuper)";

    private final PgLink link;
    private final Session control;
    private Optional<String> raisedAt = Optional.empty();

    PgFence(PgLink link) {
        this.link = link;
        control = link.control;
    }

    @Override
    public String effect(boolean passable) {
        return SETTING
                + " makes this database's new sessions read-only, and its present sessions are ended, which rolls back their transactions."
                + " A session or a role that sets it off again can write, and so can running background workers and other Crossdock tasks.";
    }

    @Override
    public List<Problem> check(boolean passable) {
        List<Problem> problems = new ArrayList<>();
        BiConsumer<String, String> lacks = (cause, remedy) -> problems.add(link.sessions.problem(
                Problem.Code.PRIVILEGE,
                cause,
                remedy + ", or stop the applications yourself and cut over without a fence."));
        if (!control.test("SELECT pg_has_role(datdba, 'USAGE') FROM pg_database WHERE datname = current_database()")) {
            lacks.accept("Only the database's owner may fence it.", "Make the user a member of the role that owns it");
        }
        if (!control.test(
                "SELECT pg_has_role('pg_signal_backend', 'USAGE') AND pg_has_role('pg_read_all_stats', 'USAGE')")) {
            lacks.accept(
                    "The user may not end the applications' sessions.",
                    "Grant it pg_signal_backend and pg_read_all_stats");
        } else if (control.test("SELECT " + OUT_OF_REACH + APPLICATIONS)) {
            lacks.accept(
                    "A superuser has a session in the database, which only a superuser may end.", "Close that session");
        }
        return problems;
    }

    /** The server's time, and the database's own value if it has one. */
    @Override
    public String setting() {
        return control.text("""
                SELECT concat(%s, ' ', (SELECT split_part(entry, '=', 2)
                  FROM pg_db_role_setting JOIN pg_database d ON d.oid = setdatabase, unnest(setconfig) entry
                  WHERE datname = current_database() AND setrole = 0 AND entry LIKE '%s=%%'))""".formatted(NOW, SETTING));
    }

    @Override
    public void raise(boolean passable) {
        alter("SET " + SETTING + " = on");
        raisedAt = Optional.of(control.text("SELECT " + NOW));
        endOlderSessions();
    }

    @Override
    public void lift(String earlier) {
        String[] parts = earlier.split(" ", 2);
        alter(parts[1].isEmpty() ? "RESET " + SETTING : "SET " + SETTING + " = " + SQL.literal(parts[1]));
        raisedAt = Optional.empty();
        // They would stay read-only.
        end(BEGAN + " >= " + SQL.literal(parts[0]) + "::numeric");
    }

    private void alter(String clause) {
        pass();
        control.execute("DO "
                + SQL.literal("BEGIN PERFORM pg_advisory_xact_lock(hashtext('crossdock_fence'), 0); "
                        + "EXECUTE 'ALTER DATABASE ' || quote_ident(current_database()) || "
                        + SQL.literal(" " + clause) + "; END"));
    }

    /** It is done at each look, since a session that is still logging in does not show. */
    private List<String> endOlderSessions() {
        return raisedAt.map(time -> end(BEGAN + " <= " + time)).orElse(List.of());
    }

    private List<String> end(String condition) {
        return control.texts("SELECT 'session ' || pid || ', which has yet to end', CASE WHEN NOT (" + OUT_OF_REACH
                + ") THEN pg_terminate_backend(pid) END" + APPLICATIONS + " AND " + condition);
    }

    @Override
    public List<String> undecided() {
        return control.texts(
                "SELECT 'the prepared transaction ' || quote_literal(gid) FROM pg_prepared_xacts WHERE database = current_database()");
    }

    @Override
    public List<String> openWriters(List<TableName> tables) {
        // In this order, a transaction that is prepared meanwhile is seen as one or the other.
        return Stream.of(endOlderSessions(), control.texts("""
                        SELECT DISTINCT 'the open transaction of session ' || pid FROM pg_locks JOIN pg_database d ON d.oid = database
                        WHERE datname = current_database() AND pid IS NOT NULL AND mode IN ('RowExclusiveLock', 'AccessExclusiveLock')
                          AND coalesce(pg_partition_root(relation), relation) IN\s""" + SQL.oids(tables)), undecided())
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public void pass() {
        link.passFence();
    }
}
