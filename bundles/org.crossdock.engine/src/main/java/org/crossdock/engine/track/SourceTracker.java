package org.crossdock.engine.track;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.crossdock.engine.progress.CheckProgress;
import org.crossdock.engine.progress.Phase;
import org.crossdock.engine.progress.StreamProgress;
import org.crossdock.engine.state.Checkpoint;
import org.crossdock.engine.state.Pulse;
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

    public SourceTracker(SourceState state) {
        id = state.id();
        phase = state.phase();
        checkpoint = state.checkpoint();
        tables = trackers(state, state.tables());
        waiting = trackers(state.in(Phase.COPY), state.waiting());
    }

    private static List<TableTracker> trackers(SourceState state, List<TableState> tables) {
        return tables.stream().map(table -> new TableTracker(state, table)).toList();
    }

    public void restart(SourceState state) {
        tables = trackers(state, state.tables());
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

    Optional<StreamProgress> stream(boolean running) {
        return checkpoint.map(at -> new StreamProgress(
                id,
                at.position().text(),
                lag.now().or(() -> told).filter(any -> running && phase == Phase.STREAM),
                retained,
                check));
    }
}
