package org.crossdock.engine.progress;

import java.util.List;
import java.util.Optional;
import org.crossdock.spi.Problem;
import org.crossdock.spi.Problems;
import org.crossdock.spi.schema.TableName;

/**
 * A change of schema that some of a merged table's shards have made, and others have yet to.
 *
 * @param cause the statement of a shard that has made it
 * @param standing the source whose stream stands still meanwhile, if one does
 */
public record ShardWait(TableName target, String cause, List<Awaited> shards, Optional<String> standing) {
    private static final int MOST_NAMED = 8;

    public record Awaited(String sourceId, TableName table) {
        @Override
        public String toString() {
            return table + " of source " + sourceId;
        }
    }

    public Problem problem() {
        return new Problem(
                Problem.Code.SHARD_AWAITED,
                target.toString(),
                "It awaits "
                        + Problems.listed(shards, MOST_NAMED)
                        + ", for this change: " + cause + ". "
                        + standing.map(id -> "The stream of source " + id + " stands still until then.")
                                .orElse("Rows keep flowing."),
                "Make the same change there, or go on without it: use release-shard, or Release in the monitor.");
    }
}
