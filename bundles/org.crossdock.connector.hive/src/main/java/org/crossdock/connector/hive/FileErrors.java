package org.crossdock.connector.hive;

import java.io.EOFException;
import java.io.FileNotFoundException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.apache.hadoop.security.AccessControlException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.files.Location;

/** Tells what the failure of a file system means. */
final class FileErrors {
    /** From a name node that starts, has too little disk, or hands over. Hadoop's client passes some of them on only by name. */
    private static final Pattern NOT_READY = Pattern.compile("\\b(SafeMode|Standby|Retriable)Exception\\b");

    private FileErrors() {}

    /** @param done completes "It could not be" */
    static Problem problem(Location location, String done, Exception e) {
        String subject = location.toString();
        if (e instanceof NoSuchFileException || e instanceof FileNotFoundException) {
            return new Problem(
                    Problem.Code.MISSING, subject, "It does not exist.", "Restore it, or correct what names it.");
        }
        if (e instanceof UnsupportedFileSystemException) {
            return new Problem(
                    Problem.Code.BAD_TASK,
                    subject,
                    "Crossdock has no file system for " + location.scheme() + ".",
                    "Use hdfs, webhdfs or file.");
        }
        String cause = "It could not be " + done + ": "
                + e.toString()
                        .lines()
                        .findFirst()
                        .orElse("")
                        .replaceFirst("^[\\w.]*\\.(IOException: )?", "")
                        .replaceFirst("\\.$", "")
                + ".";
        if (e instanceof AccessDeniedException || e instanceof AccessControlException) {
            return new Problem(
                    Problem.Code.PRIVILEGE,
                    subject,
                    cause,
                    "Give this user the right. On HDFS it is the user of the metastore's URL, if that has one.");
        }
        if (NOT_READY.matcher(e.toString()).find()) {
            return new Problem(
                    Problem.Code.BUSY, subject, cause, "Wait until the name node is active and has left safe mode.");
        }
        if (e instanceof SocketException || e instanceof SocketTimeoutException || e instanceof EOFException) {
            return new Problem(
                    Problem.Code.CONNECTION, subject, cause, "Check that this machine reaches the file system.");
        }
        return new Problem(
                Problem.Code.SERVER,
                subject,
                cause,
                "Check the location and the room there, and for HDFS the settings under source-hadoop and target-hadoop.");
    }
}
