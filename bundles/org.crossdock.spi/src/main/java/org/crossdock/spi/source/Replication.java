package org.crossdock.spi.source;

import java.util.List;
import org.crossdock.spi.Problem;

/** How far a replica has followed its primary. */
public interface Replication {
    /** On a primary: names all that it has committed. */
    String mark();

    /** On a replica: whether it has applied all that the mark names. */
    boolean hasReached(String mark);

    /** What keeps this server from standing in for the primary. */
    List<Problem> checkFollows(Source primary);

    boolean isReadOnly();
}
