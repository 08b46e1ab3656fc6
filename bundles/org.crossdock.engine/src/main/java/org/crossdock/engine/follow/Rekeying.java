package org.crossdock.engine.follow;

import java.util.List;
import org.crossdock.engine.lane.Lane;
import org.crossdock.engine.state.Slice;
import org.crossdock.engine.state.StreamEntries;
import org.crossdock.spi.source.Position;
import org.crossdock.spi.source.SchemaChange;

/** A feed may report a new key before rows that writers have committed in ranges of the old one. Those can then no longer be told from the rest. */
record Rekeying(Lane lane, Position at) {
    SchemaChange judged(SchemaChange change) {
        return change instanceof SchemaChange.Altered altered && changesKey(altered) && isCutAhead(altered.table())
                ? new SchemaChange.Obscured(change.table(), "its key changed while a batch of it was partly written")
                : change;
    }

    private boolean changesKey(SchemaChange.Altered change) {
        List<String> formerly = change.shape().key().stream()
                .map(column -> change.formerNames().getOrDefault(column, ""))
                .toList();
        return !formerly.equals(lane.plan().tables().get(change.table()).whole().key());
    }

    private boolean isCutAhead(int table) {
        return new StreamEntries(lane.entries())
                .readAhead(lane.journal().store().read()).stream()
                        .filter(share -> lane.log().order().compare(share.position(), at) > 0)
                        .flatMap(share -> share.slices().stream())
                        .anyMatch(slice -> slice.table() == table && !slice.equals(Slice.whole(table)));
    }
}
