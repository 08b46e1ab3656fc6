package org.crossdock.engine.merge;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.crossdock.engine.lane.Lane;
import org.crossdock.engine.progress.ShardWait;
import org.crossdock.engine.state.TableState;
import org.crossdock.engine.state.Waits;
import org.crossdock.spi.target.Merging;

/**
 * Keeps a source's stream at a shard's change of schema until every shard has made it. It asks their sources' catalogs and not their
 * logs, so it does not wait for a shard whose change lies further on in a backlog, even in this same stream.
 */
public record Rendezvous(Lane lane) {
    private static final Duration GLANCE = Duration.ofSeconds(1);

    public void await(TableState shard, String cause) {
        String id = lane.plan().id();
        List<ShardWait.Awaited> told = List.of();
        do {
            List<ShardWait.Awaited> lagging = lagging(shard);
            if (!lagging.equals(told)) {
                told = lagging;
                synchronized (lane.tracker()) {
                    lane.journal()
                            .write(Waits.update(
                                    Waits.keyOf(id), new ShardWait(shard.target(), cause, told, Optional.of(id))));
                    lane.tracker().await(Waits.read(lane.journal().store()));
                }
            }
            lane.halt().await(told.isEmpty() ? Duration.ZERO : GLANCE);
            lane.halt().check();
        } while (!told.isEmpty());
    }

    private List<ShardWait.Awaited> lagging(TableState shard) {
        Merging merging = lane.target().merging();
        List<Member> counting = Roster.of(lane).present(shard.target()).stream()
                .filter(member -> !member.shard().released())
                .toList();
        return counting.stream()
                .filter(member ->
                        member.shard().id() == shard.shard().orElseThrow().id())
                .map(own -> own.outline(merging))
                .flatMap(own -> counting.stream()
                        .filter(other -> !other.outline(merging).equals(own)))
                .map(Member::name)
                .toList();
    }
}
