package org.crossdock.ui.connections;

import java.util.UUID;
import org.crossdock.task.ServerSpec;
import org.crossdock.ui.kit.Icon;

/** A server under the name that the user knows it by. A saved one holds no password. */
public record Connection(String id, String name, ServerSpec server, boolean production) {
    public static String newId() {
        return UUID.randomUUID().toString();
    }

    public Icon icon() {
        return production ? Icon.PRODUCTION : Icon.SERVER;
    }

    /** Whether the other is this very database, reached as the same user. */
    public boolean reaches(ServerSpec other) {
        return server.address().equals(other.address())
                && Account.of(server).name().equals(Account.of(other).name());
    }
}
