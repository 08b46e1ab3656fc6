package org.crossdock.spi;

import java.nio.file.Path;
import java.util.Optional;

/**
 * An SSH server through which a database is reached.
 *
 * @param key a private key file; without one the login is by password
 * @param password the key's passphrase, or else the login's password
 * @param knownHosts the host keys to trust; the user's own known_hosts when empty
 */
public record SshTunnel(
        String host, int port, String user, Optional<Path> key, Secret password, Optional<Path> knownHosts) {}
