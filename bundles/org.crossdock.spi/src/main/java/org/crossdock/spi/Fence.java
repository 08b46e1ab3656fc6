package org.crossdock.spi;

import java.util.List;
import org.crossdock.spi.schema.TableName;

/** Stops applications from writing to a database, as far as its server can. For one thread at a time. */
public interface Fence {
    /**
     * Exactly what it stops and what gets past it, in a few sentences.
     *
     * @param passable whether a stream must still be able to write
     */
    String effect(boolean passable);

    /** What keeps this user from raising it. */
    List<Problem> check(boolean passable);

    /** The present setting, in a form that only {@link #lift} can read. */
    String setting();

    void raise(boolean passable);

    /** Restores a setting, whether or not the fence was raised since. It waits for a raise that a killed process left at work. */
    void lift(String earlier);

    /** Names the transactions that are prepared and wait for a decision. */
    List<String> undecided();

    /** What keeps this user from calling {@link #openWriters}. */
    default List<Problem> checkWatching(List<TableName> tables) {
        return List.of();
    }

    /** Names what has begun to write to these tables and could still commit, with or without a fence. It may take a second. */
    List<String> openWriters(List<TableName> tables);

    /** Lets all that is opened through this server from now on write past a passable fence. */
    void pass();
}
