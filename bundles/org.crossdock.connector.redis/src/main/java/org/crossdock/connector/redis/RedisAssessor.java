package org.crossdock.connector.redis;

import java.util.List;
import java.util.function.Function;
import org.crossdock.spi.Problem;
import org.crossdock.spi.assess.Assessor;
import org.crossdock.spi.assess.Demand;
import org.crossdock.spi.assess.Release;

record RedisAssessor(Release release, Function<Demand, List<Problem>> finder) implements Assessor {
    @Override
    public List<Problem> warnings(Demand demand) {
        return finder.apply(demand);
    }
}
