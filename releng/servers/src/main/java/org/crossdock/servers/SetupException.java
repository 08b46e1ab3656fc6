package org.crossdock.servers;

/** A server or a tool could not be set up. The message is written for the user. */
public final class SetupException extends RuntimeException {
    public SetupException(String message) {
        super(message);
    }

    public SetupException(String message, Throwable cause) {
        super(message, cause);
    }
}
