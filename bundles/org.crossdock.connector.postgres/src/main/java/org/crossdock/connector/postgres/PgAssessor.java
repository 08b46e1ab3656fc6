package org.crossdock.connector.postgres;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.crossdock.connector.jdbc.Warnings;
import org.crossdock.spi.Problem;
import org.crossdock.spi.assess.Assessor;
import org.crossdock.spi.assess.Demand;
import org.crossdock.spi.assess.Release;

/**
 * What holds for a server in either role.
 *
 * @param ofRole the warnings for a source, or those for a target
 */
record PgAssessor(PgLink link, Function<Demand, List<Problem>> ofRole) implements Assessor {
    private static final String PRODUCT = "PostgreSQL";
    private static final int NEWEST_VERSION = 18;

    @Override
    public Release release() {
        return new Release(PRODUCT, link.control.majorVersion(), 0);
    }

    @Override
    public List<Problem> warnings(Demand demand) {
        Warnings warn = new Warnings(link.sessions);
        return Stream.of(
                        warn
                                .version(
                                        release(),
                                        new Release(PRODUCT, PgLink.OLDEST_VERSION, 0),
                                        new Release(PRODUCT, NEWEST_VERSION, 0))
                                .stream(),
                        connections(warn, demand).stream(),
                        ofRole.apply(demand).stream())
                .flatMap(warnings -> warnings)
                .toList();
    }

    /** The connection that asks is one of the task's. A superuser is bound by the server's limit alone. */
    private List<Problem> connections(Warnings warn, Demand demand) {
        PgFixes fixes = new PgFixes(link.control);
        return link
                .control
                .query(
                        row -> {
                            String limit = row.getString(1);
                            return warn.connections(
                                    limit,
                                    row.getInt(2),
                                    row.getInt(3),
                                    demand,
                                    limit.equals("max_connections")
                                            ? "raise the limit and restart the server"
                                            : "raise the limit",
                                    most -> switch (limit) {
                                        case "max_connections" -> PgFixes.setting(limit, most);
                                        case "limit for the user" -> fixes.alterUser("CONNECTION LIMIT " + most);
                                        default -> "ALTER DATABASE " + fixes.database() + " CONNECTION LIMIT " + most;
                                    });
                        },
                        """
                        WITH others AS (SELECT datid, usesysid FROM pg_stat_get_activity(NULL) WHERE datid IS NOT NULL AND pid <> pg_backend_pid())
                        SELECT l.* FROM pg_roles r, pg_database d, LATERAL (VALUES
                          ('max_connections', current_setting('max_connections')::int,
                           (SELECT count(*) FROM others) + CASE WHEN rolsuper THEN 0 ELSE current_setting('superuser_reserved_connections')::int END),
                          ('limit for the user', rolconnlimit, (SELECT count(*) FROM others WHERE usesysid = r.oid)),
                          ('limit for the database', datconnlimit, (SELECT count(*) FROM others WHERE datid = d.oid))) l(name, allowed, used)
                        WHERE rolname = session_user AND datname = current_database() AND allowed >= 0 AND (name = 'max_connections' OR NOT rolsuper)""")
                .stream()
                .flatMap(Optional::stream)
                .toList();
    }
}
