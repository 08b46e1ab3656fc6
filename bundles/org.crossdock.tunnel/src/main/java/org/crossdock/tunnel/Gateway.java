package org.crossdock.tunnel;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.UnresolvedAddressException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.time.Duration;
import java.util.Objects;
import org.apache.sshd.client.SshClient;
import org.apache.sshd.client.channel.ClientChannel;
import org.apache.sshd.client.config.hosts.HostConfigEntryResolver;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.NamedResource;
import org.apache.sshd.common.SshConstants;
import org.apache.sshd.common.SshException;
import org.apache.sshd.common.channel.exception.SshChannelOpenException;
import org.apache.sshd.common.config.keys.FilePasswordProvider;
import org.apache.sshd.common.keyprovider.KeyIdentityProvider;
import org.apache.sshd.common.util.ExceptionUtils;
import org.apache.sshd.common.util.net.SshdSocketAddress;
import org.apache.sshd.common.util.security.SecurityUtils;
import org.apache.sshd.core.CoreModuleProperties;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.SshTunnel;
import org.jspecify.annotations.Nullable;

/** The connection to an SSH server, and channels through it to one database. */
final class Gateway implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(15);

    private final SshTunnel ssh;
    private final String subject;
    private final SshdSocketAddress database;
    private final KnownHosts knownHosts;
    private final SshClient client = SshClient.setUpDefaultClient();
    private @Nullable ClientSession session;

    Gateway(SshTunnel ssh, String host, int port) {
        this.ssh = ssh;
        subject = "ssh://" + ssh.user() + "@" + ssh.host() + ":" + ssh.port();
        database = new SshdSocketAddress(bare(host), port);
        knownHosts = new KnownHosts(ssh.knownHosts(), bare(ssh.host()), ssh.port(), subject);
        // Only what the task says counts: not the user's ssh configuration, nor other keys.
        client.setHostConfigEntryResolver(HostConfigEntryResolver.EMPTY);
        client.setKeyIdentityProvider(ssh.key()
                .map(this::readKey)
                .map(KeyIdentityProvider::wrapKeyPairs)
                .orElse(KeyIdentityProvider.EMPTY_KEYS_PROVIDER));
        client.setSignatureFactories(knownHosts.knownTypesFirst(client.getSignatureFactories()));
        client.setServerKeyVerifier((from, address, key) -> knownHosts.trusts(key));
        CoreModuleProperties.TCP_NODELAY.set(client, true);
        CoreModuleProperties.HEARTBEAT_INTERVAL.set(client, PATIENCE);
        CoreModuleProperties.HEARTBEAT_NO_REPLY_MAX.set(client, 3);
        // A database may stop reading for as long as it waits on a lock.
        CoreModuleProperties.WAIT_FOR_SPACE_TIMEOUT.set(client, Duration.ofDays(7));
        client.start();
    }

    ClientChannel connect() {
        try {
            ClientChannel channel = session()
                    .createDirectTcpipChannel(new SshdSocketAddress(SshdSocketAddress.LOCALHOST_IPV4, 0), database);
            channel.open().verify(PATIENCE);
            return channel;
        } catch (IOException e) {
            if (e.getCause() instanceof SshChannelOpenException refusal
                    && refusal.getReasonCode() == SshConstants.SSH_OPEN_ADMINISTRATIVELY_PROHIBITED) {
                throw problem(
                        Problem.Code.PRIVILEGE,
                        "The SSH server does not allow a tunnel to " + database + ".",
                        "Have AllowTcpForwarding and PermitOpen allow it.",
                        e);
            }
            throw problem(
                    Problem.Code.CONNECTION,
                    "The SSH server cannot reach " + database + ".",
                    "Give the database's host and port as the SSH server sees them, and check that it is running.",
                    e);
        }
    }

    @Override
    public void close() {
        client.stop();
    }

    private synchronized ClientSession session() {
        if (session == null || !session.isOpen()) {
            session = logIn();
        }
        return session;
    }

    private ClientSession logIn() {
        ClientSession opened = null;
        try {
            opened = client.connect(ssh.user(), bare(ssh.host()), ssh.port())
                    .verify(PATIENCE)
                    .getSession();
            if (ssh.key().isEmpty() && !ssh.password().reveal().isEmpty()) {
                opened.addPasswordIdentity(ssh.password().reveal());
            }
            opened.auth().verify(PATIENCE);
            return opened;
        } catch (IOException | UnresolvedAddressException | IllegalStateException e) {
            if (opened != null) {
                opened.close(true);
            }
            knownHosts.throwIfRefused();
            if (e instanceof SshException refusal
                    && refusal.getDisconnectCode() == SshConstants.SSH2_DISCONNECT_NO_MORE_AUTH_METHODS_AVAILABLE) {
                throw problem(
                        Problem.Code.LOGIN,
                        "The SSH server refused the login.",
                        ssh.key()
                                .map(key -> "Check the user, and that the key " + key + " is in their authorized_keys.")
                                .orElse("Check the user and the password, or name a key."),
                        e);
            }
            String reason = Objects.requireNonNullElse(
                    ExceptionUtils.resolveExceptionCause(e).getMessage(), "unknown host");
            throw problem(
                    Problem.Code.CONNECTION,
                    "The SSH server cannot be reached: " + reason + ".",
                    "Check its host and port.",
                    e);
        }
    }

    private Iterable<KeyPair> readKey(Path file) {
        String cause =
                "The file " + file + " holds no private key that can be read, or its passphrase is wrong or missing.";
        String remedy =
                "Name the private key in OpenSSH's format, not the .pub file, and give its passphrase as the tunnel's password.";
        try (InputStream in = Files.newInputStream(file)) {
            Iterable<KeyPair> keys = SecurityUtils.loadKeyPairIdentities(
                    null,
                    NamedResource.ofName(file.toString()),
                    in,
                    FilePasswordProvider.of(ssh.password().reveal()));
            if (keys != null) {
                return keys;
            }
        } catch (NoSuchFileException e) {
            throw problem(Problem.Code.BAD_TASK, "The key file " + file + " does not exist.", "Check the path.", e);
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            // The parser's own message may quote the key, so it is not passed on.
        }
        throw new Problem(Problem.Code.LOGIN, subject, cause, remedy).exception();
    }

    private CrossdockException problem(Problem.Code code, String cause, String remedy, Exception origin) {
        return new Problem(code, subject, cause, remedy).exception(origin);
    }

    private static String bare(String host) {
        return host.replaceAll("[\\[\\]]", "");
    }
}
