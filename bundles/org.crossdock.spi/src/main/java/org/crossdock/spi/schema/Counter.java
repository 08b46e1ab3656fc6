package org.crossdock.spi.schema;

/**
 * The next value that a sequence or an auto-increment column would give.
 *
 * @param column empty for a sequence that stands on its own, whose name is then in place of a table's
 */
public record Counter(TableName table, String column, long next) {}
