package org.crossdock.connector.postgres;

import static org.crossdock.connector.postgres.PgDialect.SQL;

import java.util.stream.Stream;
import org.crossdock.connector.jdbc.Session;

/** The statements that give the user a right, or change a setting. Names come quoted. */
record PgFixes(Session session) {
    static final String RELOAD = "SELECT pg_reload_conf()";

    static String setting(String name, Object value) {
        return "ALTER SYSTEM SET " + name + " = " + SQL.literal(value.toString());
    }

    String alterUser(String option) {
        return "ALTER ROLE " + user() + " " + option;
    }

    String grant(String what) {
        return "GRANT " + what + " TO " + user();
    }

    String createInDatabase() {
        return grant("CREATE ON DATABASE " + database());
    }

    String createIn(String schema) {
        return session.test("SELECT true FROM pg_namespace WHERE nspname = " + SQL.literal(schema))
                ? grant("USAGE, CREATE ON SCHEMA " + SQL.quote(schema))
                : createInDatabase();
    }

    /** With the use of the relation's schema, if that is lacking too. */
    String[] access(String privileges, String relation) {
        return Stream.concat(
                        session
                                .texts(
                                        "SELECT oid::regnamespace FROM pg_namespace WHERE NOT has_schema_privilege(oid, 'USAGE') AND nspname = (parse_ident("
                                                + SQL.literal(relation) + "))[1]")
                                .stream()
                                .map(schema -> grant("USAGE ON SCHEMA " + schema)),
                        Stream.of(grant(privileges + " ON " + relation)))
                .toArray(String[]::new);
    }

    String silenceTriggers() {
        return session.majorVersion() >= 15
                ? grant("SET ON PARAMETER session_replication_role")
                : alterUser("SUPERUSER");
    }

    String database() {
        return session.text("SELECT quote_ident(current_database())");
    }

    private String user() {
        return session.text("SELECT quote_ident(current_user)");
    }
}
