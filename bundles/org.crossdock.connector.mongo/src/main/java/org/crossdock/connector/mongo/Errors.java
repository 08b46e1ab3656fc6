package org.crossdock.connector.mongo;

import com.mongodb.MongoCommandException;
import com.mongodb.MongoException;
import com.mongodb.MongoSecurityException;
import com.mongodb.MongoServerException;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;

/** Tells what MongoDB's errors mean to a task. */
final class Errors {
    static final int UNAUTHORIZED = 13;
    static final int NO_NAMESPACE = 26;
    static final int NO_INDEX = 27;
    static final int NAMESPACE_EXISTS = 48;
    static final int DUPLICATE_KEY = 11000;
    /** Too old, from before a change of the catalog, and from before a chunk moved between shards. */
    static final Set<Integer> SNAPSHOT_GONE = Set.of(239, 246, 250, 272);

    static final String NAME_ALL =
            "If the URL names all members of a replica set, Crossdock finds the primary by itself.";

    private static final int LOGIN_FAILED = 18;
    private static final int HISTORY_LOST = 286;
    private static final int PLAN_KILLED = 175;
    private static final int WRITES_BLOCKED = 371;
    private static final int DISK_FULL = 14031;
    /** Shutdowns, elections, a restarted member that has yet to load its keys, and a mongos's trouble with its shards. */
    private static final Set<Integer> AWAY =
            Set.of(6, 7, 89, 91, 133, 134, 189, 202, 211, 384, 407, 9001, 10058, 10107, 11600, 11602, 13435, 13436);
    /** Locks, time limits, conflicts, lost cursors and moved chunks. */
    private static final Set<Integer> BUSY = Set.of(
            24, 43, 46, 50, 63, 64, 112, 136, 150, 215, 234, 237, 249, 262, 406, 412, 453, 11601, 12586, 12587, 13388);

    /** A full cache, too many sessions, and limits on queues and rates. A single write's error has no label to say so. */
    private static final Set<Integer> OVERLOADED = Set.of(261, 365, 402, 433, 449, 450, 462);

    /** By these a server says that an error will pass, also one whose code is later than this list. */
    private static final Set<String> PASSING =
            Set.of("RetryableError", "RetryableWriteError", "ResumableChangeStreamError", "SystemOverloadedError");

    private Errors() {}

    static Problem problem(String subject, MongoException error) {
        if (error instanceof MongoSecurityException && error.getCause() instanceof MongoCommandException refusal) {
            // A server that is shutting down refuses logins too.
            return problem(subject, refusal);
        } else if (error instanceof MongoCommandException refusal) {
            Problem problem = problem(subject, refusal.getErrorCode(), refusal.getErrorMessage());
            return problem.code() == Problem.Code.SERVER && PASSING.stream().anyMatch(refusal::hasErrorLabel)
                    ? busy(subject, problem.cause())
                    : problem;
        } else if (error instanceof MongoServerException) {
            return problem(subject, error.getCode(), String.valueOf(error.getMessage()));
        }
        // The driver's words for a server that it cannot reach are a dump of its state, with the cause at the end.
        String cause =
                String.valueOf(error.getMessage()).replaceFirst("(?s).*(?:caused by |exception=)\\{([^}]*)}.*", "$1");
        return new Problem(
                Problem.Code.CONNECTION,
                subject,
                "The connection failed: " + cause + ".",
                "Check the host, the port and the setting of tls, and that the server is up.");
    }

    static Problem problem(String subject, int code, String message) {
        String cause = "The server says: " + message.replaceFirst("(?s) to execute command \\{ (\\w+).*", " to run $1")
                + " (" + code + ").";
        if (code == LOGIN_FAILED) {
            return new Problem(
                    Problem.Code.LOGIN,
                    subject,
                    "The server refuses the login.",
                    "Check the user and the password. The URL's database is the one that holds the user, admin if it names none.");
        } else if (code == UNAUTHORIZED) {
            return new Problem(
                    Problem.Code.PRIVILEGE,
                    subject,
                    cause,
                    "Name a user with readAnyDatabase on a source, and with readWriteAnyDatabase and dbAdminAnyDatabase on a target.");
        } else if (code == HISTORY_LOST) {
            return new Problem(
                    Problem.Code.LOG_LOST,
                    subject,
                    "Its oplog no longer holds the changes that follow the task's position.",
                    "Enlarge the oplog with replSetResizeOplog, reset the task, and copy the collections again with copy.existing: truncate.");
        } else if (code == NO_NAMESPACE || code == PLAN_KILLED) {
            return new Problem(Problem.Code.MISSING, subject, cause, "Run the task again.");
        } else if (code == WRITES_BLOCKED) {
            return new Problem(
                    Problem.Code.UNWRITABLE,
                    subject,
                    cause,
                    "Lift the block with setUserWriteBlockMode, or name a user with the role restore.");
        } else if (code == DISK_FULL) {
            return new Problem(Problem.Code.UNWRITABLE, subject, cause, "Make room on its disk.");
        } else if (AWAY.contains(code)) {
            return new Problem(Problem.Code.CONNECTION, subject, cause, "Wait for the server. " + NAME_ALL);
        }
        return BUSY.contains(code) || OVERLOADED.contains(code)
                ? busy(subject, cause)
                : new Problem(Problem.Code.SERVER, subject, cause, "Mend that, and run the task again.");
    }

    private static Problem busy(String subject, String cause) {
        return new Problem(Problem.Code.BUSY, subject, cause, "Run the task again.");
    }

    static boolean is(CrossdockException failure, Set<Integer> codes) {
        return failure.getCause() instanceof MongoCommandException error && codes.contains(error.getErrorCode());
    }

    /** Empty if the server answers with this code. */
    static <T> Optional<T> unless(int code, Supplier<T> work) {
        try {
            return Optional.of(work.get());
        } catch (CrossdockException failure) {
            if (!is(failure, Set.of(code))) {
                throw failure;
            }
            return Optional.empty();
        }
    }
}
