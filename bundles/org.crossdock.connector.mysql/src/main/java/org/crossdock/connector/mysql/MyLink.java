package org.crossdock.connector.mysql;

import com.mysql.cj.jdbc.NonRegisteringDriver;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.Certificate;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.crossdock.connector.jdbc.Session;
import org.crossdock.connector.jdbc.Sessions;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Endpoint;
import org.crossdock.spi.Problem;
import org.crossdock.spi.ServerIdentity;
import org.crossdock.spi.Tls;
import org.crossdock.spi.Trust;

/** Logs in to one server. Every session is strict and in UTC, whatever the server's defaults. */
final class MyLink {
    static final int USUAL_PORT = 3306;

    private static final String YEAR = "31536000";
    static final String STRICT_IN_UTC =
            "SET sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,ALLOW_INVALID_DATES,NO_ENGINE_SUBSTITUTION', time_zone = '+00:00'";
    private static final String SETTINGS = STRICT_IN_UTC
            + ", lc_messages = 'en_US', sql_quote_show_create = 1, sql_safe_updates = 0, sql_auto_is_null = 0, sql_big_selects = 1, sql_notes = 1, unique_checks = 1, "
            + " sql_select_limit = 18446744073709551615, completion_type = 0, wait_timeout = " + YEAR
            + ", net_write_timeout = " + YEAR + ", net_read_timeout = 600, ";

    /** Certificates are public, but the driver's store must have a password. */
    private static final String TRUST_STORE_PASSWORD = "public";

    /** By what they hold. Each attempt makes a new link, and a long outage would otherwise fill the temporary folder. */
    private static final Map<Set<Certificate>, Path> TRUST_STORES = new HashMap<>();

    final Sessions sessions;
    final Session control;
    final String version;
    final Charsets charsets;

    /** Whether read_only is a cutover's fence, which this user's writes are meant to pass. */
    volatile boolean passesFence;

    private final Endpoint endpoint;
    private final Properties properties = new Properties();

    MyLink(Endpoint endpoint) {
        this.endpoint = endpoint;
        sessions = new Sessions(endpoint.address(), MyLink::classify, new MyBackends());
        configure();
        control = connect();
        version = control.text("SELECT VERSION()");
        charsets = new Charsets(prepare(control));
    }

    boolean isMariaDb() {
        return version.contains("MariaDB");
    }

    /** Whether this is MySQL, in at least the given version. */
    boolean isMySql(int major, int minor, int patch) {
        int[] parts = Arrays.stream(version.split("\\D", -1))
                .limit(3)
                .mapToInt(Integer::parseInt)
                .toArray();
        return !isMariaDb() && Arrays.compare(parts, new int[] {major, minor, patch}) >= 0;
    }

    /** The statement that changes a setting of the server: for good, where the server can store it. */
    String setting(String name, Object value) {
        return "SET " + (isMySql(8, 0, 0) ? "PERSIST " : "GLOBAL ") + name + " = " + value;
    }

    /** Those of these settings that the server has. */
    Map<String, String> variables(String... names) {
        return control
                .query(
                        row -> Map.entry(row.getString(1), row.getString(2)),
                        "SHOW GLOBAL VARIABLES WHERE variable_name IN ('" + String.join("', '", names) + "')")
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    MyDialect dialect() {
        return isMySql(8, 0, 19) ? MyDialect.WITH_ROW_ALIAS : MyDialect.SQL;
    }

    Session open() {
        return prepare(connect());
    }

    /** A session that makes tables as they are written. Without checks a foreign key is added in place; with them the table would be copied. */
    Session openForDdl() {
        Session session = open();
        // Setting this takes an administrator's privilege, even to the value that it has.
        boolean addsKeys = isMySql(8, 0, 30) && session.test("SELECT @@sql_generate_invisible_primary_key");
        session.execute("SET foreign_key_checks = 0, explicit_defaults_for_timestamp = 1"
                + (addsKeys ? ", sql_generate_invisible_primary_key = 0" : ""));
        return session;
    }

    private Session connect() {
        String url = "jdbc:mysql://" + endpoint.address().host() + ":"
                + endpoint.address().port().orElse(USUAL_PORT) + "/";
        return sessions.open(() -> new NonRegisteringDriver().connect(url, properties));
    }

    private Session prepare(Session session) {
        session.execute(SETTINGS
                + (isMariaDb()
                        ? "max_statement_time = 0, idle_transaction_timeout = 0, idle_readonly_transaction_timeout = 0, idle_write_transaction_timeout = 0"
                        : "max_execution_time = 0, range_optimizer_max_mem_size = 0"
                                + (isMySql(8, 0, 0) ? ", information_schema_stats_expiry = 0" : "")));
        return session;
    }

    private void configure() {
        Tls.Mode mode = endpoint.tls().towards(endpoint.address().host());
        properties.setProperty("user", endpoint.address().login());
        properties.setProperty("password", endpoint.password().reveal());
        properties.setProperty("characterEncoding", "UTF-8");
        properties.setProperty("connectTimeout", "10000");
        properties.setProperty("socketTimeout", "20000");
        properties.setProperty("jdbcCompliantTruncation", "false");
        properties.setProperty("openTelemetry", "DISABLED");
        properties.setProperty("connectionAttributes", "program_name:crossdock");
        // Rows for LOAD DATA come from memory. No file lies under this path, so no server can ask for one.
        properties.setProperty("allowLoadLocalInfileInPath", "/nonexistent/" + UUID.randomUUID());
        properties.setProperty(
                "sslMode",
                mode == Tls.Mode.OFF ? "DISABLED" : mode == Tls.Mode.VERIFY ? "VERIFY_IDENTITY" : "REQUIRED");
        properties.setProperty("allowPublicKeyRetrieval", Boolean.toString(mode == Tls.Mode.OFF));
        endpoint.tls().authority().filter(file -> mode == Tls.Mode.VERIFY).ifPresent(file -> {
            properties.setProperty(
                    "trustCertificateKeyStoreUrl", trustStore(file).toUri().toString());
            properties.setProperty("trustCertificateKeyStoreType", "PKCS12");
            properties.setProperty("trustCertificateKeyStorePassword", TRUST_STORE_PASSWORD);
        });
    }

    /** The driver reads no PEM. */
    private static synchronized Path trustStore(Path authority) {
        try {
            Set<Certificate> certificates = Trust.certificates(authority);
            Path made = TRUST_STORES.get(certificates);
            if (made != null && Files.exists(made)) {
                return made;
            }

            Path file = Files.createTempFile("crossdock-trust", ".p12");
            file.toFile().deleteOnExit();
            try (OutputStream out = Files.newOutputStream(file)) {
                Trust.store(certificates).store(out, TRUST_STORE_PASSWORD.toCharArray());
            }
            TRUST_STORES.put(certificates, file);
            return file;
        } catch (IOException | GeneralSecurityException e) {
            throw Trust.unreadable(authority.toString(), e);
        }
    }

    /** MariaDB has no id of its own for a server. */
    ServerIdentity identity() {
        String id = control.text(
                isMariaDb() ? "SELECT CONCAT_WS('/', @@server_id, @@hostname, @@datadir)" : "SELECT @@server_uuid");
        return new ServerIdentity(id, id);
    }

    static boolean failedWith(CrossdockException failure, Integer... codes) {
        return Session.origin(failure)
                .filter(error -> List.of(codes).contains(error.getErrorCode()))
                .isPresent();
    }

    private static Problem.Code classify(SQLException error) {
        return switch (error.getErrorCode()) {
            case 1045, 1130, 1698, 1820, 1862, 3118, 3159, 3955, 4151 -> Problem.Code.LOGIN;
            case 1044, 1142, 1143, 1227 -> Problem.Code.PRIVILEGE;
            // No room for another connection, thread, transaction or statement.
            case 1040, 1135, 1203, 1226, 1461, 1637 -> Problem.Code.BUSY;
            // A conflict with another transaction, here or in a cluster, or with a change of schema.
            case 1020, 1205, 1213, 1412, 1615, 3101 -> Problem.Code.BUSY;
            // A full disk in its several forms, and the ways of being read-only.
            case 1021, 1114, 1792, 1836, 3675 -> Problem.Code.UNWRITABLE;
            case 3, 1026, 1030, 1180, 1290 ->
                String.valueOf(error.getMessage())
                                .matches("(?s).*(read-only|No space left|(errno|error|Errcode):? 28\\b).*")
                        ? Problem.Code.UNWRITABLE
                        : Problem.Code.SERVER;
            case 1053, 1317, 1927, 4031 -> Problem.Code.CONNECTION;
            case 1049, 1054, 1146 -> Problem.Code.MISSING;

            default ->
                String.valueOf(error.getSQLState()).startsWith("08") || isLeftOfLostConnection(error)
                        ? Problem.Code.CONNECTION
                        : Problem.Code.SERVER;
        };
    }

    /** The driver closes all statements when another thread that shares their connection finds it lost. */
    private static boolean isLeftOfLostConnection(SQLException error) {
        return error.getErrorCode() == 0
                && String.valueOf(error.getMessage()).matches(".* after (statement|ResultSet) closed\\.?");
    }

    String timeZone() {
        return control.text("SELECT IF(@@global.time_zone = 'SYSTEM', @@system_time_zone, @@global.time_zone)");
    }
}
