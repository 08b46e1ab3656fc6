package org.crossdock.spi.source;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.TableName;

/** A source's log of changes. */
public interface ChangeLog {
    /** What keeps these changes from being streamed, or would break the source's own writes. */
    List<Problem> check(Subscription subscription);

    /** Makes the source keep its log from now on, in place of any subscription of that name, and takes a snapshot. */
    LoggedSnapshot subscribe(Subscription subscription, int readers);

    /** Takes a later snapshot for a subscription that exists. */
    LoggedSnapshot snapshot(Subscription subscription, int readers);

    /** A position past all that is committed now, which a feed will reach even if the source stays quiet. */
    Position end();

    Comparator<Position> order();

    /** Whether the log leaves out the rows that the actions of foreign keys change. */
    boolean omitsCascades();

    /** For each table whose rows can change with no trace in the log, a text that would then change too. */
    Map<TableName, String> fingerprints(Subscription subscription);

    /** Whether the log holds all that happened to a table's rows between two of its fingerprints. */
    boolean continues(String earlier, String later);

    ChangeFeed open(Subscription subscription, Position after);

    /** Drops whatever the source keeps under that name. */
    void unsubscribe(String name);
}
