package org.crossdock.connector.mysql;

import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;
import org.crossdock.connector.jdbc.LogEvents;
import org.crossdock.connector.jdbc.Session;
import org.crossdock.connector.jdbc.Sessions;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;

/** Why a server stopped sending its log. It has one number for nearly every reason, so only its words tell them apart. */
final class DumpErrors {
    private static final int ANY_REASON = 1236;
    private static final int MARIADB_SAME_ID = 4052;
    private static final String OR_RESET = " Otherwise reset the task, drop its target tables and copy again.";
    private static final Pattern LOST = Pattern.compile(
            "purged|Could not find first log|more GTIDs than|> file size|impossible position|not in the master's binlog|is missing the GTID");

    private static final List<Reason> REASONS = List.of(
            new Reason(
                    "same server_uuid/server_id",
                    Problem.Code.BUSY,
                    "Another reader of the source's log has the same server id: ",
                    "Try again; each connection takes a new id."),
            // Its words advise a higher max_allowed_packet, but it sends the log under the highest there is.
            new Reason(
                    "exceeded max_allowed_packet",
                    Problem.Code.LOG_EVENT,
                    "An event in the source's log is longer than 1 GB, or its length is damaged: ",
                    "No setting helps. If the file is damaged, restore it and run the task again." + OR_RESET),
            new Reason(
                    "truncated in the middle|bogus data|corrupt|crc check|magic number|not open log file|not found",
                    Problem.Code.LOG_EVENT,
                    "A file of the source's log is damaged, cut short or cannot be opened: ",
                    "If its disk is full, make room and run the task again. Or restore the file, or name a replica that has the log."
                            + OR_RESET),
            new Reason(
                    "AUTO_POSITION = 1|without GTIDs",
                    Problem.Code.STATE_MISMATCH,
                    "The task's position must be sought by GTIDs, and the source's log has transactions without one: ",
                    "If the server that the task last read still has its log, name that one." + OR_RESET),
            new Reason(
                    "GLOBAL.GTID_MODE",
                    Problem.Code.SERVER_SETTING,
                    "The source's gtid_mode has changed, and it will not send what it logged before: ",
                    "Set gtid_mode to ON_PERMISSIVE or OFF_PERMISSIVE until the task has caught up."),
            new Reason(
                    "crypt",
                    Problem.Code.SERVER_SETTING,
                    "The source cannot decrypt its log: ",
                    "Give it back its keys, and run the task again."));

    /** Such as a lack of memory or a failed read. If a file was purged just then, the next attempt says so. */
    private static final Reason PASSING = new Reason(
            "", Problem.Code.BUSY, "The source stopped sending its log: ", "Look into its error log, and try again.");

    private record Reason(String words, Problem.Code code, String cause, String remedy) {
        boolean isGiven(String said) {
            return Pattern.compile(words, Pattern.CASE_INSENSITIVE)
                    .matcher(said)
                    .find();
        }
    }

    private DumpErrors() {}

    /** Any other failure stays as it is. */
    static CrossdockException explained(CrossdockException failure) {
        if (!MyLink.failedWith(failure, ANY_REASON, MARIADB_SAME_ID)) {
            return failure;
        }
        SQLException error = Session.origin(failure).orElseThrow();
        String server = failure.first().subject();
        String said = Sessions.sentence(error);
        // The names of files follow, which may hold any of those words.
        String words = said.replaceFirst("; the first event .*", "");
        if (LOST.matcher(words).find()) {
            return LogEvents.lost(server, said).exception(error);
        }
        Reason reason = REASONS.stream()
                .filter(known -> known.isGiven(words))
                .findFirst()
                .orElse(PASSING);
        return new Problem(reason.code(), server, reason.cause() + said, reason.remedy()).exception(error);
    }
}
