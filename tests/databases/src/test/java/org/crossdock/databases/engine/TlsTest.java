package org.crossdock.databases.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import org.crossdock.databases.rig.Await;
import org.crossdock.databases.rig.BothWays;
import org.crossdock.databases.rig.Database;
import org.crossdock.databases.rig.Direction;
import org.crossdock.databases.rig.MongoTrial;
import org.crossdock.databases.rig.OnServers;
import org.crossdock.databases.rig.Running;
import org.crossdock.databases.rig.Trial;
import org.crossdock.servers.ThrowawayMongo;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The task's tls keys hold for every connection, that of the log too. */
class TlsTest extends OnServers {
    @TempDir
    static Path folder;

    private static Path trusted;
    private static Path stranger;

    @BeforeAll
    static void makeCertificates() throws Exception {
        trusted = certificate("trusted");
        stranger = certificate("stranger");
    }

    @BothWays
    void aCertificateIsCheckedAgainstTheNamedAuthorityAndTheHost(Direction direction) throws Exception {
        Trial trial = trial(direction, "CREATE TABLE t (k int PRIMARY KEY)", "INSERT INTO t VALUES (1)");
        encrypt(trial.source);
        encrypt(trial.target);
        assertThat(trial.set("sources[0].tls", "verify").refusal().toString()).containsIgnoringCase("certificate");
        assertThat(trial.set("sources[0].tls-ca", stranger).refusal().toString())
                .containsIgnoringCase("certificate");
        assertThat(trial.set("sources[0].tls-ca", folder.resolve("absent.pem"))
                        .refusal()
                        .toString())
                .contains("absent.pem");
        trial.set("sources[0].tls-ca", trusted)
                .set("sources[0].url", trial.source.url().replace("127.0.0.1", "localhost"));
        assertThat(trial.refusal().toString()).containsIgnoringCase("certificate");
        trial.set("sources[0].url", trial.source.url()).set("target.tls", "require");
        List<List<String>> before = List.of(plainSessions(trial.source), plainSessions(trial.target));
        Running running = trial.start().untilStreaming();
        trial.source.execute("INSERT INTO t VALUES (2)");
        running.until("the row", progress -> progress.changes().inserts() == 1);
        assertThat(plainSessions(trial.source)).isSubsetOf(before.get(0));
        assertThat(plainSessions(trial.target)).isSubsetOf(before.get(1));
        assertThat(trial.differences()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB_TO_POSTGRES", "POSTGRES_TO_POSTGRES"})
    void aServerWithoutTlsIsRefusedWhereItIsRequired(Direction direction) {
        Trial trial = trial(direction, "CREATE TABLE t (k int PRIMARY KEY)").set("sources[0].tls", "require");
        assertThat(trial.refusal().toString()).containsIgnoringCase("tls");
    }

    private static List<String> plainSessions(Database database) {
        return database.rows(
                database.dialect(
                        "SELECT processlist_id FROM performance_schema.threads WHERE processlist_user = 'dba' AND connection_type <> 'SSL/TLS'",
                        "SELECT pid FROM pg_stat_ssl JOIN pg_stat_activity USING (pid) WHERE datname = current_database() AND NOT ssl"));
    }

    private void encrypt(Database database) throws IOException {
        Path home = database.server.folder();
        Path pem = Files.writeString(
                home.resolve("server.pem"),
                Files.readString(trusted) + Files.readString(folder.resolve("trusted.key")));
        Files.setPosixFilePermissions(
                Files.setOwner(pem, Files.getOwner(home)), PosixFilePermissions.fromString("rw-------"));
        if (database.host.isPostgres()) {
            database.execute(
                    "ALTER SYSTEM SET ssl_cert_file = '" + pem + "'", "ALTER SYSTEM SET ssl_key_file = '" + pem + "'");
            switchPostgres(database, "on");
            closing(() -> switchPostgres(database, "off"));
        } else {
            database.execute(
                    "SET GLOBAL ssl_cert = '%1$s', GLOBAL ssl_key = '%1$s', GLOBAL ssl_ca = '%1$s'".formatted(pem),
                    "ALTER INSTANCE RELOAD TLS");
        }
    }

    private static void switchPostgres(Database database, String state) {
        database.execute("ALTER SYSTEM SET ssl = " + state, "SELECT pg_reload_conf()");
        Await.until("ssl to be " + state, () -> database.value("SHOW ssl").equals(state));
    }

    @Test
    void mongoDbIsEncryptedAndItsCertificateChecked() throws Exception {
        Path own = certificate("mongo");
        Path both = Files.writeString(
                folder.resolve("mongo.both"),
                Files.readString(folder.resolve("mongo.key")) + "\n" + Files.readString(own));
        try (ThrowawayMongo source = ThrowawayMongo.standalone(
                        "tlsMode=allowTLS",
                        "tlsCertificateKeyFile=" + both,
                        "tlsCAFile=" + own,
                        "tlsAllowConnectionsWithoutCertificates");
                MongoTrial trial = new MongoTrial(source, MongoTrial.targets())
                        .set("mode", "full")
                        .insert("c", "{_id: 1}")) {
            assertThat(trial.set("sources[0].tls", "require").preview().problems())
                    .isEmpty();
            assertThat(trial.set("sources[0].tls-ca", certificate("stranger-to-mongo"))
                            .refusal()
                            .cause())
                    .containsAnyOf("certif", "PKIX");
            trial.set("sources[0].tls-ca", own).sync();
        }
    }

    /** Self-signed, for 127.0.0.1 alone. Its key lies beside it. */
    private static Path certificate(String name) throws Exception {
        Path store = folder.resolve(name + ".p12");
        Process keytool = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString(),
                        "-genkeypair",
                        "-keyalg",
                        "RSA",
                        "-alias",
                        name,
                        "-dname",
                        "CN=" + name,
                        "-ext",
                        "san=ip:127.0.0.1",
                        "-ext",
                        "bc=ca:true",
                        "-keystore",
                        store.toString(),
                        "-storepass",
                        "throwaway")
                .start();
        assertThat(keytool.waitFor()).isZero();
        char[] password = "throwaway".toCharArray();
        KeyStore keys = KeyStore.getInstance(store.toFile(), password);
        Files.writeString(
                folder.resolve(name + ".key"),
                pem("PRIVATE KEY", keys.getKey(name, password).getEncoded()));
        return Files.writeString(
                folder.resolve(name + ".pem"),
                pem("CERTIFICATE", keys.getCertificate(name).getEncoded()));
    }

    private static String pem(String label, byte[] content) {
        return "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
                .formatted(label, Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content));
    }
}
