package org.crossdock.spi;

import java.nio.file.Path;
import java.util.Optional;

/**
 * How a connection is encrypted.
 *
 * @param authority a PEM file of the certificates to trust; naming one turns verification on
 */
public record Tls(Mode mode, Optional<Path> authority) {
    public static final Tls DEFAULT = new Tls(Mode.AUTO, Optional.empty());

    public enum Mode {
        /** Encrypted, except on loopback. */
        AUTO,
        OFF,
        REQUIRE,
        /** Encrypted, with the certificate and the host name checked. */
        VERIFY
    }

    /** The mode in force towards a host; never {@code AUTO}. */
    public Mode towards(String host) {
        if (mode != Mode.OFF && authority.isPresent()) {
            return Mode.VERIFY;
        }
        if (mode != Mode.AUTO) {
            return mode;
        }
        return isLoopback(host) ? Mode.OFF : Mode.REQUIRE;
    }

    public static boolean isLoopback(String host) {
        return host.matches("(?i)localhost|127(\\.\\d{1,3}){3}|\\[::1]");
    }
}
