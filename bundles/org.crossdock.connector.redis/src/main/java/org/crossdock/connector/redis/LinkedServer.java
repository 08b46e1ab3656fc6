package org.crossdock.connector.redis;

import org.crossdock.spi.Catalog;
import org.crossdock.spi.Server;
import org.crossdock.spi.ServerIdentity;

/** What a source, a target and a browser have in common. */
abstract class LinkedServer implements Server {
    final Link link;
    final Keyspace keyspace;

    LinkedServer(Link link, Keyspace keyspace) {
        this.link = link;
        this.keyspace = keyspace;
    }

    @Override
    public final ServerIdentity identity() {
        return link.identity();
    }

    @Override
    public final Catalog catalog() {
        return keyspace;
    }
}
