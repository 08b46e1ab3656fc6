package org.crossdock.connector.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.net.URLEncoder;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.crossdock.connector.jdbc.Session;
import org.crossdock.connector.jdbc.Sessions;
import org.crossdock.spi.Address;
import org.crossdock.spi.Endpoint;
import org.crossdock.spi.Problem;
import org.crossdock.spi.ServerIdentity;
import org.crossdock.spi.Tls;
import org.crossdock.spi.Trust;
import org.postgresql.Driver;

/** Logs in to one database. Every session prints and reads values the same way, whatever the server's defaults. */
final class PgLink {
    static final int USUAL_PORT = 5432;

    static final int OLDEST_VERSION = 13;
    private static final String SETTINGS = """
            SELECT pg_catalog.set_config(name, value, false) FROM (VALUES
              ('TimeZone', 'UTC'), ('IntervalStyle', 'postgres'), ('extra_float_digits', '3'), ('bytea_output', 'hex'),
              ('lc_monetary', 'C'), ('xmloption', 'content'), ('array_nulls', 'on'), ('standard_conforming_strings', 'on'),
              ('row_security', 'off'), ('jit', 'off'),
                ('quote_all_identifiers', 'off'), ('gin_fuzzy_search_limit', '0'), ('default_transaction_isolation', 'read committed'),
              ('statement_timeout', '0'), ('lock_timeout', '0'), ('idle_in_transaction_session_timeout', '0'),
              ('idle_session_timeout', '0'), ('transaction_timeout', '0'), ('wal_sender_timeout', '0'),
              ('tcp_keepalives_idle', '20'), ('tcp_keepalives_interval', '5'), ('tcp_keepalives_count', '4'),
              ('client_connection_check_interval', CASE WHEN version() ~ 'linux' THEN '1000' ELSE '0' END),
              ('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'))
            ) wanted(name, value) WHERE current_setting(name, true) IS NOT NULL""";

    private static final String WRITABLE = "SET default_transaction_read_only = off";

    /** The driver would repeat on standard error what it throws. */
    private static final Logger DRIVER = Logger.getLogger("org.postgresql");

    final Sessions sessions;

    /** Its search path is empty, so that the catalog prints every name in full. */
    final Session control;

    private final Endpoint endpoint;
    private volatile boolean passesFence;

    PgLink(Endpoint endpoint) {
        DRIVER.setLevel(Level.OFF);
        this.endpoint = endpoint;
        // The driver would report a file that it cannot read as a failed connection, which is tried again.
        endpoint.tls()
                .authority()
                .filter(file -> endpoint.tls().mode() != Tls.Mode.OFF)
                .ifPresent(Trust::certificates);
        sessions = new Sessions(endpoint.address(), PgLink::classify, new PgBackends());
        control = open();
        int version = control.majorVersion();
        if (version < OLDEST_VERSION) {
            sessions.close();
            throw sessions.problem(
                            Problem.Code.SERVER_SETTING,
                            "This is PostgreSQL " + version + ".",
                            "Crossdock needs version " + OLDEST_VERSION + " or later.")
                    .exception();
        }
        control.execute("SET search_path = ''");
    }

    void passFence() {
        passesFence = true;
        control.execute(WRITABLE);
    }

    boolean isOnThisMachine() {
        return Tls.isLoopback(endpoint.address().host());
    }

    Session open() {
        return open(new Properties());
    }

    Session openReplication() {
        Properties properties = new Properties();
        properties.setProperty("replication", "database");
        return open(properties);
    }

    private Session open(Properties properties) {
        Address address = endpoint.address();
        properties.setProperty("user", address.login());
        if (!endpoint.password().reveal().isEmpty()) {
            properties.setProperty("password", endpoint.password().reveal());
        }
        properties.setProperty("ApplicationName", "crossdock");
        properties.setProperty("assumeMinServerVersion", "13");
        properties.setProperty("preferQueryMode", "simple");
        properties.setProperty("tcpKeepAlive", "true");
        properties.setProperty("socketTimeout", "20");
        properties.setProperty("gssEncMode", "disable");
        properties.setProperty("maxSendBufferSize", "65536");
        Tls.Mode mode = endpoint.tls().towards(address.host());
        properties.setProperty(
                "sslmode", mode == Tls.Mode.OFF ? "disable" : mode == Tls.Mode.VERIFY ? "verify-full" : "require");
        if (mode == Tls.Mode.VERIFY) {
            endpoint.tls()
                    .authority()
                    .ifPresentOrElse(
                            file -> properties.setProperty("sslrootcert", file.toString()),
                            () -> properties.setProperty("sslfactory", "org.postgresql.ssl.DefaultJavaSSLFactory"));
        }
        String url = "jdbc:postgresql://" + address.host() + ":"
                + address.port().orElse(USUAL_PORT) + "/" + URLEncoder.encode(address.database(), UTF_8);
        Session session = sessions.open(() -> requireNonNull(new Driver().connect(url, properties)));
        session.execute(SETTINGS);
        if (passesFence) {
            session.execute(WRITABLE);
        }
        return session;
    }

    ServerIdentity identity() {
        return control.query(
                        row -> new ServerIdentity(row.getString(1), row.getString(1) + "/" + row.getString(2)), """
                SELECT system_identifier || '/' || (SELECT oid FROM pg_database WHERE datname = current_database()),
                       extract(epoch FROM pg_postmaster_start_time())
                FROM pg_control_system()""")
                .get(0);
    }

    private static Problem.Code classify(SQLException error) {
        String state = Objects.toString(error.getSQLState(), "");
        if (state.startsWith("28")
                || state.equals("3D000")
                || state.equals("08004") && String.valueOf(error.getMessage()).contains("password")) {
            return Problem.Code.LOGIN;
        }
        if (state.startsWith("08") || state.startsWith("57P")) {
            return Problem.Code.CONNECTION;
        }
        if (Set.of("42P01", "42703", "42704").contains(state)
                || state.equals("XX000")
                        && String.valueOf(error.getMessage())
                                .matches("(?s).*(cache lookup failed|could not open relation).*")) {
            return Problem.Code.MISSING;
        }
        if (Set.of("25006", "53100").contains(state)) {
            return Problem.Code.UNWRITABLE;
        }
        if (state.equals("42501")) {
            return Problem.Code.PRIVILEGE;
        }
        return Set.of("40001", "40P01", "53300", "55006", "55P03", "72000").contains(state)
                ? Problem.Code.BUSY
                : Problem.Code.SERVER;
    }
}
