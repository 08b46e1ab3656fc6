package org.crossdock.task;

import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * How changes are streamed.
 *
 * @param writers how many connections may share a large round
 * @param transactional whether each round is one transaction of the target, whatever its size
 * @param batchRows a round ends at the first commit past so many changes
 * @param bufferMegabytes the most memory for changes that are read and not yet committed
 * @param checkpointInterval how often the lag, and the position of a log with no change for the task, are stored
 * @param twoWay whether another task streams the same tables in the opposite direction
 * @param check whether what is written is read back and compared
 * @param pastFence whether the target is written to although a cutover has fenced it
 */
public record StreamOptions(
        SchemaPolicy schemaChanges,
        ShardMode shardMode,
        int writers,
        boolean transactional,
        int batchRows,
        OptionalLong bufferMegabytes,
        Duration checkpointInterval,
        boolean twoWay,
        boolean check,
        boolean pastFence,

        Optional<Heartbeat> heartbeat) {
    public static final int MOST_WRITERS = 64;

    public static final StreamOptions DEFAULT = new StreamOptions(
            SchemaPolicy.APPLY,
            ShardMode.PESSIMISTIC,
            4,
            false,
            1_000_000,
            OptionalLong.empty(),
            Duration.ofSeconds(1),
            false,
            false,
            false,
            Optional.empty());

    /** For a cutover's own stream and its reverse task, which have no heartbeat. */
    public StreamOptions forCutover(boolean intoFenced) {
        return new StreamOptions(
                schemaChanges,
                shardMode,
                writers,
                transactional,
                batchRows,
                bufferMegabytes,
                checkpointInterval,
                twoWay,
                check,
                intoFenced,
                Optional.empty());
    }

    /** What a source's stream does at a shard's change of schema that the other shards have yet to make. */
    public enum ShardMode {
        /** It stands still. */
        PESSIMISTIC,
        /** It goes on. */
        OPTIMISTIC
    }

    /** What to do with the target when the source's schema changes. */
    public enum SchemaPolicy {
        APPLY,
        IGNORE,
        STOP;

        /** Under two-way, a change that one task applied would come back through the other. */
        public static SchemaPolicy usual(boolean twoWay) {
            return twoWay ? STOP : APPLY;
        }
    }

    /**
     * A row that is written on the source again and again.
     *
     * @param annotation the text of a comment before each statement; may be empty
     * @param server where to write it, if not on the source itself
     */
    public record Heartbeat(Duration interval, String annotation, Optional<ServerSpec> server) {}
}
