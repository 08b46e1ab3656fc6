package org.crossdock.databases.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.crossdock.databases.rig.Database;
import org.crossdock.databases.rig.Trial;
import org.crossdock.servers.Programs;
import org.crossdock.servers.ThrowawayServer;
import org.crossdock.task.Credentials;

/** Loads the rich schemas, and dumps a database's with none of the product's code. */
final class Schemas {
    /** A version of PostgreSQL, what it takes, and what an older one does. */
    private static final Pattern SINCE = Pattern.compile("/\\*(\\d\\d) (.*?)\\|(.*?)\\*/");

    private Schemas() {}

    static void loadRich(Database database) {
        String script = Database.unchecked(() -> {
            try (InputStream in = Schemas.class.getResourceAsStream(database.dialect("mysql.sql", "postgres.sql"))) {
                return new String(in.readAllBytes(), UTF_8);
            }
        });
        database.execute(SINCE.matcher(script)
                .replaceAll(choice -> choice.group(
                        database.value("SELECT current_setting('server_version_num')::int / 10000 >= "
                                                + choice.group(1))
                                        .equals("t")
                                ? 2
                                : 3))
                .split(";\n"));
    }

    static List<String> omissions(Trial trial) {
        return Trial.ENGINE.preview(trial.task(), Credentials.STANDARD).omissions();
    }

    /** Without owners and grants, and in MySQL without the database's name. */
    static String dump(Database database) {
        return database.host.isPostgres() ? pgDump(database) : showCreate(database);
    }

    private static String pgDump(Database database) {
        ThrowawayServer server = database.host.server();
        var command = new ProcessBuilder(
                Programs.ofPostgres().resolve("pg_dump").toString(),
                "--schema-only",
                "--no-owner",
                "--no-privileges",
                "--no-publications",
                "--exclude-schema=crossdock_meta",
                server.url(database.name));
        command.environment().put("PGPASSWORD", server.password());
        // From version 18 a NOT NULL has a name. One that a table also inherits gets the parent's, as the manual says.
        return Programs.run(command)
                .replace("CONSTRAINT person_id_not_null NOT NULL", "NOT NULL")
                .replaceAll("(?m)^(--|\\\\(un)?restrict ).*\n|^\n", "");
    }

    private static String showCreate(Database database) {
        List<String> lines = new ArrayList<>();
        for (String object : database.rows("""
                SELECT concat('TABLE `', table_name, '`') FROM information_schema.tables WHERE table_schema = database()
                UNION ALL SELECT concat(routine_type, ' `', routine_name, '`') FROM information_schema.routines WHERE routine_schema = database()
                UNION ALL SELECT concat('EVENT `', event_name, '`') FROM information_schema.events WHERE event_schema = database() ORDER BY 1""")) {
            lines.addAll(database.rows("SHOW CREATE " + object));
        }
        lines.addAll(database.rows("""
                SELECT trigger_name, event_object_table, action_timing, event_manipulation, action_order, action_statement, sql_mode, definer, collation_connection
                FROM information_schema.triggers WHERE trigger_schema = database() ORDER BY 1"""));
        return String.join("\n", lines).replaceAll("[`\"]" + database.name + "[`\"]\\.", "");
    }
}
