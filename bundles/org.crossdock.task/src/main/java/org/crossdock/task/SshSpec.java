package org.crossdock.task;

import java.nio.file.Path;
import java.util.Optional;
import org.crossdock.spi.Secret;
import org.crossdock.spi.SshTunnel;

/**
 * An SSH tunnel as a task names it.
 *
 * @param password the key's passphrase, or else the login's password
 */
public record SshSpec(
        String host, int port, String user, Optional<Path> key, Password password, Optional<Path> knownHosts) {
    public SshTunnel with(Secret secret) {
        return new SshTunnel(host, port, user, key, secret, knownHosts);
    }
}
