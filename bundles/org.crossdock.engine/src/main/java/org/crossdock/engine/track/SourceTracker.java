package org.crossdock.engine.track;

import java.time.Duration;
import java.time.Instant;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.crossdock.engine.progress.CheckProgress;
import org.crossdock.engine.progress.Phase;
import org.crossdock.engine.progress.Rates;
import org.crossdock.engine.progress.StreamProgress;
import org.crossdock.engine.progress.TableProgress;
import org.crossdock.engine.state.Bulletin;
import org.crossdock.engine.state.Checkpoint;
import org.crossdock.engine.state.Pulse;
import org.crossdock.engine.state.ReplicaState;
import org.crossdock.engine.state.SourceState;
import org.crossdock.engine.state.TableState;
import org.crossdock.spi.Problem;
import org.crossdock.spi.source.Position;

/** One source's part of a run's progress. */
public final class SourceTracker {
    private final String id;
    private final Lag lag = new Lag();
    private volatile Phase phase;
    private volatile Optional<Duration> told = Optional.empty();
    private volatile OptionalLong retained = OptionalLong.empty();
    private volatile Optional<CheckProgress> check = Optional.empty();
    private volatile List<Problem> unfollowed = List.of();
    private volatile List<TableTracker> tables;
    private volatile List<TableTracker> waiting;
    private volatile Optional<SourceTracker> beside = Optional.empty();
    private volatile Optional<Checkpoint> checkpoint;
    private volatile Optional<Bulletin> relayed = Optional.empty();

    public SourceTracker(SourceState state) {
        id = state.id();
        phase = state.phase();
        checkpoint = state.checkpoint();
        tables = trackers(state, state.tables());
        waiting = trackers(state.in(Phase.COPY), state.waiting());
    }

    private SourceTracker(Phase phase, List<ReplicaState> replicas) {
        id = replicas.get(0).sourceId();
        this.phase = phase;
        checkpoint = Optional.empty();
        tables = replicas.stream().map(TableTracker::new).toList();
        waiting = List.of();
    }

    /** One for each source of these tables of files. */
    public static List<SourceTracker> ofReplicas(Phase phase, List<ReplicaState> tables) {
        return tables.stream()
                .collect(Collectors.groupingBy(ReplicaState::sourceId, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(replicas -> new SourceTracker(phase, replicas))
                .toList();
    }

    /** None unless the stored task is one of files. */
    static List<SourceTracker> ofReplicas(Map<String, String> stored) {
        return ReplicaState.phase(stored)
                .map(phase -> ofReplicas(phase, ReplicaState.readAll(stored)))
                .orElse(List.of());
    }

    private static List<TableTracker> trackers(SourceState state, List<TableState> tables) {
        return tables.stream().map(table -> new TableTracker(state, table)).toList();
    }

    public void restart(SourceState state) {
        // While a table joins the stream the stored phase falls back, which does not concern those that stream.
        Set<Integer> streaming = tables.stream()
                .filter(table -> phase == Phase.STREAM && table.stage() == TableProgress.Stage.READY)
                .map(TableTracker::number)
                .collect(Collectors.toSet());
        tables = state.tables().stream()
                .map(table ->
                        new TableTracker(streaming.contains(table.number()) ? state.in(Phase.STREAM) : state, table))
                .toList();
        waiting = trackers(state.in(Phase.COPY), state.waiting());
    }

    /** Shows the waiting tables that are being copied by that copy's own counters. */
    public void showBeside(Optional<SourceTracker> copy) {
        beside = copy;
    }

    public Optional<Position> position() {
        return checkpoint.map(Checkpoint::position);
    }

    /** The followed tables, and then those that wait. */
    Stream<TableTracker> all() {
        Map<Integer, TableTracker> copying = beside.stream()
                .flatMap(copy -> copy.tables.stream())
                .collect(Collectors.toMap(TableTracker::number, table -> table));
        return Stream.concat(
                tables.stream(), waiting.stream().map(table -> copying.getOrDefault(table.number(), table)));
    }

    public void reach(Phase next) {
        phase = next;
    }

    public void reach(Checkpoint next) {
        checkpoint = Optional.of(next);
    }

    public List<TableTracker> tables() {
        return tables;
    }

    Phase phase() {
        return phase;
    }

    public void leavesOut(List<Problem> reasons) {
        unfollowed = reasons;
    }

    List<Problem> unfollowed() {
        return unfollowed;
    }

    public void checked(CheckProgress now) {
        check = Optional.of(now);
    }

    public Lag lag() {
        return lag;
    }

    public void retains(OptionalLong bytes) {
        retained = bytes;
    }

    /** For an onlooker: takes the lag and the retained log from what a runner stored. */
    public void recall(Pulse pulse, Instant now) {
        told = pulse.lagAt(now);
        retained = pulse.retainedBytes();
    }

    /** For a source that another process carries: takes what that tells of it for its own news. */
    public void relay(Bulletin part) {
        relayed = Optional.of(part);
        recall(part.sources().get(0));
    }

    Optional<Rates> relayedRates() {
        return relayed.map(Bulletin::rates);
    }

    /** Tells of at most so many tables, the fastest first. */
    Bulletin.Source news(int most) {
        return relayed.map(part -> part.sources().get(0).first(most)).orElseGet(() -> ownNews(most));
    }

    private Bulletin.Source ownNews(int most) {
        long now = System.nanoTime();
        Optional<Duration> behind = lag.now();
        return new Bulletin.Source(
                id,
                phase,
                position().filter(any -> behind.isPresent()),
                behind,
                loadedUpTo(TableProgress.Stage.COPIED),
                loadedUpTo(TableProgress.Stage.READY),
                all().flatMap(table -> table.news(now).stream())
                        .sorted(Comparator.comparingDouble(Bulletin.Moving::rowsPerSecond)
                                .thenComparing(Bulletin.Moving::stage, Comparator.reverseOrder())
                                .reversed())
                        .limit(most)
                        .toList());
    }

    /** For an onlooker: adds what a runner said, if that is of this source. Either may be the later, so nothing moves back. */
    void recall(Bulletin.Source news) {
        if (news.id().equals(id)) {
            Map<Integer, Bulletin.Moving> moving = news.tables().stream()
                    .collect(Collectors.toMap(Bulletin.Moving::number, table -> table, (one, same) -> one));
            all().forEach(table ->
                    table.recall(Optional.ofNullable(moving.get(table.number())), news.stageOf(table.number())));
            phase = Collections.max(List.of(phase, news.phase()));
            news.position().map(Checkpoint::new).ifPresent(this::reach);
            told = news.lag().or(() -> told);
        }
    }

    /** None after the first copy, when the state tells each table's stage. */
    private BitSet loadedUpTo(TableProgress.Stage least) {
        BitSet numbers = new BitSet();
        if (phase.compareTo(Phase.INDEXES) <= 0) {
            tables.stream()
                    .filter(table -> table.stage().compareTo(least) >= 0)
                    .forEach(table -> numbers.set(table.number()));
        }
        return numbers;
    }

    Optional<StreamProgress> stream(boolean running) {
        return checkpoint.map(at -> new StreamProgress(
                id,
                at.position().text(),
                lag.now().or(() -> told).filter(any -> running && phase == Phase.STREAM),
                retained,
                check));
    }
}
