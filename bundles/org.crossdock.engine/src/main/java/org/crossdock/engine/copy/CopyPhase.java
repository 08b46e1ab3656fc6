package org.crossdock.engine.copy;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.crossdock.engine.connect.Servers;
import org.crossdock.engine.lane.Lane;
import org.crossdock.engine.plan.TablePlan;
import org.crossdock.engine.progress.Phase;
import org.crossdock.engine.state.Checkpoint;
import org.crossdock.engine.state.Entries;
import org.crossdock.engine.state.LastCopy;
import org.crossdock.engine.state.SourceState;
import org.crossdock.engine.state.TableState;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.source.LoggedSnapshot;
import org.crossdock.spi.source.Position;
import org.crossdock.spi.source.Replication;
import org.crossdock.spi.source.Snapshot;
import org.crossdock.spi.source.SnapshotReader;
import org.crossdock.spi.source.Source;
import org.crossdock.spi.source.Start;
import org.crossdock.spi.source.Subscription;
import org.crossdock.spi.target.SchemaWriter;
import org.crossdock.task.CopyOptions;

/** Takes a source from an empty schema to indexed tables that equal the source at one position of its log. */
public final class CopyPhase {
    private static final Duration REPLICA_GLANCE = Duration.ofMillis(100);
    private static final Duration REPLICA_PATIENCE = Duration.ofSeconds(5);

    private final Lane lane;
    private final int readers;

    public CopyPhase(Lane lane) {
        this.lane = lane;
        readers = ChunkSizes.of(lane.task()).workers(lane.plan().tables());
    }

    /** Copies what is missing, and with that builds the indexes. */
    public void copy() {
        SourceState state = withoutEarlierSnapshot(lane.journal().read());
        setIndexesAside(state);
        if (lane.task().copy().content() == CopyOptions.Content.SCHEMA) {
            complete(Map.of());
            index();
        } else if (!lane.task().mode().streams()) {
            if (state.hasCopiedRows()) {
                lane.tracker()
                        .note(
                                List.of(
                                        "The copy was resumed without a stream: rows that changed on the source since it began may be out of date."));
            }
            if (lacksCommonSnapshot()) {
                new Scattering(lane).noteLackOfLog();
            }
            copyExactly(unloggedSource(), unloggedSnapshot(), state);
        } else if (state.checkpoint().isPresent() && state.hasCopiedRows()) {
            resume(state, scattered(state));
        } else {
            begin();
        }
    }

    public void index() {
        new Copier(lane, lane.journal().read(), readers).index();
    }

    /** Commands cannot bring the rows of an earlier snapshot up to a later one, and a copy that was cut short may have left any. */
    private SourceState withoutEarlierSnapshot(SourceState state) {
        if (!lane.target().replays()
                || !lane.task().mode().copies()
                || lane.plan().state().phase() != Phase.COPY) {
            return state;
        }
        return lane.journal()
                .markStale(
                        state,
                        IntStream.range(0, state.tables().size())
                                .filter(i -> state.tables().get(i).owner() == TableState.Owner.OURS
                                        || state.checkpoint().isPresent())
                                .boxed()
                                .toList());
    }

    private void setIndexesAside(SourceState state) {
        List<Integer> tables = IntStream.range(0, state.tables().size())
                .filter(i -> !state.tables().get(i).setAside().isEmpty()
                        && !state.tables().get(i).isCopied())
                .boxed()
                .toList();
        if (!tables.isEmpty()) {
            try (SchemaWriter schema = lane.target().openSchemaWriter()) {
                tables.forEach(i -> schema.dropIndexes(
                        lane.plan().tables().get(i).mapping().target(),
                        state.tables().get(i).setAside()));
            }
        }
    }

    private void begin() {
        // The old subscription is about to be replaced, and its position must not outlive it.
        lane.journal().dropCheckpoint();
        Subscription subscription = lane.subscription(lane.plan().state());
        Map<TableName, String> before = lane.log().memos(subscription);
        Optional<Start> start = Servers.spec(lane.task(), lane.plan().id()).start();
        if (start.isPresent()) {
            anchor(lane.log().subscribeAt(lane.withMarks(subscription), start.get()), subscription, before);
            completeWithoutRows();
            return;
        }
        List<Integer> scattered =
                lane.task().mode().copies() ? scattered(lane.journal().read()) : List.of();
        boolean readsHere = lane.task().mode().copies() && lane.plan().replica().isEmpty() && scattered.isEmpty();
        LoggedSnapshot logged = lane.log().subscribe(lane.withMarks(subscription), readsHere ? readers : 1);
        try (Snapshot snapshot = logged.snapshot()) {
            anchor(logged.position(), subscription, before);
            if (readsHere) {
                copyExactly(lane.plan().source(), snapshot, lane.journal().read());
                return;
            }
        }
        if (lane.task().mode().copies()) {
            resume(lane.journal().read(), scattered);
        } else {
            completeWithoutRows();
        }
    }

    /** A table that changed as the snapshot was taken keeps its earlier memo, by which that is found out. */
    private void anchor(Position position, Subscription subscription, Map<TableName, String> before) {
        Map<TableName, String> after = lane.log().memos(subscription);
        Map<String, String> entries = new HashMap<>(checkpoint(position));
        for (int i = 0; i < subscription.tables().size(); i++) {
            TableName table = subscription.tables().get(i).name();
            String earlier = before.getOrDefault(table, "");
            String later = after.getOrDefault(table, earlier);
            entries.putAll(lane.entries()
                    .memo(i, earlier.isEmpty() || lane.log().continues(earlier, later) ? later : earlier));
        }
        lane.journal().write(entries);
    }

    public LoggedSnapshot laterSnapshot() {
        return lane.log().snapshot(lane.subscription(lane.plan().state()), readers);
    }

    /** Copies and indexes tables that come late. */
    public void copyFrom(Snapshot snapshot) {
        setIndexesAside(lane.plan().state());
        copyExactly(lane.plan().source(), snapshot, lane.journal().read());
    }

    private void completeWithoutRows() {
        lane.requireSourceUnchanged(lane.journal().read());
        complete(Map.of());
        index();
    }

    /** The tables whose chunks a crew reads with no snapshot in common. */
    private List<Integer> scattered(SourceState state) {
        return lacksCommonSnapshot() ? new Scattering(lane).tables(state) : List.of();
    }

    private boolean lacksCommonSnapshot() {
        return isSpread() && lane.plan().source().sharing().isEmpty();
    }

    private boolean isSpread() {
        return lane.crew().filter(crew -> crew.size() > 1).isPresent();
    }

    /** Returns the state as it then is. */
    private SourceState scatter(SourceState stored, List<Integer> tables, Position from) {
        // A key that has moved from one shard to another must first leave their table.
        SourceState state = stored.hasCopiedRows()
                        && tables.stream()
                                .anyMatch(table ->
                                        stored.tables().get(table).shard().isPresent())
                ? new Reconciler(lane, from, lane.log().end()).deleteChanged(stored)
                : stored;
        lane.requireSourceUnchanged(state);
        lane.progress().restart(state);
        awaitReplica();
        try (Spread spread = new Spread(lane, unloggedSource(), Optional.empty(), readers)) {
            new Copier(lane, state, readers).scatter(unloggedSource(), tables, spread);
        }
        return lane.journal().read();
    }

    /** A crew joins the snapshot if the source lets it. */
    private void copy(Copier copier, Source source, Snapshot snapshot, boolean counts, Runnable afterLastRead) {
        Optional<Spread> spread = source.sharing()
                .filter(any -> isSpread())
                .map(sharing -> new Spread(lane, source, Optional.of(sharing.export(snapshot)), readers));
        try {
            copier.copy(snapshot, spread, counts, afterLastRead);
        } finally {
            spread.ifPresent(Spread::close);
        }
    }

    /** The snapshots of a replica, and of scattered chunks, are tied to no position. What they give is reconciled like the chunks of an earlier run. */
    private void resume(SourceState stored, List<Integer> scattered) {
        Position from = stored.checkpoint().orElseThrow().position();
        SourceState state = scattered.isEmpty() ? stored : scatter(stored, scattered, from);
        if (lane.plan().replica().isPresent()) {
            try (Snapshot snapshot = unloggedSnapshot()) {
                SourceState cleared = new Reconciler(lane, from, lane.log().end()).deleteChanged(state);
                copy(copier(snapshot, cleared, true), unloggedSource(), snapshot, false, snapshot::close);
            }
            state = lane.journal().read();
        }
        LoggedSnapshot logged = laterSnapshot();
        try (Snapshot snapshot = logged.snapshot()) {
            Reconciler reconciler = new Reconciler(lane, from, logged.position());
            Copier copier = copier(snapshot, reconciler.deleteChanged(state), true);
            copy(copier, lane.plan().source(), snapshot, false, () -> {});
            try {
                reconciler.reloadChanged(snapshot.readers().get(0));
            } catch (CrossdockException failure) {
                snapshot.close();
                throw lane.explained(failure);
            }
            copier.count(snapshot);
        }
        lane.requireSourceUnchanged(lane.journal().read());
        complete(Entries.both(checkpoint(logged.position()), lastCopy()));
    }

    private void copyExactly(Source source, Snapshot snapshot, SourceState state) {
        try (snapshot) {
            copy(copier(snapshot, state, false), source, snapshot, true, () -> {
                snapshot.close();
                lane.requireSourceUnchanged(lane.journal().read());
                complete(lastCopy());
            });
        }
    }

    private Source unloggedSource() {
        return lane.plan().replica().orElse(lane.plan().source());
    }

    private Snapshot unloggedSnapshot() {
        awaitReplica();
        return unloggedSource().snapshot(lane.plan().wholeTables(), readers);
    }

    private void awaitReplica() {
        lane.plan()
                .replica()
                .ifPresent(replica -> await(
                        replica.replication(),
                        lane.plan().source().replication().mark()));
    }

    private void await(Replication replica, String mark) {
        Instant told = Instant.now().plus(REPLICA_PATIENCE);
        while (!replica.hasReached(mark)) {
            if (Instant.now().isAfter(told)) {
                lane.tracker().note(List.of("The copy waits for the replica to reach " + mark + "."));
            }
            lane.halt().await(REPLICA_GLANCE);
            lane.halt().check();
        }
    }

    /** @param reconciled whether the rows that changed since the earlier chunks were read are copied again */
    private Copier copier(Snapshot snapshot, SourceState state, boolean reconciled) {
        lane.requireSourceUnchanged(state);
        SourceState current = lane.journal()
                .markStale(
                        state,
                        IntStream.range(0, state.tables().size())
                                .filter(i -> !canGoOn(
                                        snapshot.readers().get(0),
                                        lane.plan().tables().get(i),
                                        state.tables().get(i),
                                        reconciled))
                                .boxed()
                                .toList());
        lane.progress().restart(current);
        return new Copier(lane, current, readers);
    }

    /** Without a key, the chunks of one snapshot say nothing about the next. */
    private boolean canGoOn(SnapshotReader reader, TablePlan plan, TableState table, boolean reconciled) {
        return table.isCopied()
                || table.copied().isEmpty()
                || !plan.whole().key().isEmpty() && reader.keepsPlaces(plan.whole(), table.chunks(), reconciled);
    }

    private Map<String, String> lastCopy() {
        return lane.task().mode().streams()
                ? new LastCopy(lane.entries().numbers(), lane.log().end()).entry(lane.entries())
                : Map.of();
    }

    private void complete(Map<String, String> entries) {
        lane.journal().write(Entries.both(entries, lane.entries().phase(Phase.INDEXES)));
    }

    private Map<String, String> checkpoint(Position position) {
        Checkpoint checkpoint = new Checkpoint(position);
        lane.progress().reach(checkpoint);
        return lane.entries().checkpoint(checkpoint);
    }
}
