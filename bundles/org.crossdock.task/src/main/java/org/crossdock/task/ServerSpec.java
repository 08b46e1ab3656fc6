package org.crossdock.task;

import java.util.Optional;
import org.crossdock.spi.Address;
import org.crossdock.spi.Tls;

/** A server as a task names it. */
public record ServerSpec(Address address, Password password, Tls tls, Optional<SshSpec> ssh) {
    public ServerSpec(Address address, Password password, Tls tls) {
        this(address, password, tls, Optional.empty());
    }

    /** Whether it is on another machine, as far as its address tells. */
    public boolean isRemote() {
        return ssh.isPresent() || !Tls.isLoopback(address.host());
    }
}
