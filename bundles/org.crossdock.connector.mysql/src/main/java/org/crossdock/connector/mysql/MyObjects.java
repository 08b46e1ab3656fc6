package org.crossdock.connector.mysql;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.crossdock.connector.mysql.MyDialect.SQL;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.crossdock.connector.jdbc.Mentions;
import org.crossdock.connector.jdbc.Session;
import org.crossdock.connector.mysql.SqlText.Token;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.schema.SchemaObject;
import org.crossdock.spi.schema.SchemaObject.Id;
import org.crossdock.spi.schema.SchemaObject.Kind;
import org.crossdock.spi.schema.TableName;

/** Reads all that a database holds besides tables. Each object comes with the settings under which it was made. */
final class MyObjects {
    private static final String LIST = """
            SELECT CAST(table_type AS CHAR), CAST(table_name AS CHAR), '', 0 FROM information_schema.tables WHERE table_schema = %1$s AND table_type IN ('VIEW', 'SEQUENCE')
            UNION ALL SELECT CAST(routine_type AS CHAR), CAST(routine_name AS CHAR), '', 0 FROM information_schema.routines WHERE routine_schema = %1$s
            UNION ALL SELECT 'trigger', CAST(trigger_name AS CHAR), CAST(event_object_table AS CHAR), action_order FROM information_schema.triggers WHERE trigger_schema = %1$s
            UNION ALL SELECT 'event', CAST(event_name AS CHAR), '', 0 FROM information_schema.events WHERE event_schema = %1$s ORDER BY 4, 1, 2""";

    private final Session session;
    private final Map<TableName, Id> relations = new HashMap<>();

    /** An object as information_schema lists it, with its table if it is a trigger. */
    record Entry(String noun, TableName name, String table) {}

    MyObjects(Session session) {
        this.session = session;
    }

    static List<Entry> list(Session session, String database) {
        return session.query(
                row -> new Entry(
                        row.getString(1).toLowerCase(Locale.ROOT),
                        new TableName(database, row.getString(2)),
                        row.getString(3)),
                LIST.formatted(SQL.literal(database)));
    }

    List<SchemaObject> read(Collection<String> databases) {
        List<Entry> entries = databases.stream()
                .flatMap(database -> list(session, database).stream())
                .toList();
        if (!entries.isEmpty()) {
            session.query(
                            row -> new Id(
                                    row.getString(3).endsWith("VIEW")
                                            ? Kind.VIEW
                                            : row.getString(3).equals("SEQUENCE") ? Kind.SEQUENCE : Kind.TABLE,
                                    new TableName(row.getString(1), row.getString(2)),
                                    ""),
                            "SELECT table_schema, table_name, table_type FROM information_schema.tables WHERE table_schema NOT IN ('mysql', 'sys', 'information_schema', 'performance_schema')")
                    .forEach(id -> relations.put(id.name(), id));
        }
        return Stream.concat(
                        databases.stream().flatMap(name -> database(name).stream()),
                        entries.stream().flatMap(this::withSchedule))
                .toList();
    }

    private List<SchemaObject> database(String name) {
        return session.query(
                row -> new SchemaObject(
                        new Id(Kind.NAMESPACE, new TableName(name, ""), ""),
                        "the default character set of database",
                        Optional.empty(),
                        Set.of(),
                        List.of(" CHARACTER SET " + row.getString(1) + " COLLATE " + row.getString(2)),
                        "",
                        Set.of(),
                        ""),
                "SELECT default_character_set_name, default_collation_name FROM information_schema.schemata WHERE schema_name = "
                        + SQL.literal(name));
    }

    private Stream<SchemaObject> withSchedule(Entry entry) {
        Map<String, String> shown = show(entry);
        SchemaObject object = object(entry, shown);
        String sql = shown.getOrDefault("sql", "");
        if (object.kind() != Kind.EVENT || sql.equals(object.body())) {
            return Stream.of(object);
        }
        // An ALTER would otherwise give the event our own user and settings.
        List<Token> tokens = SqlText.tokens(sql);
        String definer = sql.substring(
                tokens.get(0).end(),
                tokens.get(SqlText.after(tokens, "EVENT").orElseThrow() - 1).end());
        return Stream.of(
                object,
                new SchemaObject(
                        new Id(Kind.SCHEDULE, entry.name(), ""),
                        "the schedule",
                        Optional.of(object.id()),
                        Set.of(),
                        List.of(
                                settings(shown),
                                "ALTER" + definer + " " + SQL.quote(entry.name().name()) + " ENABLE"),
                        "",
                        Set.of(),
                        ""));
    }

    private SchemaObject object(Entry entry, Map<String, String> shown) {
        TableName name = entry.name();
        TableName table = new TableName(name.namespace(), entry.table());
        Id id = switch (entry.noun()) {
            case "view" -> new Id(Kind.VIEW, name, "");
            case "sequence" -> new Id(Kind.SEQUENCE, name, "");
            case "event" -> new Id(Kind.EVENT, name, "");
            case "trigger" -> new Id(Kind.GUARD, table, name.name());
            case "function" -> new Id(Kind.ROUTINE, name, "()");
            case "procedure" -> new Id(Kind.ROUTINE, name, "");
            default -> new Id(Kind.ROUTINE, name, " (" + entry.noun() + ")");
        };
        Optional<Id> owner = Optional.of(Id.table(table)).filter(unused -> id.kind() == Kind.GUARD);
        String sql = shown.getOrDefault("sql", "");
        if (sql.isEmpty()) {
            return new SchemaObject(
                    id,
                    entry.noun(),
                    owner,
                    Set.of(),
                    List.of(),
                    "",
                    Set.of(),
                    "whose definition the user may not read");
        }
        if (id.kind() == Kind.VIEW || id.kind() == Kind.SEQUENCE) {
            Set<Id> needs = SqlText.qualified(sql).stream()
                    .filter(named -> !named.name().equals(name))
                    .flatMap(named -> Stream.ofNullable(relations.get(named.name())))
                    .collect(Collectors.toCollection(LinkedHashSet::new));
            return new SchemaObject(
                    id, entry.noun(), owner, needs, List.of(settings(shown), withBareAliases(sql)), "", Set.of(), "");
        }
        String statement = id.kind() == Kind.GUARD ? unqualified(sql) : id.kind() == Kind.EVENT ? disabled(sql) : sql;
        Set<Id> mentions = Mentions.in(statement, name.namespace(), relations, word -> word);
        owner.ifPresent(mentions::add);
        return new SchemaObject(
                id, entry.noun(), owner, Set.of(), List.of(settings(shown), statement), statement, mentions, "");
    }

    /** The columns of SHOW CREATE, with the statement under "sql"; none if the user may not see them. */
    private Map<String, String> show(Entry entry) {
        try {
            return session.query(MyObjects::columns, "SHOW CREATE " + entry.noun() + " " + SQL.quote(entry.name()))
                    .get(0);
        } catch (CrossdockException failure) {
            failure.throwIfRetriable();
            return Map.of();
        }
    }

    private static Map<String, String> columns(ResultSet row) throws SQLException {
        Map<String, String> columns = new HashMap<>();
        for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
            String label = row.getMetaData().getColumnLabel(i);
            columns.put(
                    label.matches("Create .*|SQL Original Statement") ? "sql" : label,
                    Objects.toString(row.getString(i), ""));
        }
        return columns;
    }

    /** Statements travel as UTF-8, so the client's character set can be the original one only where that reads them alike. */
    private static String settings(Map<String, String> shown) {
        String client = shown.getOrDefault("character_set_client", "utf8mb4");
        boolean alike = client.startsWith("utf8") || US_ASCII.newEncoder().canEncode(shown.getOrDefault("sql", ""));
        return "SET sql_mode = " + SQL.literal(shown.getOrDefault("sql_mode", ""))
                + ", character_set_client = " + SQL.literal(alike ? client : "utf8mb4")
                + ", collation_connection = "
                + SQL.literal(shown.getOrDefault("collation_connection", "utf8mb4_general_ci"))
                + (shown.containsKey("time_zone") ? ", time_zone = " + SQL.literal(shown.get("time_zone")) : "");
    }

    /** The server shows a view's alias with a database before it, which no route would follow. */
    private String withBareAliases(String view) {
        return SqlText.rewritten(
                view,
                named -> Optional.of(SQL.quote(named.name().name()))
                        .filter(alias -> view.startsWith(".", named.end()) && !relations.containsKey(named.name())));
    }

    /** A trigger is shown as it was typed, perhaps with its database before its own name and its table's. */
    private static String unqualified(String trigger) {
        List<Token> tokens = SqlText.tokens(trigger);
        StringBuilder sql = new StringBuilder(trigger);
        int head = SqlText.after(tokens, "TRIGGER").orElseThrow();
        for (int i = SqlText.after(tokens, "FOR", "EACH", "ROW").orElseThrow() - 1; i > head; i--) {
            if (tokens.get(i).is(".")) {
                sql.delete(tokens.get(i - 1).start(), tokens.get(i).end());
            }
        }
        return sql.toString();
    }

    private static String disabled(String event) {
        List<Token> tokens = SqlText.tokens(event);
        Token state = tokens.get(SqlText.after(tokens, "PRESERVE").orElseThrow());
        return state.is("ENABLE")
                ? event.substring(0, state.start()) + "DISABLE" + event.substring(state.end())
                : event;
    }
}
