package org.crossdock.connector.postgres;

import java.util.List;
import org.crossdock.spi.Browser;
import org.crossdock.spi.Connector;
import org.crossdock.spi.Endpoint;
import org.crossdock.spi.source.Source;
import org.crossdock.spi.target.Target;
import org.osgi.service.component.annotations.Component;

/** Serves postgresql:// URLs. */
@Component
public final class PostgresConnector implements Connector {
    static final String ENGINE = "postgresql";

    @Override
    public List<String> schemes() {
        return List.of(ENGINE, "postgres");
    }

    @Override
    public int usualPort() {
        return PgLink.USUAL_PORT;
    }

    @Override
    public Source openSource(Endpoint endpoint) {
        return new PgSource(new PgLink(endpoint));
    }

    @Override
    public Target openTarget(Endpoint endpoint) {
        return new PgTarget(new PgLink(endpoint));
    }

    @Override
    public Browser openBrowser(Endpoint endpoint) {
        return new PgBrowser(new PgLink(endpoint));
    }
}
