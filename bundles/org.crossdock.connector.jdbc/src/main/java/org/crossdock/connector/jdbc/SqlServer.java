package org.crossdock.connector.jdbc;

import java.util.function.Supplier;
import org.crossdock.spi.Catalog;
import org.crossdock.spi.Server;
import org.crossdock.spi.ServerIdentity;
import org.crossdock.spi.Tuning;
import org.jspecify.annotations.Nullable;

/** What sources, targets and browsers share: the connections, the first of which serves the catalog. */
public abstract class SqlServer implements Server {
    protected final Sessions sessions;
    protected final Session control;
    private final Catalog catalog;
    private final Supplier<ServerIdentity> identity;
    private @Nullable ServerIdentity known;

    protected SqlServer(Sessions sessions, Session control, Catalog catalog, Supplier<ServerIdentity> identity) {
        this.identity = identity;
        this.sessions = sessions;
        this.control = control;
        this.catalog = catalog;
    }

    @Override
    public final ServerIdentity identity() {
        if (known == null) {
            known = identity.get();
        }
        return known;
    }

    @Override
    public final Catalog catalog() {
        return catalog;
    }

    public final void tune(Tuning tuning) {
        sessions.tune(tuning);
    }

    @Override
    public final void close() {
        sessions.close();
    }
}
