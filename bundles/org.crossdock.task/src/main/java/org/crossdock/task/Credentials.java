package org.crossdock.task;

import org.crossdock.spi.Endpoint;
import org.crossdock.spi.Secret;

/** Finds the password of a server. It is called off the UI thread, and may ask the user. */
@FunctionalInterface
public interface Credentials {
    Secret passwordOf(ServerSpec server);

    default Endpoint endpoint(ServerSpec server) {
        return new Endpoint(server.address(), passwordOf(server), server.tls());
    }
}
