package org.crossdock.connector.jdbc;

import java.net.UnknownHostException;
import java.security.GeneralSecurityException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.crossdock.spi.Address;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.Tuning;
import org.crossdock.spi.Watchdog;

/** The open connections to one server. */
public final class Sessions implements AutoCloseable {
    private final Address address;
    private final Function<SQLException, Problem.Code> classifier;
    private final Backends backends;
    private final Set<Session> open = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;
    private volatile boolean reached;
    private volatile boolean written;
    private volatile Tuning tuning = Tuning.DEFAULT;
    private volatile Consumer<Session> welcome = session -> {};

    @FunctionalInterface
    public interface Login {
        Connection connect() throws SQLException;
    }

    public Sessions(Address address, Function<SQLException, Problem.Code> classifier, Backends backends) {
        this.backends = backends;
        this.address = address;
        this.classifier = classifier;
    }

    public Session open(Login login) {
        try {
            Session session = connect(login);
            reached = true;
            open.add(session);
            limit(session);
            if (closed) {
                session.close();
            }
            welcome.accept(session);
            return session;
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    void onOpen(Consumer<Session> action) {
        welcome = action;
    }

    private Session connect(Login login) throws SQLException {
        Connection connection = login.connect();
        try {
            return new Session(connection, this, new Lifeline(this, login, backends, connection));
        } catch (SQLException e) {
            connection.abort(Runnable::run);
            throw e;
        }
    }

    /** Has a refusal of all writes count as an outage. For a source it is a lasting answer. */
    public void expectWrites() {
        written = true;
    }

    /** Logs in several times at once. */
    public static List<Session> openMany(int count, Supplier<Session> opening) {
        return IntStream.range(0, count).parallel().mapToObj(i -> opening.get()).toList();
    }

    void tune(Tuning wanted) {
        tuning = wanted;
        open.forEach(this::limit);
    }

    Tuning tuning() {
        return tuning;
    }

    private void limit(Session session) {
        session.limitSilence(tuning.timeout());
    }

    void forget(Session session) {
        open.remove(session);
    }

    CrossdockException failure(SQLException error) {
        Problem problem = isAboutCertificate(error)
                ? problem(
                        Problem.Code.LOGIN,
                        "The server's certificate is not trusted, or is for another name: " + sentence(root(error)),
                        "Name the authority that signed it in tls-ca, and the host as the certificate does.")
                : worded(classifier.apply(error), error);
        return problem.exception(error);
    }

    private Problem worded(Problem.Code code, SQLException error) {
        String said = sentence(error);
        return switch (code) {
            case CONNECTION ->
                problem(
                        code,
                        (reached ? "The connection was lost: " : "The server cannot be reached: ")
                                + sentence(root(error)),
                        "Check that the server is up, and the URL's scheme, host and port, and tls.");
            case LOGIN ->
                problem(
                        code,
                        "The server refused the login: " + said,
                        "Check the password, and the user and the database in the URL.");
            case PRIVILEGE -> problem(code, "The user lacks a privilege: " + said, "Grant it, and run the task again.");
            case BUSY ->
                problem(
                        code,
                        "The server is busy: " + said,
                        "Look for long transactions or a lack of connections, and try again.");
            case UNWRITABLE ->
                problem(
                        written ? code : Problem.Code.SERVER,
                        "The server takes no writes: " + said,
                        "Make room on its disk, or make it writable.");

            default ->
                problem(code, "The server answered: " + said, "Mend that on the server, and run the task again.");
        };
    }

    Problem stalled() {
        return Watchdog.stalled(address, tuning.stall());
    }

    /** A problem with this server as a whole. */
    public Problem problem(Problem.Code code, String cause, String remedy) {
        return new Problem(code, address.toString(), cause, remedy);
    }

    public Problem logLost(String detail) {
        return LogEvents.lost(address.toString(), detail);
    }

    private static boolean isAboutCertificate(Throwable error) {
        Throwable cause = error.getCause();
        return error instanceof GeneralSecurityException
                || String.valueOf(error.getMessage()).contains("could not be verified by hostnameverifier")
                || cause != null && isAboutCertificate(cause);
    }

    private static Throwable root(Throwable error) {
        Throwable cause = error.getCause();
        return cause == null || cause.getMessage() == null ? error : root(cause);
    }

    /** An error's message on one line. */
    public static String sentence(Throwable error) {
        String text = (error instanceof UnknownHostException ? "unknown host " : "")
                + String.valueOf(error.getMessage())
                        .replaceFirst("^(ERROR|FATAL): ", "")
                        .replaceAll("\\s*\\n\\s*", "; ")
                        .strip();
        return text.endsWith(".") ? text : text + ".";
    }

    @Override
    public void close() {
        closed = true;
        open.forEach(Session::close);
    }
}
