package org.crossdock.connector.jdbc;

import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;

/** The problem of a log that holds something the stream cannot apply. */
public final class LogEvents {
    private LogEvents() {}

    public static CrossdockException unsupported(String subject, String cause) {
        return new Problem(
                        Problem.Code.LOG_EVENT,
                        subject,
                        cause,
                        "The target stands as the source stood before it, and cannot pass it. Reset the task, drop its target tables and copy again.")
                .exception();
    }
}
