package org.crossdock.task;

import org.crossdock.spi.Endpoint;
import org.crossdock.spi.Secret;

/** Finds the passwords of a server. It is called off the UI thread, and may ask the user. */
@FunctionalInterface
public interface Credentials {
    /** Follows what the task says, and never asks. */
    Credentials STANDARD = server -> server.password().resolve();

    Secret passwordOf(ServerSpec server);

    default Secret sshPasswordOf(SshSpec ssh) {
        return ssh.password().resolve();
    }

    default Endpoint endpoint(ServerSpec server) {
        return new Endpoint(
                server.address(),
                passwordOf(server),
                server.tls(),
                server.ssh().map(ssh -> ssh.with(sshPasswordOf(ssh))));
    }
}
