package org.crossdock.connector.mysql;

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
record MyAssessor(MyLink link, Function<Demand, List<Problem>> ofRole) implements Assessor {
    private static final String MYSQL = "MySQL";
    private static final String MARIADB = "MariaDB";

    @Override
    public Release release() {
        String[] parts = link.version.split("\\D", -1);
        return new Release(link.isMariaDb() ? MARIADB : MYSQL, Integer.parseInt(parts[0]), Integer.parseInt(parts[1]));
    }

    @Override
    public List<Problem> warnings(Demand demand) {
        Warnings warn = new Warnings(link.sessions);
        return Stream.of(
                        (link.isMariaDb()
                                        ? warn.version(
                                                release(), new Release(MARIADB, 10, 11), new Release(MARIADB, 10, 11))
                                        : warn.version(release(), new Release(MYSQL, 8, 0), new Release(MYSQL, 9, 6)))
                                .stream(),
                        connections(warn, demand).stream(),
                        ofRole.apply(demand).stream())
                .flatMap(warnings -> warnings)
                .toList();
    }

    /** The connection that asks is one of the task's. */
    private Optional<Problem> connections(Warnings warn, Demand demand) {
        int used = link.control
                        .query(row -> row.getInt(2), "SHOW GLOBAL STATUS LIKE 'Threads\\_connected'")
                        .get(0)
                - 1;
        List<Integer> limits = link.control
                .query(row -> List.of(row.getInt(1), row.getInt(2)), "SELECT @@max_connections, @@max_user_connections")
                .get(0);
        return warn.connections(
                        "max_connections",
                        limits.get(0),
                        used,
                        demand,
                        "raise the limit",
                        most -> link.setting("max_connections", most))
                .or(() -> limits.get(1) <= 0
                        ? Optional.empty()
                        : warn.connections(
                                "max_user_connections",
                                limits.get(1),
                                Integer.parseInt(
                                        link.control.text("SELECT COUNT(*) - 1 FROM " + ProcessList.from(link.control)
                                                + " WHERE user = SUBSTRING_INDEX(USER(), '@', 1)")),
                                demand,
                                "raise the limit",
                                most -> "ALTER USER " + new Grants(link.control).account()
                                        + " WITH MAX_USER_CONNECTIONS " + most));
    }
}
