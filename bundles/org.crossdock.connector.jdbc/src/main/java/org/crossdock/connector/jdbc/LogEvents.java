package org.crossdock.connector.jdbc;

import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;

/** The problems of a log that the stream cannot get past. */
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

    public static Problem lost(String server, String detail) {
        return new Problem(
                Problem.Code.LOG_LOST,
                server,
                "The source no longer has the log from the task's position: " + detail,
                "The target cannot catch up. Reset the task, drop its target tables and copy again.");
    }
}
