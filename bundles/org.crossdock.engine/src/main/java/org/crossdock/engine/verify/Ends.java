package org.crossdock.engine.verify;

import java.util.List;
import java.util.Map;
import org.crossdock.engine.connect.Servers;
import org.crossdock.engine.plan.Rules;
import org.crossdock.engine.plan.Selection;
import org.crossdock.engine.state.Entries;
import org.crossdock.engine.state.SourceState;
import org.crossdock.engine.track.Halt;
import org.crossdock.spi.source.Source;
import org.crossdock.spi.target.StateStore;
import org.crossdock.spi.target.Target;
import org.crossdock.task.Task;

/**
 * One source of a task, and its target.
 *
 * @param mirror the target, opened as a source
 */
record Ends(Task task, String sourceId, Source source, Target target, Source mirror, Halt stopped, Meter meter) {
    Ends {
        task = task.forSource(sourceId);
    }

    /** Whether rows would have to cross a network, which then costs more than hashing them where they are. */
    boolean isRemote() {
        return task.target().isRemote() || Servers.spec(task, sourceId).server().isRemote();
    }

    StateStore store() {
        return target.state(task.name());
    }

    Selection selection(Map<String, String> stored) {
        return new Selection(
                Rules.of(task, sourceId, stored)
                        .over(new Entries(sourceId)
                                .read(stored)
                                .map(SourceState::all)
                                .orElse(List.of())),
                source,
                target.designer().engine());
    }
}
