package org.crossdock.servers.compare;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Consumer;
import org.crossdock.servers.ServerKind;
import org.crossdock.servers.ThrowawayServer;
import org.jspecify.annotations.Nullable;

/** A MySQL database, or a schema of a PostgreSQL database. */
public record Namespace(ThrowawayServer server, String database, String name) {
    /** The MySQL database, or the schema {@code public} of the PostgreSQL database. */
    public static Namespace of(ThrowawayServer server, String database) {
        return new Namespace(server, database, server.kind() == ServerKind.POSTGRES ? "public" : database);
    }

    /** The server's URL for a task file, in which only PostgreSQL needs the database. */
    public String url() {
        return isPostgres() ? server.url(database) : server.url();
    }

    /** Its tables by name. A partition counts as part of its table. */
    public List<String> tables() throws SQLException {
        String sql = isPostgres()
                ? """
                  SELECT relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
                  WHERE nspname = ? AND relkind IN ('r', 'p') AND NOT relispartition"""
                : "SELECT table_name FROM information_schema.tables WHERE table_schema = ? AND table_type <> 'VIEW'";
        return ask(sql, name).stream().map(row -> row.get(0)).sorted().toList();
    }

    /** The type of each column, by name; none where there is no such table or view. */
    Map<String, String> columns(String table) throws SQLException {
        String sql =
                "SELECT column_name, data_type FROM information_schema.columns WHERE table_schema = ? AND table_name = ? ORDER BY ordinal_position";
        Map<String, String> columns = new LinkedHashMap<>();
        ask(sql, name, table).forEach(row -> columns.put(row.get(0), row.get(1)));
        return columns;
    }

    /** Hands over each row of the table, with every column read in its form. */
    void scan(String table, Map<String, Form> columns, Consumer<List<@Nullable String>> rows) throws SQLException {
        ServerKind kind = server.kind();
        StringJoiner values = new StringJoiner(", ");
        columns.forEach((column, form) -> values.add(form.select(kind.quote(column), isPostgres())));
        try (Connection connection = server.connect(database);
                Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(
                    isPostgres()
                            ? "SET timezone = 'UTC'; SET extra_float_digits = 3; SET intervalstyle = postgres"
                            : "SET time_zone = '+00:00', sql_mode = ''");
            ResultSet result =
                    statement.executeQuery("SELECT " + values + " FROM " + kind.quote(name) + "." + kind.quote(table));
            while (result.next()) {
                List<@Nullable String> row = new ArrayList<>();
                for (Form form : columns.values()) {
                    row.add(form.read(result, row.size() + 1));
                }
                rows.accept(row);
            }
        }
    }

    public boolean isPostgres() {
        return server.kind() == ServerKind.POSTGRES;
    }

    private List<List<String>> ask(String sql, String... parameters) throws SQLException {
        try (Connection connection = server.connect(database);
                PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setString(i + 1, parameters[i]);
            }
            ResultSet result = statement.executeQuery();
            List<List<String>> rows = new ArrayList<>();
            while (result.next()) {
                List<String> row = new ArrayList<>();
                while (row.size() < result.getMetaData().getColumnCount()) {
                    row.add(result.getString(row.size() + 1));
                }
                rows.add(row);
            }
            return rows;
        }
    }
}
