package org.crossdock.engine.cutover;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.crossdock.engine.plan.Selection;
import org.crossdock.engine.state.SourceState;
import org.crossdock.engine.state.TableState;
import org.crossdock.engine.stream.LogScan;
import org.crossdock.engine.track.Halt;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.source.Change;
import org.crossdock.spi.source.ChangeLog;
import org.crossdock.spi.source.Position;
import org.crossdock.spi.source.Reshape;
import org.crossdock.spi.source.SchemaChange;
import org.crossdock.spi.source.Subscription;

/** Reads a source's log from where its stream ended, for changes that the target will never get. */
final class LateWrites implements LogScan.Reader {
    private final Selection selection;
    private final SourceState state;
    private final List<TableState> tables;
    private final Map<Integer, Long> counts = new TreeMap<>();
    private Optional<Reshape> reshape = Optional.empty();

    private LateWrites(Selection selection, SourceState state) {
        this.selection = selection;
        this.state = state;
        tables = new ArrayList<>(state.tables());
    }

    /** As sentences. */
    static List<String> find(Selection selection, SourceState state) {
        LateWrites late = new LateWrites(selection, state);
        ChangeLog log = selection.source().changeLog();
        Position end = log.end();
        List<String> found = new ArrayList<>();
        try {
            LogScan.read(log, state.checkpoint().orElseThrow().position(), end, new Halt(), late);
        } catch (CrossdockException failure) {
            if (failure.problems().get(0).retriable()) {
                throw failure;
            }
            found.add("The log of source " + state.id() + " could not be read to its end: "
                    + failure.problems().get(0).cause());
        }
        late.counts.forEach(
                (table, count) -> found.add(state.tables().get(table).name() + " had " + count
                        + (count == 1 ? " change" : " changes") + " that the target lacks."));
        late.reshape.ifPresent(
                change -> found.add("The schema of source " + state.id() + " changed: " + change.cause() + "."));
        return found;
    }

    @Override
    public Subscription subscription() {
        return selection.subscription(state, List.copyOf(tables));
    }

    @Override
    public void change(int table, Change change) {
        counts.merge(table, 1L, Long::sum);
    }

    /** It reads on past one that changes only what the log must remember. */
    @Override
    public void reshape(Reshape found) {
        for (SchemaChange change : found.changes()) {
            if (change instanceof SchemaChange.Noted noted) {
                TableState table = tables.get(noted.table());
                tables.set(noted.table(), table.withShape(table.shape(), noted.memo()));
            } else {
                reshape = Optional.of(found);
            }
        }
    }

    @Override
    public boolean wantsMore() {
        return reshape.isEmpty();
    }
}
