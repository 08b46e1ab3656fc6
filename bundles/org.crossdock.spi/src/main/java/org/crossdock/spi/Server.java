package org.crossdock.spi;

/** An open database server. Every method of it and of its parts fails with a {@link CrossdockException}. */
public interface Server extends AutoCloseable {
    ServerIdentity identity();

    Catalog catalog();

    /** Closes all that was opened through this server. Any thread may call it, and calls in flight then fail. */
    @Override
    void close();
}
