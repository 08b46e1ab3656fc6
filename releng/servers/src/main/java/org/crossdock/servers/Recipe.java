package org.crossdock.servers;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;

/** How one kind of server is installed, started and reached. */
interface Recipe {
    /** The command that serves from {@code folder}; its settings are added as {@code --name=value}. */
    List<String> command(Path folder, int port);

    /** Fills the folder with a new server's data, in which {@link ThrowawayServer#USER} has the password. */
    void initialise(Path folder, String password) throws IOException;

    /** The signal for a clean stop that does not wait for clients. */
    String stopSignal();

    /** The signal that ends the server and its children at once, as a crash would. */
    String abortSignal();

    /** The engine's own client, which stops at the first error. */
    List<String> client(int port, String database);

    Connection connect(int port, String database, Properties login) throws SQLException;
}
