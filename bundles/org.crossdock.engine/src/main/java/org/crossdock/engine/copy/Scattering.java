package org.crossdock.engine.copy;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.crossdock.engine.lane.Lane;
import org.crossdock.engine.plan.Blueprint;
import org.crossdock.engine.plan.TablePlan;
import org.crossdock.engine.state.SourceState;
import org.crossdock.engine.state.TableState;
import org.crossdock.spi.Problems;
import org.crossdock.spi.schema.Index;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.TableName;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the tables that a crew copies from a source that cannot share a snapshot. Their chunks are of different moments until the
 * {@link Reconciler} has been over them, so a row that changes may for a while be there twice, under its old key and its new one.
 */
record Scattering(Lane lane) {
    private static final int MOST_NAMED = 10;

    void noteLackOfLog() {
        note(
                "is copied by one worker. It cannot share a snapshot between machines, and mode full has no log by which to reconcile several. Mode all with --until-caught-up spreads its chunks.");
    }

    /** By their places. Notes why the others stay with the source's own worker. */
    List<Integer> tables(SourceState state) {
        if (lane.target().replays()) {
            return none("Its changes can follow only one whole snapshot.");
        }
        if (lane.plan().tables().stream().anyMatch(table -> table.whole().key().isEmpty() && table.copiesPart())) {
            return none(
                    "A table with no key has a condition under copy.tables, so its copy must be of the stream's first moment.");
        }
        Map<TableName, Table> found = Blueprint.describe(
                lane.target(),
                lane.plan().source(),
                state.tables().stream().map(TableState::target).distinct().toList());
        List<Integer> chosen = new ArrayList<>();
        List<String> left = new ArrayList<>();
        for (int i = 0; i < state.tables().size(); i++) {
            TableState table = state.tables().get(i);
            if (!table.isCopied()) {
                Optional<String> objection = objection(lane.plan().tables().get(i), table, found.get(table.target()));
                if (objection.isPresent()) {
                    left.add(table.name() + " (" + objection.get() + ")");
                } else {
                    chosen.add(i);
                }
            }
        }
        if (!left.isEmpty()) {
            note("has tables that need one snapshot, which one worker copies after the others: "
                    + Problems.listed(left, MOST_NAMED) + ".");
        }
        return chosen;
    }

    /** The target's catalog is asked, since a table that is copied again has the indexes of its first copy. */
    private static Optional<String> objection(TablePlan plan, TableState table, @Nullable Table target) {
        if (plan.whole().key().isEmpty()) {
            return Optional.of("no key");
        }
        if (plan.scan().column().isPresent()) {
            return Optional.of("cut on a column that may change");
        }
        if (table.owner() != TableState.Owner.OURS) {
            return Optional.of("its target holds other rows");
        }
        List<String> key = plan.mapping().targetKey();
        return Optional.of("its target has a unique index beside the key")
                .filter(any -> target == null
                        || target.indexes().stream()
                                .anyMatch(index -> index.kind() != Index.Kind.PLAIN
                                        && !(index.portable() && index.columns().containsAll(key))));
    }

    private List<Integer> none(String reason) {
        note("is copied by one worker. " + reason);
        return List.of();
    }

    private void note(String text) {
        lane.tracker().note(List.of("Source " + lane.plan().id() + " " + text));
    }
}
