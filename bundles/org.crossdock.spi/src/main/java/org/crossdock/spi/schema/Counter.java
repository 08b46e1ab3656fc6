package org.crossdock.spi.schema;

/** The next value that a sequence or an auto-increment column would give. */
public record Counter(TableName table, String column, long next) {}
