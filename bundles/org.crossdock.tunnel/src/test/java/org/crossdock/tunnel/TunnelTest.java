package org.crossdock.tunnel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.config.keys.PublicKeyEntry;
import org.apache.sshd.common.config.keys.writer.openssh.OpenSSHKeyEncryptionContext;
import org.apache.sshd.common.config.keys.writer.openssh.OpenSSHKeyPairResourceWriter;
import org.apache.sshd.common.keyprovider.KeyPairProvider;
import org.apache.sshd.server.SshServer;
import org.apache.sshd.server.forward.AcceptAllForwardingFilter;
import org.apache.sshd.server.forward.RejectAllForwardingFilter;
import org.crossdock.spi.Address;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Endpoint;
import org.crossdock.spi.Problem;
import org.crossdock.spi.Secret;
import org.crossdock.spi.SshTunnel;
import org.crossdock.spi.Tls;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The far end is an echo server, so that every byte can be checked. */
@Timeout(60)
class TunnelTest {
    private static final String LOOPBACK = "127.0.0.1";

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final SshServer sshd = SshServer.setUpDefaultServer();
    private KeyPair hostKey;
    private ServerSocket echo;
    private Path knownHosts;
    private String hostName;

    @TempDir
    Path folder;

    @BeforeEach
    void start() throws Exception {
        echo = new ServerSocket(0, 50, InetAddress.getByName(LOOPBACK));
        threads.submit(() -> {
            while (true) {
                Socket socket = echo.accept();
                threads.submit(() -> {
                    try (socket) {
                        return socket.getInputStream().transferTo(socket.getOutputStream());
                    }
                });
            }
        });
        hostKey = KeyUtils.generateKeyPair("ssh-ed25519", 256);
        sshd.setHost(LOOPBACK);
        // The client would rather have the other key, which is not the known one.
        sshd.setKeyPairProvider(KeyPairProvider.wrap(KeyUtils.generateKeyPair("ecdsa-sha2-nistp256", 256), hostKey));
        sshd.setPasswordAuthenticator((user, password, session) -> password.equals("right"));
        sshd.setForwardingFilter(AcceptAllForwardingFilter.INSTANCE);
        sshd.start();
        hostName = "[127.0.0.1]:" + sshd.getPort();
        knownHosts =
                Files.writeString(folder.resolve("known_hosts"), "# hosts\r\ndamaged\r\n" + line(hostName, hostKey));
    }

    @AfterEach
    void stop() throws IOException {
        sshd.stop(true);
        echo.close();
        threads.shutdownNow();
    }

    @Test
    void carriesSeveralConnectionsByteForByte() throws Exception {
        try (Tunnel tunnel = open(byPassword("right"))) {
            List<Callable<Void>> users = Collections.nCopies(3, () -> assertEchoes(tunnel, 6 << 20));
            for (Future<Void> user : threads.invokeAll(users)) {
                user.get();
            }
        }
    }

    @Test
    void logsInAgainAfterTheSshConnectionIsLost() throws Exception {
        try (Tunnel tunnel = open(byPassword("right"));
                Socket held = connect(tunnel)) {
            held.getOutputStream().write(1);
            assertThat(held.getInputStream().read()).isEqualTo(1);
            sshd.getActiveSessions().forEach(session -> session.close(true));
            assertThat(held.getInputStream().read()).isEqualTo(-1);
            assertEchoes(tunnel, 100);
        }
    }

    @Test
    void closingEndsItsConnections() throws Exception {
        Tunnel tunnel = open(byPassword("right"));
        try (Socket held = connect(tunnel)) {
            held.getOutputStream().write(1);
            assertThat(held.getInputStream().read()).isEqualTo(1);
            tunnel.close();
            assertThat(held.getInputStream().read()).isEqualTo(-1);
        }
    }

    @ParameterizedTest
    @CsvSource({"ssh-ed25519, 256, phrase", "ecdsa-sha2-nistp256, 256, ''", "ssh-rsa, 2048, ''"})
    void logsInByKey(String type, int bits, String passphrase) throws Exception {
        try (Tunnel tunnel = open(byKey(authorisedKey(type, bits, passphrase), passphrase))) {
            assertEchoes(tunnel, 100);
        }
    }

    @Test
    void aKeyThatCannotBeUsedIsNamed() throws Exception {
        Path key = authorisedKey("ssh-ed25519", 256, "phrase");
        assertThat(refusal(byKey(key, "hunter2")).toString())
                .contains("passphrase is wrong or missing")
                .doesNotContain("hunter2");
        assertThat(refusal(byKey(key, "")).cause()).contains("passphrase is wrong or missing");
        assertThat(refusal(byKey(knownHosts, "")).cause()).contains("holds no private key");
        assertThat(refusal(byKey(folder.resolve("absent"), "")).cause()).contains("does not exist");
    }

    @Test
    void aWrongPasswordIsALoginProblem() {
        Problem problem = refusal(byPassword("hunter2"));
        assertThat(problem.code()).isEqualTo(Problem.Code.LOGIN);
        assertThat(problem.toString()).contains("refused the login").doesNotContain("hunter2");
    }

    @Test
    void anUnknownHostGetsNoPasswordAndTheRemedyWorks() throws Exception {
        List<String> offered = new CopyOnWriteArrayList<>();
        sshd.setKeyPairProvider(KeyPairProvider.wrap(hostKey));
        sshd.setPasswordAuthenticator((user, password, session) -> offered.add(password));
        Files.writeString(knownHosts, line("[127.0.0.1]:1", hostKey));
        Problem problem = refusal(byPassword("right"));
        assertThat(problem.cause()).contains(KeyUtils.getFingerPrint(hostKey.getPublic()) + " is not in " + knownHosts);
        assertThat(problem.retriable()).isFalse();
        assertThat(offered).isEmpty();
        Files.writeString(knownHosts, problem.remedy().split("file: ")[1]);
        open(byPassword("right")).close();
    }

    @Test
    void aChangedOrRevokedKeyIsRefused() throws Exception {
        Files.writeString(knownHosts, line(hostName, KeyUtils.generateKeyPair("ssh-ed25519", 256)));
        assertThat(refusal(byPassword("right")).cause())
                .contains(KeyUtils.getFingerPrint(hostKey.getPublic()), "has changed");
        Files.writeString(knownHosts, line(hostName, hostKey) + line("@revoked " + hostName, hostKey));
        assertThat(refusal(byPassword("right")).cause()).contains("is revoked");
    }

    @Test
    void aHashedHostNameIsFound() throws Exception {
        byte[] salt = new byte[20];
        Mac mac = Mac.getInstance("HmacSHA1");
        mac.init(new SecretKeySpec(salt, "HmacSHA1"));
        Base64.Encoder base64 = Base64.getEncoder();
        Files.writeString(
                knownHosts,
                line(
                        "|1|" + base64.encodeToString(salt) + "|"
                                + base64.encodeToString(mac.doFinal(hostName.getBytes(UTF_8))),
                        hostKey));
        try (Tunnel tunnel = open(byPassword("right"))) {
            assertEchoes(tunnel, 1);
        }
    }

    @Test
    void saysWhichLegOfTheWayFailed() throws Exception {
        echo.close();
        assertThat(refusal(byPassword("right")).cause())
                .contains("The SSH server cannot reach 127.0.0.1:" + echo.getLocalPort());
        sshd.setForwardingFilter(RejectAllForwardingFilter.INSTANCE);
        assertThat(refusal(byPassword("right")).cause()).contains("does not allow a tunnel");
        SshTunnel ssh = byPassword("right");
        sshd.stop(true);
        assertThat(refusal(ssh).cause()).contains("The SSH server cannot be reached");
    }

    @Test
    void encryptionStaysAsItWouldBeTowardsTheRealHost() {
        // Another spelling of this machine's address, which TLS does not take for loopback.
        String elsewhere = "[::ffff:127.0.0.1]";
        try (Tunnel tunnel = Tunnel.open(endpoint(elsewhere, Tls.DEFAULT, byPassword("right")), 1)) {
            Endpoint local = tunnel.endpoint();
            assertThat(local.tls().towards(local.address().host())).isEqualTo(Tls.Mode.REQUIRE);
            assertThat(local.tunnel()).isEmpty();
        }
        Tls checked = new Tls(Tls.Mode.AUTO, Optional.of(folder.resolve("ca.pem")));
        assertThatThrownBy(() -> Tunnel.open(endpoint(elsewhere, checked, byPassword("right")), 1))
                .hasMessageContaining("certificate cannot be checked");
    }

    private Path authorisedKey(String type, int bits, String passphrase) throws Exception {
        KeyPair pair = KeyUtils.generateKeyPair(type, bits);
        sshd.setPublickeyAuthenticator((user, key, session) -> KeyUtils.compareKeys(key, pair.getPublic()));
        var encryption = new OpenSSHKeyEncryptionContext();
        encryption.setCipherType("256");
        encryption.setPassword(passphrase);
        Path file = folder.resolve("id");
        try (OutputStream out = Files.newOutputStream(file)) {
            OpenSSHKeyPairResourceWriter.INSTANCE.writePrivateKey(pair, "", encryption, out);
        }
        return file;
    }

    private Void assertEchoes(Tunnel tunnel, int length) throws IOException {
        byte[] sent = new byte[length];
        new Random(length).nextBytes(sent);
        try (Socket socket = connect(tunnel)) {
            threads.submit(() -> {
                socket.getOutputStream().write(sent);
                return null;
            });
            assertThat(Arrays.mismatch(socket.getInputStream().readNBytes(length), sent))
                    .isEqualTo(-1);
        }
        return null;
    }

    private static Socket connect(Tunnel tunnel) throws IOException {
        Address address = tunnel.endpoint().address();
        return new Socket(address.host(), address.port().orElseThrow());
    }

    private Problem refusal(SshTunnel ssh) {
        return catchThrowableOfType(CrossdockException.class, () -> open(ssh))
                .problems()
                .get(0);
    }

    private Tunnel open(SshTunnel ssh) {
        return Tunnel.open(endpoint(LOOPBACK, Tls.DEFAULT, ssh), 1);
    }

    private Endpoint endpoint(String host, Tls tls, SshTunnel ssh) {
        return new Endpoint(
                new Address("mysql", "app", host, OptionalInt.of(echo.getLocalPort()), ""),
                Secret.NONE,
                tls,
                Optional.of(ssh));
    }

    private SshTunnel byPassword(String password) {
        return new SshTunnel(
                LOOPBACK, sshd.getPort(), "me", Optional.empty(), new Secret(password), Optional.of(knownHosts));
    }

    private SshTunnel byKey(Path key, String passphrase) {
        return new SshTunnel(
                LOOPBACK, sshd.getPort(), "me", Optional.of(key), new Secret(passphrase), Optional.of(knownHosts));
    }

    private static String line(String host, KeyPair key) {
        return host + " " + PublicKeyEntry.toString(key.getPublic()) + "\n";
    }
}
