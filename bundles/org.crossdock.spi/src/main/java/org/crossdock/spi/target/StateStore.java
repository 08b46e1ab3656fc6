package org.crossdock.spi.target;

import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import org.crossdock.spi.Problem;

/** One task's state in the target: named entries, and the lock that admits one runner. Any thread may use it. */
public interface StateStore {
    /** The format of the state and of its entries. */
    int VERSION = 1;

    /** How often a runner renews its lease. */
    Duration RENEWAL = Duration.ofSeconds(1);

    /** Fails unless a task's state has this format. */
    static void requireReadable(String task, int version) {
        if (version != VERSION) {
            throw new Problem(
                            Problem.Code.STATE_MISMATCH,
                            "Task " + task,
                            "Its state has format " + version + ", and this Crossdock reads format " + VERSION + ".",
                            "Use the release that wrote it, or a later one.")
                    .exception();
        }
    }

    /** For a runner that is about to take the lock. From the very moment that it has it, the lock lapses unless it is renewed. */
    default void promiseRenewals() {}

    /** Takes the runner's lock until the target is closed or the process dies. Writes nothing. */
    boolean tryLock();

    boolean isLocked();

    /** For a runner that has just taken the lock. Ends what earlier ones have left at work here. */
    default void occupy() {}

    /** Tells the server that the runner lives, whatever its other threads wait for. One thread calls it. */
    default void renew() {}

    /** Whether the lock's holder is a runner that has, by the server's clock, been silent for as long as the tuning's lease. */
    default boolean hasLapsed() {
        return false;
    }

    /** Frees the lock if it has lapsed, and returns whether it had. Its holder can commit no more. */
    default boolean breakLock() {
        return false;
    }

    /** The server's clock, which runners and onlookers on any machine share. */
    Instant now();

    /** Empty if the task has never started. */
    Map<String, String> read();

    /** The entries whose names start so, of a task that has started. It is cheap enough to be asked often. */
    Map<String, String> read(String prefix);

    /** Puts an entry with no lease, to a task that has started, for its runner to find. */
    void post(String name, String value);

    /** With the lock held, creates the store if need be, and voids every earlier lease. */
    Lease lease();

    /** Puts and removes entries in one transaction. */
    void write(Lease lease, Map<String, String> entries, Collection<String> removed);

    /** With the lock held, forgets the task. */
    void clear();
}
