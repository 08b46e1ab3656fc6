package org.crossdock.connector.jdbc;

import org.crossdock.spi.Catalog;
import org.crossdock.spi.Server;
import org.crossdock.spi.Tuning;

/** What sources, targets and browsers share: the connections, the first of which serves the catalog. */
public abstract class SqlServer implements Server {
    protected final Sessions sessions;
    protected final Session control;
    private final Catalog catalog;

    protected SqlServer(Sessions sessions, Session control, Catalog catalog) {
        this.sessions = sessions;
        this.control = control;
        this.catalog = catalog;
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
