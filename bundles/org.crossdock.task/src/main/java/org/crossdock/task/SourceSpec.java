package org.crossdock.task;

import java.util.Optional;

/**
 * A source, under the id by which its progress is stored.
 *
 * @param replica where the copy reads, to spare the source
 */
public record SourceSpec(String id, ServerSpec server, Optional<ServerSpec> replica) {
    public SourceSpec(String id, ServerSpec server) {
        this(id, server, Optional.empty());
    }
}
