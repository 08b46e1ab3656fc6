package org.crossdock.engine.state;

import java.time.Duration;
import java.util.Optional;
import org.crossdock.spi.source.Position;

/** The target holds every commit up to this position, except in the chunks still to be copied. */
public record Checkpoint(Position position, Optional<Duration> lag) {}
