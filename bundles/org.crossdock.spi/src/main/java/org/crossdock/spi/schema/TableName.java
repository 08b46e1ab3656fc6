package org.crossdock.spi.schema;

/** A table within a MySQL database or a PostgreSQL schema. */
public record TableName(String namespace, String name) {
    @Override
    public String toString() {
        return namespace + "." + name;
    }
}
