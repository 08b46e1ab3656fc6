package org.crossdock.databases.rig;

import java.util.ArrayDeque;
import java.util.Deque;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;

/** Cleans up after each test. */
@Timeout(300)
public abstract class OnServers {
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    /** A task whose source has run the given statements. */
    protected Trial trial(Direction direction, String... statements) {
        Trial trial = closing(new Trial(direction));
        trial.source.execute(statements);
        return trial;
    }

    protected <T extends AutoCloseable> T closing(T resource) {
        opened.push(resource);
        return resource;
    }

    @AfterEach
    void closeAll() throws Exception {
        if (!opened.isEmpty()) {
            try (AutoCloseable last = opened.removeLast()) {
                closeAll();
            }
        }
    }
}
