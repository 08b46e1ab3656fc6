package org.crossdock.spi.source;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;

/** A source's log of changes. */
public interface ChangeLog {
    /** What keeps these changes from being streamed, or would break the source's own writes. */
    List<Problem> check(Subscription subscription);

    /** Makes the source keep its log from now on, in place of any subscription of that name, and takes a snapshot. */
    LoggedSnapshot subscribe(Subscription subscription, int readers);

    /** What keeps a stream from beginning there, with the tables as they are now. It writes nothing. */
    List<Problem> checkStart(Subscription subscription, Start start);

    /** Like {@link #subscribe}, from a start that has passed {@link #checkStart}. It may be repeated. */
    Position subscribeAt(Subscription subscription, Start start);

    /**
     * Why this server cannot go on with a task that began on one of another lineage, as a sentence; empty if it can.
     *
     * @param copying whether the target may also hold rows from snapshots later than the position
     */
    default Optional<String> objectionToTakingOver(Position reached, boolean copying) {
        return Optional.of("Its log is another.");
    }

    /** Takes a later snapshot of these tables, which a subscription of this name includes already. */
    LoggedSnapshot snapshot(Subscription subscription, int readers);

    /** A position past all that is committed now, which a feed will reach even if the source stays quiet. */
    Position end();

    Comparator<Position> order();

    /** Whether the log leaves out the rows that the actions of foreign keys change. */
    boolean omitsCascades();

    /** What keeps the log from holding a table's rows whole, before and after each change. */
    List<Problem> checkWholeRows(TableName table);

    /** The setting by which a session logs whole rows, for a remedy. */
    default String wholeRowsSetting() {
        return "see the source's manual";
    }

    /** Compiles a condition in the source's SQL, with no look at the server. Fails with {@code BAD_TASK} unless it is sure to agree with it. */
    Condition condition(Table table, String sql);

    /** Makes the source keep the changes of these tables too, from now on. Most logs hold every table. */
    default void include(Subscription subscription) {}

    /** Lets the source stop keeping a table's changes. */
    default void exclude(String name, TableName table) {}

    /** The memos with which to follow these tables from now on. A table that is gone, or needs none, has none. */
    default Map<TableName, String> memos(Subscription subscription) {
        return Map.of();
    }

    /** Whether a table's columns and rows were left alone between two of its memos, but for the changes that the log holds. */
    default boolean continues(String earlier, String later) {
        return true;
    }

    ChangeFeed open(Subscription subscription, Position after);

    /** Reads these rows as they are now, or the first of them, for a feed to hand over when it comes to this moment. Any thread may call it. */
    default void resend(Map<TableName, List<byte[]>> keys) {
        throw new UnsupportedOperationException("Only a log of commands leaves rows in doubt");
    }

    /** How much log the source keeps on account of that subscription; empty if it keeps none for one. */
    default OptionalLong retainedBytes(String name) {
        return OptionalLong.empty();
    }

    /** Drops whatever the source keeps under that name. */
    void unsubscribe(String name);

    /** Whether each change shows its row as it then was. If not, it may show a later state, which later changes also bring. */
    default boolean isExact() {
        return true;
    }
}
