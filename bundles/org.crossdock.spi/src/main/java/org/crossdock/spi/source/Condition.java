package org.crossdock.spi.source;

import java.util.List;

/** A condition on the logged rows of one table, which comes out just as it would on the source. Any thread may use it. */
public interface Condition {
    List<String> columns();

    /** Differs between two shapes of a table if equal texts might then compare otherwise. */
    List<String> collations();

    /** Whether it is true, and neither false nor unknown. The row must hold the values of {@link #columns}. */
    boolean holds(byte[] row);
}
