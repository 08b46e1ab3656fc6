package org.crossdock.engine.verify;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.crossdock.engine.plan.ChangedKeys;
import org.crossdock.engine.state.SourceState;
import org.crossdock.engine.stream.LogScan;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.source.Change;
import org.crossdock.spi.source.Position;
import org.crossdock.spi.source.Reshape;
import org.crossdock.spi.source.Subscription;

/** The rows that have changed on a source since its stream stopped. */
final class Unapplied implements LogScan.Reader {
    private static final int MOST_ROWS = 500_000;
    private static final String CASCADE = "a cascade that may reach it";

    private final Map<TableName, Set<Digest>> rows = new HashMap<>();
    private final Map<TableName, Problem> doubts = new HashMap<>();
    private final Map<TableName, Digester> digesters = new HashMap<>();
    private final Ends ends;
    private final Pairing pairing;
    private final SourceState state;
    private final ChangedKeys changedKeys;

    /** The places in the state of the feed's tables. */
    private final List<Integer> followed = new ArrayList<>();

    private int count;

    /** None so far. */
    Unapplied(Ends ends, Pairing pairing, SourceState state) {
        this.ends = ends;
        this.pairing = pairing;
        this.state = state;
        changedKeys = new ChangedKeys(pairing.plans());
    }

    static Problem problem(TableName table, String what) {
        return new Problem(
                Problem.Code.STATE_MISMATCH,
                table.toString(),
                "The task is stopped, and has yet to apply " + what + ".",
                "Verify while the task runs, or once it has caught up.");
    }

    /** By their identities. */
    Set<Digest> rows(TableName table) {
        return rows.getOrDefault(table, Set.of());
    }

    /** Why any other row of the table may have changed too. */
    Optional<Problem> doubt(TableName table) {
        return Optional.ofNullable(doubts.get(table));
    }

    /** Reads the log from the checkpoint on, and acknowledges nothing. The caller holds the task's lock. */
    void readUpTo(Position end) {
        pairing.pairs().forEach(pair -> digesters.put(pair.name(), pair.digester(Side.SOURCE)));
        IntStream.range(0, state.tables().size()).forEach(followed::add);
        try {
            LogScan.read(
                    ends.source().changeLog(), state.checkpoint().orElseThrow().position(), end, ends.stopped(), this);
        } catch (CrossdockException failure) {
            Problem cause = failure.problems().get(0);
            state.tables()
                    .forEach(table -> doubts.putIfAbsent(
                            table.name(),
                            new Problem(
                                    cause.code(),
                                    table.name().toString(),
                                    "It is not as on the source, and the log cannot tell what the stopped task has yet to apply. "
                                            + cause.cause(),
                                    cause.remedy())));
        }
    }

    @Override
    public void change(int fed, Change change) {
        int table = followed.get(fed);
        ends.meter().read(1);
        changedKeys.rowsOf(
                table,
                change,
                row -> add(table, row),
                other -> doubt(
                        other,
                        change instanceof Change.Truncate || change instanceof Change.Replay ? "a TRUNCATE" : CASCADE));
    }

    private void add(int table, byte[] row) {
        TableName name = state.tables().get(table).name();
        Digester digester = digesters.get(name);
        if (digester != null
                && !doubts.containsKey(name)
                && rows.computeIfAbsent(name, any -> new HashSet<>())
                        .add(digester.identity(pairing.plans().get(table).narrow(row)))
                && ++count > MOST_ROWS) {
            doubt(table, "changes to more rows than can be kept track of");
        }
    }

    private void doubt(int table, String what) {
        TableName name = state.tables().get(table).name();
        doubts.putIfAbsent(name, problem(name, what));
        count -= rows(name).size();
        rows.remove(name);
    }

    @Override
    public Subscription subscription() {
        return pairing.subscription(followed.stream().map(state.tables()::get).toList());
    }

    @Override
    public boolean wantsMore() {
        return doubts.size() < state.tables().size();
    }

    /** The next feed goes on without the tables concerned. */
    @Override
    public void reshape(Reshape reshape) {
        List<Integer> changed = reshape.changes().stream()
                .map(change -> followed.get(change.table()))
                .toList();
        changed.forEach(table -> doubt(table, "a change of its schema"));
        if (ends.source().changeLog().omitsCascades()) {
            changed.forEach(table -> changedKeys.below(table).forEach(child -> doubt(child, CASCADE)));
        }
        followed.removeAll(changed);
    }
}
