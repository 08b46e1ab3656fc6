package org.crossdock.spi.schema;

/**
 * A field of a table's documents that is read as a column of its own.
 *
 * @param path names, and places in arrays, with dots between them
 */
public record Field(String column, String path, Type type) {
    /** The declaration of a column that holds such documents. */
    public static final String HOLDER = "object";

    public enum Type {
        STRING,
        LONG,
        DOUBLE,
        DECIMAL,
        BOOLEAN,
        DATE,
        JSON
    }
}
