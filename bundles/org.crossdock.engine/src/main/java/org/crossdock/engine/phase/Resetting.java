package org.crossdock.engine.phase;

import java.util.function.Consumer;
import java.util.stream.Stream;
import org.crossdock.engine.connect.Servers;
import org.crossdock.engine.copy.SetAside;
import org.crossdock.engine.merge.Ledgers;
import org.crossdock.engine.progress.Phase;
import org.crossdock.engine.state.Entries;
import org.crossdock.engine.state.Merge;
import org.crossdock.engine.state.SourceState;
import org.crossdock.engine.state.TableState;
import org.crossdock.spi.target.StateStore;
import org.crossdock.spi.target.Target;
import org.crossdock.task.Task;

/** Forgets a task's progress, and drops what it keeps on its sources. */
public final class Resetting {
    private Resetting() {}

    /** @param first is done once the task's lock is held */
    public static void reset(Task task, Servers servers, Consumer<Target> first) {
        Target target = servers.target(task);
        StateStore store = Servers.lock(target, task);
        first.accept(target);
        for (SourceState state : Entries.readAll(store.read())) {
            if (state.mode().streams() && state.phase() != Phase.CUT_OVER) {
                servers.source(task, Servers.spec(task, state.id()).server())
                        .changeLog()
                        .unsubscribe(state.subscription());
            }
            SetAside.restore(target, state);
        }
        Stream.concat(
                        Merge.readAll(store.read()).keySet().stream(),
                        Entries.readAll(store.read()).stream()
                                .flatMap(source -> source.all().stream())
                                .filter(table -> table.shard().isPresent())
                                .map(TableState::target))
                .distinct()
                .forEach(new Ledgers(task.name(), target)::drop);
        target.scratch(task.name()).remove();
        // Last, so that a reset cut short still knows the slots and the indexes that are left.
        store.clear();
    }
}
