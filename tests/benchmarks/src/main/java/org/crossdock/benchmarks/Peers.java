package org.crossdock.benchmarks;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.crossdock.servers.Product;
import org.crossdock.servers.Programs;
import org.crossdock.servers.ThrowawayServer;
import org.crossdock.servers.compare.Namespace;

/** The other tools, each with the settings that docs/performance.md gives. Passwords stay out of their arguments. */
final class Peers {
    private static final String NATIVE_USER = "peer";

    private Peers() {}

    /** Installs what is missing. */
    static void install(String... debianPackages) {
        var command =
                new ProcessBuilder(Product.repository().resolve("releng/debian").toString());
        command.command().addAll(List.of(debianPackages));
        Programs.run(command);
    }

    static Measurement pgloader(Rig rig, Namespace source, Namespace target) throws Exception {
        var command = new ProcessBuilder(
                "pgloader",
                "--root-dir",
                rig.scratch().toString(),
                source.server().url(source.database()),
                target.url());
        command.environment().put("MYSQL_PWD", source.server().password());
        command.environment().put("PGPASSWORD", target.server().password());
        return Measurement.of(command);
    }

    static Measurement pgcopydb(Rig rig, Namespace source, Namespace target) throws Exception {
        var command = new ProcessBuilder(
                "pgcopydb",
                "clone",
                "--table-jobs",
                "2",
                "--split-tables-larger-than",
                "100MB",
                "--dir",
                rig.scratch().resolve("work").toString());
        command.environment().put("PATH", Programs.ofPostgres() + File.pathSeparator + System.getenv("PATH"));
        command.environment().put("PGCOPYDB_SOURCE_PGURI", withPassword(source));
        command.environment().put("PGCOPYDB_TARGET_PGURI", withPassword(target));
        return Measurement.of(command);
    }

    static Measurement mydumper(Rig rig, Namespace source, Namespace target) throws Exception {
        String dump = rig.scratch().toString();
        Measurement both = Measurement.of(
                        mySqlClient(source, "mydumper", "-t", "4", "-r", "250000", "-B", source.database(), "-o", dump))
                .then(Measurement.of(mySqlClient(target, "myloader", "-t", "4", "--enable-binlog", "-d", dump)));
        Programs.run("rm", "-r", dump);
        return both;
    }

    static void sysbench(Namespace source, String... arguments) throws SQLException, IOException {
        withNativeUser(source);
        Programs.run(sysbench(source, NATIVE_USER, List.of(arguments)));
    }

    static ProcessBuilder sysbench(Namespace source, String user, List<String> arguments) throws IOException {
        ThrowawayServer server = source.server();
        Path login = Files.writeString(
                server.folder().resolve("sysbench.conf"), "mysql-password=" + server.password() + "\n");
        var command = new ProcessBuilder(
                "sysbench",
                "oltp_write_only",
                "--config-file=" + login,
                "--mysql-host=" + ThrowawayServer.HOST,
                "--mysql-port=" + server.port(),
                "--mysql-user=" + user,
                "--mysql-db=" + source.database());
        command.command().addAll(arguments);
        return command;
    }

    static void pgbench(Namespace database, String... arguments) {
        var command =
                new ProcessBuilder(Programs.ofPostgres().resolve("pgbench").toString(), "--dbname=" + database.url());
        command.command().addAll(List.of(arguments));
        command.environment().put("PGPASSWORD", database.server().password());
        Programs.run(command);
    }

    static String withPassword(Namespace database) {
        return database.url().replace("@", ":" + database.server().password() + "@");
    }

    private static ProcessBuilder mySqlClient(Namespace database, String... words) throws SQLException {
        ThrowawayServer server = withNativeUser(database);
        var command = new ProcessBuilder(words);
        command.command()
                .addAll(List.of("-h", ThrowawayServer.HOST, "-P", Integer.toString(server.port()), "-u", NATIVE_USER));
        command.environment().put("MYSQL_PWD", server.password());
        return command;
    }

    /** Debian's clients log in to MySQL 8.4 by the older method. */
    private static ThrowawayServer withNativeUser(Namespace database) throws SQLException {
        ThrowawayServer server = database.server();
        server.execute(
                "",
                "SET sql_log_bin = 0",
                "CREATE USER IF NOT EXISTS " + NATIVE_USER + " IDENTIFIED WITH mysql_native_password BY '"
                        + server.password() + "'",
                "GRANT ALL ON *.* TO " + NATIVE_USER);
        return server;
    }
}
