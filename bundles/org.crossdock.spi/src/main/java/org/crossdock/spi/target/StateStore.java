package org.crossdock.spi.target;

import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import org.crossdock.spi.Problem;

/** One task's state in the target: named entries, and the lock that admits one runner. Any thread may use it. */
public interface StateStore {
    /** The format of the state and of its entries. */
    int VERSION = 1;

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

    /** Takes the runner's lock until the target is closed or the process dies. Writes nothing. */
    boolean tryLock();

    boolean isLocked();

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
