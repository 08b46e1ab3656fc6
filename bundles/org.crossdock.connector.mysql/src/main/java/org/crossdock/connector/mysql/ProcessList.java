package org.crossdock.connector.mysql;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import org.crossdock.connector.jdbc.Session;

/** The server's list of sessions. MySQL 9 fails a query of information_schema's while any session's statement holds an emoji. */
final class ProcessList {
    static final String TABLE = "information_schema.processlist";

    private ProcessList() {}

    static boolean mayFail(Connection connection) throws SQLException {
        DatabaseMetaData server = connection.getMetaData();
        return server.getDatabaseMajorVersion() >= 9
                && !server.getDatabaseProductVersion().contains("MariaDB");
    }

    /** What follows FROM to give each session's id, user, time and, in info, at least its statement's first word. */
    static String from(Session session) {
        if (!session.call(ProcessList::mayFail)) {
            return TABLE;
        }
        List<String> rows = session.query(
                row -> "ROW(%s, %s, %s, '%s')"
                        .formatted(
                                row.getLong("Id"),
                                MyDialect.SQL.literal(Objects.toString(row.getString("User"), "")),
                                row.getLong("Time"),
                                Objects.toString(row.getString("Info"), "").replaceFirst("(?s)^([A-Za-z]* ?).*", "$1")),
                "SHOW PROCESSLIST");
        return "(VALUES " + String.join(", ", rows) + ") processlist (id, user, time, info)";
    }
}
