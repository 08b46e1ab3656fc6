package org.crossdock.engine.follow;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.crossdock.engine.lane.Lane;
import org.crossdock.engine.plan.TablePlan;
import org.crossdock.engine.track.Halt;
import org.crossdock.spi.schema.TableName;

/** Has the source send again the rows that a target which replays commands is not sure of. */
public record Doubts(Lane lane) {
    private static final Duration GLANCE = Duration.ofMillis(100);

    /** Returns how many rows it asked for, which the stream holds once it has passed the log's present end. */
    public int resend() {
        Map<TableName, List<byte[]>> keys = lane.target()
                .doubtedKeys(
                        lane.task().name(),
                        lane.plan().tables().stream().map(TablePlan::mapping).toList());
        if (!keys.isEmpty()) {
            lane.log().resend(keys);
        }
        return keys.values().stream().mapToInt(List::size).sum();
    }

    /** Goes on until either halts. */
    void watch(Halt ended) {
        for (ended.await(GLANCE); !ended.isRequested() && !lane.halt().isRequested(); ended.await(GLANCE)) {
            resend();
        }
    }
}
