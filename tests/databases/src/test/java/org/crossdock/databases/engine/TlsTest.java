package org.crossdock.databases.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.crossdock.databases.rig.BothWays;
import org.crossdock.databases.rig.Database;
import org.crossdock.databases.rig.Direction;
import org.crossdock.databases.rig.MongoTrial;
import org.crossdock.databases.rig.OnServers;
import org.crossdock.databases.rig.Running;
import org.crossdock.databases.rig.Trial;
import org.crossdock.servers.Certificate;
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

    private static Certificate trusted;
    private static Path stranger;

    @BeforeAll
    static void makeCertificates() throws Exception {
        trusted = Certificate.make(folder, "trusted");
        stranger = Certificate.make(folder, "stranger").file();
    }

    @BothWays
    void aCertificateIsCheckedAgainstTheNamedAuthorityAndTheHost(Direction direction) throws Exception {
        Trial trial = trial(direction, "CREATE TABLE t (k int PRIMARY KEY)", "INSERT INTO t VALUES (1)");
        closing(trusted.serveFrom(trial.source.server));
        closing(trusted.serveFrom(trial.target.server));
        assertThat(trial.set("sources[0].tls", "verify").refusal().toString()).containsIgnoringCase("certificate");
        assertThat(trial.set("sources[0].tls-ca", stranger).refusal().toString())
                .containsIgnoringCase("certificate");
        assertThat(trial.set("sources[0].tls-ca", folder.resolve("absent.pem"))
                        .refusal()
                        .toString())
                .contains("absent.pem", "cannot be read as certificates");
        trial.set("sources[0].tls-ca", trusted.file())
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

    @Test
    void mongoDbIsEncryptedAndItsCertificateChecked() throws Exception {
        Path own = trusted.file();
        Path both = trusted.withKeyIn(folder);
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
            assertThat(trial.set("sources[0].tls-ca", stranger).refusal().cause())
                    .containsAnyOf("certif", "PKIX");
            trial.set("sources[0].tls-ca", own).sync();
        }
    }
}
