package org.crossdock.spi;

import java.util.Optional;

/** An open database server. Every method of it and of its parts fails with a {@link CrossdockException}. */
public interface Server extends AutoCloseable {
    ServerIdentity identity();

    Catalog catalog();

    /** The time zone in which other programs' sessions begin; empty if it cannot be told. */
    default Optional<String> timeZone() {
        return Optional.empty();
    }

    /** Closes all that was opened through this server. Any thread may call it, and calls in flight then fail. */
    @Override
    void close();
}
