package org.crossdock.connector.mongo;

import java.util.List;
import java.util.stream.Stream;
import org.crossdock.spi.Problem;
import org.crossdock.spi.assess.Assessor;
import org.crossdock.spi.assess.Demand;
import org.crossdock.spi.assess.Release;

/** Warns of what a MongoDB server does by itself. */
record MongoAssessor(Link link) implements Assessor {
    private static final String PRODUCT = "MongoDB";

    @Override
    public Release release() {
        return new Release(PRODUCT, link.version.get(0), link.version.get(1));
    }

    @Override
    public List<Problem> warnings(Demand demand) {
        return Stream.concat(
                        release()
                                .unlessWithin(
                                        new Release(PRODUCT, 4, 2),
                                        new Release(PRODUCT, 8, 3),
                                        (cause, remedy) -> link.problem(Problem.Code.SERVER_SETTING, cause, remedy))
                                .stream(),
                        expiries(demand))
                .toList();
    }

    private static Stream<Problem> expiries(Demand demand) {
        return demand.tables().stream()
                .filter(table -> demand.streams()
                        && table.source().engine().equals(MongoConnector.ENGINE)
                        && table.target().engine().equals(MongoConnector.ENGINE)
                        && Space.expires(table.target()))
                .map(table -> new Problem(
                        Problem.Code.SCHEMA,
                        table.source().name().toString(),
                        "Its documents expire, and each server deletes them by its own clock.",
                        "Expect a verification to find those that one side has deleted a minute before the other."));
    }
}
