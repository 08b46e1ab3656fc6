package org.crossdock.engine.state;

import java.util.List;
import java.util.Map;
import org.crossdock.spi.target.Lease;
import org.crossdock.spi.target.StateStore;

/** Tells a runner that is between two attempts, and so does not hold the task's lock, from one that has stopped. A kill leaves it standing. */
public record Presence(StateStore store) {
    private static final String KEY = "runner";

    public void announce(Lease lease) {
        store.write(lease, Map.of(KEY, "expected"), List.of());
    }

    public void withdraw(Lease lease) {
        store.write(lease, Map.of(), List.of(KEY));
    }

    public boolean isExpected() {
        return !store.read(KEY).getOrDefault(KEY, "").isEmpty();
    }

    /** For whoever has waited in vain, and holds the lock. */
    public void giveUp() {
        store.post(KEY, "");
    }
}
