package org.crossdock.spi.data;

/** How the bytes of copied rows are laid out. */
public enum RowFormat {
    /** As {@link Rows} describes, which every connector reads and writes. */
    VALUES,
    /** The engine's own bulk format, passed untouched between two servers of that engine. */
    NATIVE
}
