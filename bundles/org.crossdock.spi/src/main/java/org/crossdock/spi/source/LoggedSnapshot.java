package org.crossdock.spi.source;

/** A snapshot that holds exactly the commits up to a position. */
public record LoggedSnapshot(Snapshot snapshot, Position position) {}
