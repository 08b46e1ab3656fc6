package org.crossdock.connector.postgres;

import java.net.Socket;
import java.sql.Connection;
import java.sql.SQLException;
import org.crossdock.connector.jdbc.Backends;

final class PgBackends implements Backends {

    /** A later session may get the same process id. Where a session's details are hidden, it has no start. */
    @Override
    public String ownMark(Connection connection) {
        return "SELECT format('pid = %s AND (extract(epoch FROM backend_start) <= %s) IS NOT FALSE', pg_backend_pid(), extract(epoch FROM now()))";
    }

    @Override
    public String atWork(String mark) {
        return "SELECT 1 FROM pg_stat_activity WHERE " + mark + " AND wait_event_type IS DISTINCT FROM 'Client'";
    }

    @Override
    public Socket socket(Connection connection) throws SQLException {
        return Innards.stream(connection).getSocket();
    }
}
