package org.crossdock.spi.schema;

/** A table with the server's estimates of its size. */
public record TableSummary(TableName name, long rows, long bytes) {}
