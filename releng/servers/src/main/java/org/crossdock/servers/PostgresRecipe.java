package org.crossdock.servers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import org.tukaani.xz.XZInputStream;

/**
 * PostgreSQL. A new cluster is quick to make, and has its own system identifier.
 *
 * @param copied whether each server runs from a copy of the installation, because its user cannot read that
 */
record PostgresRecipe(Path installation, boolean copied) implements Recipe {
    private static final String NOBODY = "65534";

    /** Version 17 from the binaries on the class path, unless the tests ask for another. */
    static PostgresRecipe usual() {
        return chosen().map(installation -> new PostgresRecipe(installation, false))
                .orElseGet(() ->
                        new PostgresRecipe(Cache.folder("postgresql-17.5", PostgresRecipe::unpack), Programs.AS_ROOT));
    }

    static PostgresRecipe withPostgis() {
        return new PostgresRecipe(Cache.condaForAll("postgis", "postgresql=17", "postgis"), false);
    }

    static Optional<Path> chosen() {
        return Optional.ofNullable(System.getenv("CROSSDOCK_TEST_POSTGRES"))
                .map(version -> Cache.condaForAll("postgresql-" + version, "postgresql=" + version));
    }

    @Override
    public List<String> command(Path folder, int port) {
        return program(
                folder,
                "postgres",
                "-D",
                folder.resolve("data").toString(),
                "--port=" + port,
                "--listen_addresses=127.0.0.1",
                "--unix_socket_directories=",
                "--timezone=UTC",
                "--fsync=off");
    }

    @Override
    public void initialise(Path folder, String password) throws IOException {
        Path passwordFile = Files.writeString(folder.resolve("password"), password);
        if (copied) {
            Programs.run("cp", "-RP", installation.toString(), home(folder).toString());
        }
        if (Programs.AS_ROOT) {
            Programs.run("chown", "-R", NOBODY + ":" + NOBODY, folder.toString());
        }

        List<String> initdb = program(
                folder,
                "initdb",
                "--pgdata=" + folder.resolve("data"),
                "--username=" + ThrowawayServer.USER,
                "--pwfile=" + passwordFile,
                "--auth=scram-sha-256",
                "--encoding=UTF8",
                "--locale=C",
                "--no-sync");
        Programs.run(new ProcessBuilder(initdb).directory(folder.toFile()));
        // Not on the command line, which ALTER SYSTEM could not override.
        Files.write(
                folder.resolve("data/postgresql.conf"),
                List.of(
                        "wal_level = logical",
                        "max_replication_slots = 100",
                        "max_wal_senders = 50",
                        "max_connections = 300"),
                StandardOpenOption.APPEND);
    }

    @Override
    public String stopSignal() {
        return "INT";
    }

    @Override
    public String abortSignal() {
        return "QUIT";
    }

    @Override
    public Connection connect(int port, String database, Properties login) throws SQLException {
        String url = "jdbc:postgresql://127.0.0.1:" + port + "/" + URLEncoder.encode(database, UTF_8);
        return requireNonNull(new org.postgresql.Driver().connect(url + "?reWriteBatchedInserts=true", login));
    }

    @Override
    public List<String> client(int port, String database) {
        return List.of(
                Programs.ofPostgres().resolve("psql").toString(),
                "--no-psqlrc",
                "--set=ON_ERROR_STOP=1",
                "--host=" + ThrowawayServer.HOST,
                "--port=" + port,
                "--username=" + ThrowawayServer.USER,
                database);
    }

    private Path home(Path folder) {
        return copied ? folder.resolve("postgresql") : installation;
    }

    /** PostgreSQL refuses to run as root. */
    private List<String> program(Path folder, String name, String... arguments) {
        List<String> command = new ArrayList<>();
        if (Programs.AS_ROOT) {
            command.add(Programs.require("setpriv", "install util-linux, or run this as another user than root"));
            command.addAll(List.of("--reuid=" + NOBODY, "--regid=" + NOBODY, "--clear-groups"));
        }
        command.add(home(folder).resolve("bin").resolve(name).toString());
        command.addAll(List.of(arguments));
        return command;
    }

    private static void unpack(Path folder) throws IOException {
        String system = System.getProperty("os.name").startsWith("Mac") ? "darwin" : "linux";
        String processor = System.getProperty("os.arch").equals("aarch64") ? "arm_64" : "x86_64";
        String archive = "/postgres-" + system + "-" + processor + ".txz";
        Path tar = Files.createDirectories(folder).resolve("postgres.tar");
        try (InputStream packed = PostgresRecipe.class.getResourceAsStream(archive)) {
            if (packed == null) {
                throw new SetupException(
                        "There is no embedded PostgreSQL for this machine: " + archive + " is not on the class path.");
            }
            Files.copy(new XZInputStream(new BufferedInputStream(packed)), tar);
        }
        Programs.run("tar", "-xf", tar.toString(), "-C", folder.toString());
        Files.delete(tar);
    }
}
