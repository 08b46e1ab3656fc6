package org.crossdock.connector.mongo;

import java.util.List;
import org.crossdock.spi.Browser;
import org.crossdock.spi.Connector;
import org.crossdock.spi.Endpoint;
import org.crossdock.spi.source.Source;
import org.crossdock.spi.target.Target;
import org.osgi.service.component.annotations.Component;

/** Serves mongodb:// and mongodb+srv:// URLs. The driver is not loaded until one is opened. */
@Component
public final class MongoConnector implements Connector {
    static final String ENGINE = "mongodb";
    static final int USUAL_PORT = 27017;

    @Override
    public List<String> schemes() {
        return List.of(ENGINE, ENGINE + "+srv");
    }

    @Override
    public int usualPort() {
        return USUAL_PORT;
    }

    @Override
    public Source openSource(Endpoint endpoint) {
        return new MongoSource(new Link(endpoint));
    }

    @Override
    public Target openTarget(Endpoint endpoint) {
        return new MongoTarget(new Link(endpoint));
    }

    @Override
    public Browser openBrowser(Endpoint endpoint) {
        return new MongoBrowser(new Link(endpoint));
    }
}
