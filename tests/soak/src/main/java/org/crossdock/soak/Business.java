package org.crossdock.soak;

import java.sql.SQLException;
import java.util.List;

/** What one round migrates: the data, and its writers. None of this goes through the proxies. */
interface Business extends AutoCloseable {
    /** One end of the task. */
    record End(Deployment deployment, String url) {}

    End source();

    End target();

    /** The task's keys that choose the tables, and cut the copy into many small steps. */
    String keys();

    /** By a comparison that has none of the product's code. */
    List<String> differences() throws SQLException;

    @Override
    void close();
}
