package org.crossdock.servers;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.ThreadLocalRandom;

/** MySQL or MariaDB. Their data folders are slow to make, so each server starts from a copy of a cached one. */
record MySqlRecipe(String daemon, String program, Path template, List<String> settings) implements Recipe {
    private static final String AS_THIS_USER = "--user=" + System.getProperty("user.name");

    static MySqlRecipe mysql() {
        String version = System.getenv().getOrDefault("CROSSDOCK_TEST_MYSQL", "8.4");
        String daemon = Cache.conda("mysql-" + version, "mysql-server=" + version, "mysql-client=" + version)
                .resolve("bin/mysqld")
                .toString();
        Path template = Cache.folder("mysql-" + version + "-data", data -> {
            Programs.run(
                    daemon,
                    "--no-defaults",
                    "--initialize-insecure",
                    "--skip-log-bin",
                    "--character-set-server=utf8mb4",
                    AS_THIS_USER,
                    "--datadir=" + data);
            // Without this file every copy draws its own server_uuid.
            Files.delete(data.resolve("auto.cnf"));
        });
        return new MySqlRecipe(
                daemon,
                Path.of(daemon).resolveSibling("mysql").toString(),
                template,
                List.of(
                        "--mysqlx=OFF",
                        "--gtid_mode=ON",
                        "--enforce_gtid_consistency=ON",
                        "--collation_server=utf8mb4_0900_ai_ci"));
    }

    static MySqlRecipe mariadb() {
        String remedy = "install Debian's mariadb-server-core and mariadb-server";
        String daemon = Programs.require("mariadbd", remedy);
        Path template = Cache.folder(
                "mariadb-data",
                data -> Programs.run(
                        Programs.require("mariadb-install-db", remedy),
                        "--no-defaults",
                        "--skip-test-db",
                        AS_THIS_USER,
                        "--datadir=" + data));
        return new MySqlRecipe(daemon, "mariadb", template, List.of("--binlog_format=ROW"));
    }

    @Override
    public List<String> command(Path folder, int port) {
        List<String> command = new ArrayList<>(List.of(
                daemon,
                "--no-defaults",
                AS_THIS_USER,
                "--datadir=" + folder.resolve("data"),
                "--tmpdir=" + folder,
                "--socket=" + folder.resolve("socket"),
                "--init_file=" + folder.resolve("login.sql"),
                "--port=" + port,
                "--bind_address=127.0.0.1",
                "--server_id=" + ThreadLocalRandom.current().nextInt(1, Integer.MAX_VALUE),
                "--log_bin=binlog",
                "--character_set_server=utf8mb4",
                "--max_connections=300",
                "--sync_binlog=0",
                "--innodb_flush_log_at_trx_commit=2"));
        command.addAll(settings);
        return command;
    }

    @Override
    public void initialise(Path folder, String password) throws IOException {
        Programs.run("cp", "-R", template.toString(), folder.resolve("data").toString());
        Files.writeString(folder.resolve("login.sql"), """
                SET sql_log_bin = 0;
                CREATE USER IF NOT EXISTS %1$s IDENTIFIED BY '%2$s';
                GRANT ALL ON *.* TO %1$s WITH GRANT OPTION;
                ALTER USER root@localhost ACCOUNT LOCK;
                """.formatted(ThrowawayServer.USER, password));
    }

    @Override
    public String stopSignal() {
        return "TERM";
    }

    @Override
    public String abortSignal() {
        return "KILL";
    }

    @Override
    public Connection connect(int port, String database, Properties login) throws SQLException {
        login.setProperty("dbname", database);
        String options =
                "sslMode=DISABLED&allowPublicKeyRetrieval=true&allowMultiQueries=true&rewriteBatchedStatements=true";
        return new com.mysql.cj.jdbc.NonRegisteringDriver()
                .connect("jdbc:mysql://127.0.0.1:" + port + "/?" + options, login);
    }

    @Override
    public List<String> client(int port, String database) {
        return List.of(
                program,
                "--no-defaults",
                "--host=" + ThrowawayServer.HOST,
                "--port=" + port,
                "--user=" + ThrowawayServer.USER,
                database);
    }
}
