package org.crossdock.spi.source;

/** Committed changes, in commit order. */
public interface ChangeFeed extends AutoCloseable {
    /** Hands over what comes next. It returns within about a second if the source is quiet. */
    void read(ChangeSink sink);

    /** Has a feed that is not exact show no state from after this position before it has passed it. */
    default void aimAt(Position position) {}

    /** Lets the source discard its log up to a position that the target has committed. Any thread may call it. */
    void acknowledge(Position position);

    /** Any thread may call it, and a read in flight then fails. */
    @Override
    void close();
}
