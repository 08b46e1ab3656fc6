package org.crossdock.spi.source;

import java.util.List;

/**
 * Changes to the schema that take effect at one point of the log.
 *
 * @param changes those that are {@link SchemaChange.Renamed} come last, in the order in which they were made
 * @param resumeAt where a feed with the new shapes goes on: past the statement, or else at the last commit handed over
 * @param cause the start of the source's statement, or a description of what was found
 * @param statement all of it; empty if the log has none
 */
public record Reshape(List<SchemaChange> changes, Position resumeAt, String cause, String statement) {
    public Reshape(List<SchemaChange> changes, Position resumeAt, String cause) {
        this(changes, resumeAt, cause, "");
    }

    public Reshape with(List<SchemaChange> others) {
        return new Reshape(others, resumeAt, cause, statement);
    }
}
