package org.crossdock.connector.jdbc;

import java.net.Socket;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Optional;
import org.crossdock.spi.Problem;
import org.crossdock.spi.Watchdog;

/** A session's connection, as the watchdog sees it. Its own queries run under the login's time limit. */
final class Lifeline implements Watchdog.Line {
    private final Sessions owner;
    private final Sessions.Login login;
    private final Backends backends;
    private final Socket socket;
    private final Optional<String> mark;
    private volatile boolean cut;

    Lifeline(Sessions owner, Sessions.Login login, Backends backends, Connection connection) throws SQLException {
        this.owner = owner;
        this.login = login;
        this.backends = backends;
        socket = backends.socket(connection);
        mark = ask(connection, backends.ownMark(connection));
    }

    @Override
    public Duration patience() {
        return owner.tuning().stall();
    }

    /** A session without a mark, as behind some proxies, is taken to be at work for as long as the server can be reached. */
    @Override
    public boolean isServerAtWork() {
        try (Connection other = login.connect()) {
            return mark.isEmpty() || ask(other, backends.atWork(mark.get())).isPresent();
        } catch (SQLException e) {
            return !owner.failure(e).is(Problem.Code.CONNECTION);
        }
    }

    @Override
    public void cut() {
        cut = true;
        drop();
    }

    boolean isCut() {
        return cut;
    }

    void drop() {
        Watchdog.cut(socket);
    }

    private static Optional<String> ask(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            return result.next() ? Optional.ofNullable(result.getString(1)) : Optional.empty();
        }
    }
}
