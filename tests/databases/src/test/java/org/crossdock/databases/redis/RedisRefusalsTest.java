package org.crossdock.databases.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import org.crossdock.databases.rig.Await;
import org.crossdock.databases.rig.Driven;
import org.crossdock.databases.rig.Host;
import org.crossdock.databases.rig.OnServers;
import org.crossdock.databases.rig.Running;
import org.crossdock.databases.rig.Trial;
import org.crossdock.servers.Programs;
import org.crossdock.servers.RedisClient;
import org.crossdock.servers.RedisServer;
import org.crossdock.servers.ThrowawayServer;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.TableName;
import org.crossdock.task.Credentials;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RedisRefusalsTest extends OnServers {
    private final RedisTrial trial = closing(new RedisTrial());

    @Test
    void aClusterIsRefusedByName() {
        RedisServer node =
                closing(RedisServer.start("7.4", "cluster-enabled yes", "cluster-port " + ThrowawayServer.freePort()));
        trial.set("sources[0].url", node.url()).set("sources[0].password", node.password());
        assertThat(trial.refusal().cause()).contains("Redis Cluster");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            stream: {two-way: true}                                | stream.two-way
            stream: {check: true}                                  | stream.check
            rows: [{table: '0.*', where: 'a = 1'}]                 | support rows
            copy: {require-read-only: true}                        | read-only
            routes: [{from: '0.*', to: '16.*'}]                    | databases 0 to 15
            routes: [{from: '0.*', to: '1.*'}]                     | merge shards
            keys: {include: ['a[b']}                               | not closed
            keys: {ignore-commands: [flushal]}                     | no command flushal
            """)
    void whatIsNotSupportedIsRefusedByName(String yaml, String words) {
        assertThat(trial.with(yaml).refusal().toString()).contains(words);
    }

    @Test
    void aTargetThatCouldLoseKeysIsRefused() {
        trial.target.run(2, "SET precious 1");
        assertThat(trial.refusal().subject()).isEqualTo("2.keys");
        trial.target.run(2, "FLUSHDB", "CONFIG SET maxmemory 1gb maxmemory-policy allkeys-lru");
        assertThat(trial.refusal().cause()).contains("allkeys-lru");
        assertThat(trial.set("target.url", trial.target.url() + "/3").refusal().cause())
                .contains("names a database");
        trial.set("target.url", trial.source.url()).set("target.password", trial.source.password());
        assertThat(trial.refusal().code()).isEqualTo(Problem.Code.TARGET_IS_SOURCE);
    }

    @Test
    void redisAndSqlDoNotMix() {
        ThrowawayServer postgres = Host.POSTGRES.server();
        trial.set("target.url", postgres.url()).set("target.password", postgres.password());
        assertThat(trial.refusal().cause()).contains("between Redis and postgres");
    }

    @Test
    void theDocumentedPrivilegesAreNeededAndEnough() {
        trial.source.run(0, "SET a 1", "ACL SETUSER mover on >plain ~* +@read +@connection +@transaction +info");
        trial.set("sources[0].url", trial.source.url().replace("//", "//mover@"));
        assertThat(trial.refusal().toString()).contains("refused the login").doesNotContain(trial.source.password());
        assertThat(trial.set("sources[0].password", "plain").refusal().remedy()).contains("+psync");
        trial.source.run(0, "ACL SETUSER mover +psync +replconf");
        trial.sync();
        trial.source.run(0, "INCR a", "EXPIRE a 900");
        trial.sync();
    }

    @Test
    void aFlushThatTheTargetForbidsIsNeverPassedOver() {
        trial.target.run(0, "ACL SETUSER writer on >plain ~* &* +@all -flushdb");
        trial.set("target.url", trial.target.url().replace("//", "//writer@")).set("target.password", "plain");
        trial.source.run(0, "SET a 1");
        trial.sync();
        trial.source.run(0, "FLUSHDB", "SET b 2");
        assertThat(List.of(trial.stop(), trial.stop()))
                .allMatch(problem -> problem.remedy().contains("+flushdb"));
        trial.target.run(0, "ACL SETUSER writer +flushdb");
        trial.sync();
    }

    @Test
    void aSecondRunnerAndAChangeOfDatabasesAreRefused() {
        Running first = trial.stream();
        assertThat(trial.stop().code()).isEqualTo(Problem.Code.ALREADY_RUNNING);
        first.stop();
        assertThatThrownBy(() -> Trial.ENGINE.copyAgain(trial.task(), Credentials.STANDARD, new TableName("0", "keys")))
                .hasMessageContaining("does not support");
        assertThat(trial.set("tables.include[2]", "3.*").refusal().cause()).contains("has begun");
    }

    @Test
    void tlsChecksTheCertificateWhereAsked(@TempDir Path folder) {
        for (String name : List.of("own", "other")) {
            Programs.run(("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=" + name
                            + " -addext subjectAltName=IP:127.0.0.1 -keyout " + folder.resolve(name + ".key") + " -out "
                            + folder.resolve(name + ".pem"))
                    .split(" "));
        }
        int port = ThrowawayServer.freePort();
        trial.source.run(
                0,
                "SET a 1",
                "CONFIG SET tls-cert-file %s tls-key-file %s tls-auth-clients no tls-port %s"
                        .formatted(folder.resolve("own.pem"), folder.resolve("own.key"), port));
        trial.set("sources[0].url", "rediss://127.0.0.1:" + port).sync();
        assertThat(trial.set("sources[0].tls-ca", folder.resolve("other.pem"))
                        .refusal()
                        .cause())
                .contains("TLS");
        trial.source.run(0, "INCR a");
        trial.set("sources[0].tls-ca", folder.resolve("own.pem")).sync();
    }

    @Test
    void aReplicaIsNotCopiedOverItsOwnPrimary() {
        trial.target.run(0, "SET precious 1");
        trial.source.run(
                0, "CONFIG SET masterauth " + trial.target.password(), "REPLICAOF 127.0.0.1 " + trial.target.port());
        Await.until("the replica", () -> trial.source.info("master_link_status").equals("up"));

        assertThat(trial.set("mode", "full")
                        .set("copy.existing", "truncate")
                        .refusal()
                        .code())
                .isEqualTo(Problem.Code.TARGET_IS_SOURCE);
    }

    @Test
    void aServerWithNoRoomForAnotherClientIsWaitedFor() {
        try (RedisClient only = trial.source.connect(0)) {
            only.call("CONFIG", "SET", "maxclients", 1);

            assertThatThrownBy(() -> Driven.ENGINE.browse(Credentials.STANDARD.endpoint(
                            trial.task().sources().get(0).server())))
                    .isInstanceOfSatisfying(
                            CrossdockException.class,
                            failure -> assertThat(failure.problems()).allMatch(Problem::retriable));
        }
    }

    @Test
    void keysPastTheLastDatabaseThatIsReadAreNotLeftBehind() {
        RedisServer wide = closing(RedisServer.start("7.4", "databases 2000"));
        wide.run(1024, "SET far 1");
        trial.set("sources[0].url", wide.url()).set("sources[0].password", wide.password());

        assertThat(trial.refusal().cause()).contains("past 1023");
    }
}
