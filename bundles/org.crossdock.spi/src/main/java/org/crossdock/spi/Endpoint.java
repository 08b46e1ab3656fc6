package org.crossdock.spi;

import java.util.Optional;

/**
 * All that is needed to log in to a server.
 *
 * @param tunnel the way to the server, whose address is then as the SSH server sees it; connectors are never given one
 */
public record Endpoint(Address address, Secret password, Tls tls, Optional<SshTunnel> tunnel) {
    public Endpoint(Address address, Secret password, Tls tls) {
        this(address, password, tls, Optional.empty());
    }
}
