package org.crossdock.spi;

import java.util.List;
import java.util.Optional;

/**
 * What a connection test shows.
 *
 * @param role such as "primary" or "read-only replica"
 * @param encryption the TLS version and cipher, empty on a plain connection
 * @param streamingProblems what keeps changes from being streamed from this server
 */
public record ServerReport(
        String version,
        String role,
        Optional<String> encryption,
        List<String> privileges,
        List<Problem> streamingProblems) {}
