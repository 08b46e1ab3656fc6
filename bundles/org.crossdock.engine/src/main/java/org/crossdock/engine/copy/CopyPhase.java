package org.crossdock.engine.copy;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.crossdock.engine.lane.Lane;
import org.crossdock.engine.progress.Phase;
import org.crossdock.engine.state.Checkpoint;
import org.crossdock.engine.state.Entries;
import org.crossdock.engine.state.SourceState;
import org.crossdock.engine.state.TableState;
import org.crossdock.spi.source.LoggedSnapshot;
import org.crossdock.spi.source.Snapshot;

/** Takes a source from an empty schema to indexed tables that equal the source at one position of its log. */
public final class CopyPhase {
    private final Lane lane;

    public CopyPhase(Lane lane) {
        this.lane = lane;
    }

    /** Copies what is missing, and with that builds the indexes. */
    public void copy() {
        SourceState state = lane.journal().read();
        int readers = Copier.workers(lane);
        if (!lane.task().mode().streams()) {
            if (state.hasCopiedRows()) {
                lane.tracker()
                        .note(
                                List.of(
                                        "The copy was resumed without a stream: rows that changed on the source since it began may be out of date."));
            }
            try (Snapshot snapshot = lane.plan().source().snapshot(lane.plan().wholeTables(), readers)) {
                copyFrom(snapshot, () -> complete(snapshot, Map.of()));
            }
        } else if (state.checkpoint().isPresent() && state.hasCopiedRows()) {
            resume(state, lane.log().snapshot(lane.plan().subscription(), readers));
        } else {
            begin(readers);
        }
    }

    public void index() {
        new Copier(lane).index();
    }

    private void begin(int readers) {
        // The old subscription is about to be replaced, and its position must not outlive it.
        lane.journal().dropCheckpoint();
        LoggedSnapshot logged = lane.log().subscribe(lane.plan().subscription(), readers);
        try (Snapshot snapshot = logged.snapshot()) {
            lane.journal().write(checkpoint(logged));
            if (lane.task().mode().copies()) {
                copyFrom(snapshot, () -> complete(snapshot, Map.of()));
            } else {
                lane.requireSourceUnchanged();
                complete(snapshot, Map.of());
                index();
            }
        }
    }

    private void resume(SourceState state, LoggedSnapshot logged) {
        try (Snapshot snapshot = logged.snapshot()) {
            Reconciler reconciler =
                    new Reconciler(lane, state.checkpoint().orElseThrow().position(), logged.position());
            reconciler.deleteChanged(state);
            copyFrom(snapshot, () -> {});
            reconciler.reloadChanged(snapshot.readers().get(0));
            complete(snapshot, checkpoint(logged));
        }
    }

    private void copyFrom(Snapshot snapshot, Runnable afterLastChunk) {
        lane.requireSourceUnchanged();
        SourceState state = lane.journal().read();
        for (int i = 0; i < state.tables().size(); i++) {
            TableState table = state.tables().get(i);
            // Without a key, the chunks of one snapshot say nothing about the next.
            if (!table.isCopied()
                    && !table.copied().isEmpty()
                    && lane.plan().tables().get(i).whole().key().isEmpty()) {
                lane.journal().markStale(i, table);
            }
        }
        SourceState current = lane.journal().read();
        lane.progress().restart(current);
        new Copier(lane).copy(snapshot, current, afterLastChunk);
    }

    private void complete(Snapshot snapshot, Map<String, String> entries) {
        snapshot.close();
        lane.journal().write(Entries.both(entries, lane.entries().phase(Phase.INDEXES)));
    }

    private Map<String, String> checkpoint(LoggedSnapshot logged) {
        Checkpoint checkpoint = new Checkpoint(logged.position(), Optional.empty());
        lane.progress().reach(checkpoint);
        return lane.entries().checkpoint(checkpoint);
    }
}
