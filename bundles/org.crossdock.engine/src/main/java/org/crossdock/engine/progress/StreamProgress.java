package org.crossdock.engine.progress;

import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * How far the target has followed one source's log.
 *
 * @param lag the age of the oldest commit that the target lacks; zero while the source is quiet, and empty while nothing streams
 * @param retainedBytes how much log the source keeps for this task, as last seen; empty if it keeps none on the task's account
 * @param check empty if the stream has no inline check
 */
public record StreamProgress(
        String sourceId,
        String position,
        Optional<Duration> lag,
        OptionalLong retainedBytes,
        Optional<CheckProgress> check) {}
