package org.crossdock.spi.target;

/** The right to commit for a task, until another runner takes a later one. */
public record Lease(String task, long epoch) {}
