package org.crossdock.connector.redis;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.crossdock.spi.Problem;
import org.crossdock.spi.assess.Assessor;
import org.crossdock.spi.assess.Demand;
import org.crossdock.spi.assess.Release;

record RedisAssessor(Link link, Function<Demand, List<Problem>> finder) implements Assessor {
    @Override
    public Release release() {
        return link.release;
    }

    @Override
    public List<Problem> warnings(Demand demand) {
        return Stream.concat(
                        release()
                                .unlessWithin(
                                        Link.OLDEST,
                                        Link.NEWEST,
                                        (cause, remedy) -> link.problem(Problem.Code.SERVER_SETTING, cause, remedy))
                                .stream(),
                        finder.apply(demand).stream())
                .toList();
    }
}
