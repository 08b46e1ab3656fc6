package org.crossdock.task;

import java.util.Optional;
import java.util.function.UnaryOperator;
import org.crossdock.spi.source.Start;

/**
 * A source, under the id by which its progress is stored.
 *
 * @param replica where the copy reads, to spare the source
 * @param start where the stream begins while no progress is stored; empty for now
 * @param rules those that it has beside the task's
 * @param copy in place of the task's, whose rules for tables still follow its own
 * @param stream in place of the task's
 */
public record SourceSpec(
        String id,
        ServerSpec server,
        Optional<ServerSpec> replica,
        Optional<Start> start,
        RuleSet rules,
        Optional<CopyOptions> copy,
        Optional<StreamOptions> stream) {
    public SourceSpec(String id, ServerSpec server) {
        this(id, server, Optional.empty(), Optional.empty());
    }

    public SourceSpec(String id, ServerSpec server, Optional<ServerSpec> replica, Optional<Start> start) {
        this(id, server, replica, start, RuleSet.NONE, Optional.empty(), Optional.empty());
    }

    SourceSpec ignoringCase() {
        return new SourceSpec(
                id, server, replica, start, rules.ignoringCase(), copy.map(CopyOptions::ignoringCase), stream);
    }

    SourceSpec withStream(UnaryOperator<StreamOptions> change) {
        return new SourceSpec(id, server, replica, start, rules, copy, stream.map(change));
    }
}
