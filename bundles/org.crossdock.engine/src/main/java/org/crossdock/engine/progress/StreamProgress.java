package org.crossdock.engine.progress;

import java.time.Duration;
import java.util.Optional;

/**
 * How far the target has followed one source's log.
 *
 * @param lag how old the last applied commit was when the target committed it; zero while the source is quiet, and empty while nothing streams
 */
public record StreamProgress(String sourceId, String position, Optional<Duration> lag) {}
