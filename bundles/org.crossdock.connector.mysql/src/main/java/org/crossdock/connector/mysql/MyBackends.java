package org.crossdock.connector.mysql;

import com.mysql.cj.NativeSession;
import com.mysql.cj.jdbc.JdbcConnection;
import java.io.IOException;
import java.net.Socket;
import java.sql.Connection;
import java.sql.SQLException;
import org.crossdock.connector.jdbc.Backends;

final class MyBackends implements Backends {
    private static final String LISTED = " FROM " + ProcessList.TABLE + " WHERE ";

    /** Ids start again with the server, so the client's port is a part of it where that is safe to ask. */
    @Override
    public String ownMark(Connection connection) throws SQLException {
        return ProcessList.mayFail(connection)
                ? "SELECT CONCAT('id = ', CONNECTION_ID())"
                : "SELECT CONCAT('id = ', id, ' AND HEX(host) = ''', HEX(host), '''')" + LISTED
                        + "id = CONNECTION_ID()";
    }

    /** The log's sender is never silent for long. */
    @Override
    public String atWork(String mark) {
        return "SELECT 1" + LISTED + mark + " AND command NOT IN ('Sleep', 'Binlog Dump', 'Binlog Dump GTID')"
                + " AND COALESCE(state, '') NOT IN ('Sending to client', 'Receiving from client', 'Writing to net', 'Reading from net')";
    }

    @Override
    public Socket socket(Connection connection) throws SQLException {
        try {
            return ((NativeSession) connection.unwrap(JdbcConnection.class).getSession())
                    .getProtocol()
                    .getSocketConnection()
                    .getMysqlSocket();
        } catch (IOException e) {
            throw new SQLException(e.getMessage(), "08006", e);
        }
    }
}
