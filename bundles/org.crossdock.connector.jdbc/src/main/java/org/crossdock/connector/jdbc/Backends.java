package org.crossdock.connector.jdbc;

import java.net.Socket;
import java.sql.Connection;
import java.sql.SQLException;

/** What an engine must tell for a stalled connection to be found and cut. A user may see its own sessions with no privilege. */
public interface Backends {
    /** The query for a condition that only the asking session meets, also after a restart of the server. */
    String ownMark(Connection connection) throws SQLException;

    /** The query for a row if the marked session works, or waits for anything but its client. */
    String atWork(String mark);

    Socket socket(Connection connection) throws SQLException;
}
