package org.crossdock.task;

/**
 * Keeps the tables that match to some of their rows, in the copy, the stream and the verification.
 *
 * @param where a condition in the source's SQL
 */
public record RowRule(TablePattern table, String where) {}
