package org.crossdock.engine.verify;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.crossdock.engine.Verification.Counts;
import org.crossdock.engine.Verification.TableResult;
import org.crossdock.engine.connect.Servers;
import org.crossdock.engine.state.Entries;
import org.crossdock.engine.state.SourceState;
import org.crossdock.engine.state.Verified;
import org.crossdock.engine.track.Halt;
import org.crossdock.spi.data.Cursor;
import org.crossdock.spi.data.Rows;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.source.Snapshot;
import org.crossdock.task.SourceSpec;
import org.crossdock.task.Task;

/** Compares some rows of a source that streams with the target, as both are now, for a caller that keeps both from changing. */
public final class Recheck {
    private final Ends ends;
    private final SourceState state;
    private final Pairing pairing;

    /** Logs in and looks at the catalogs, so that comparing is quick. */
    public Recheck(Task task, SourceSpec source, Servers servers, Halt stopped) {
        ends = new Ends(
                task,
                source.id(),
                servers.source(task, source.server()),
                servers.target(task),
                servers.source(task, task.target()),
                stopped,
                new Meter());
        Map<String, String> stored = ends.store().read();
        state = new Entries(source.id()).read(stored).orElseThrow();
        pairing = new Pairing(ends, stored, state, table -> true);
    }

    /**
     * Gives a result for each of these source tables.
     *
     * @param keys for each table the distinct keys to look at, or none to compare it whole
     */
    public List<TableResult> compare(Map<TableName, List<byte[]>> keys) {
        Map<TableName, Finding> findings = new LinkedHashMap<>();
        pairing.uncompared().forEach(finding -> findings.put(finding.result().source(), finding));
        findings.keySet().retainAll(keys.keySet());
        List<Pair> pairs = new ArrayList<>(pairing.pairs().stream()
                .filter(pair -> keys.containsKey(pair.name()))
                .toList());
        Map<TableName, Finding> suspected = new HashMap<>();
        for (Pair pair : pairs) {
            List<byte[]> named = requireNonNull(keys.get(pair.name()));
            if (!named.isEmpty() && pair.findsByKey(Side.SOURCE)) {
                suspected.put(
                        pair.name(),
                        new Finding(
                                new TableResult(
                                        ends.sourceId(),
                                        pair.name(),
                                        pair.state().target(),
                                        new Counts(named.size(), 0, 0, 0, 0, 0, 0),
                                        List.of(),
                                        List.of(),
                                        List.of()),
                                Optional.of(new Verified.Suspects(pair.keyLayout(), named))));
            }
        }
        while (!pairs.isEmpty()) {
            try (Snapshot source = snapshot(Side.SOURCE, pairs);
                    Snapshot target = snapshot(Side.TARGET, pairs)) {
                View view = new View(
                        Map.of(Side.SOURCE, source, Side.TARGET, target),
                        pairing,
                        new Unapplied(ends, pairing, state),
                        Optional.empty(),
                        Optional.empty(),
                        () -> {});
                findings.putAll(new Round(ends, view, Mending.NONE).compare(pairs, suspected));
            }
            pairs.removeIf(pair -> findings.containsKey(pair.name()));
        }
        return findings.values().stream().map(Finding::result).toList();
    }

    public boolean findsByKey(TableName table) {
        return pairing.pairs().stream().anyMatch(pair -> pair.name().equals(table) && pair.findsByKey(Side.SOURCE));
    }

    /** Those of the keys whose rows are not the same on both sides, which may be changing. Each table must be found by key. */
    public Map<TableName, List<byte[]>> differing(Map<TableName, List<byte[]>> keys) {
        List<Pair> pairs = pairing.pairs().stream()
                .filter(pair -> keys.containsKey(pair.name()))
                .toList();
        Map<TableName, List<byte[]>> differing = new HashMap<>();
        if (pairs.isEmpty()) {
            return differing;
        }
        try (Snapshot source = snapshot(Side.SOURCE, pairs);
                Snapshot target = snapshot(Side.TARGET, pairs)) {
            for (Pair pair : pairs) {
                List<byte[]> named = requireNonNull(keys.get(pair.name()));
                Map<Digest, Digest> ours = digests(source, pair, Side.SOURCE, named);
                Map<Digest, Digest> theirs = digests(target, pair, Side.TARGET, named);
                Digester digester = pair.digester(Side.SOURCE);
                differing.put(
                        pair.name(),
                        named.stream()
                                .filter(key ->
                                        !Objects.equals(ours.get(digester.key(key)), theirs.get(digester.key(key))))
                                .toList());
            }
        }
        return differing;
    }

    private Snapshot snapshot(Side side, List<Pair> pairs) {
        return (side == Side.SOURCE ? ends.source() : ends.mirror())
                .glance(pairs.stream().map(pair -> pair.scan(side).table()).toList());
    }

    /** Of the rows with these keys, by their identities. */
    private static Map<Digest, Digest> digests(Snapshot snapshot, Pair pair, Side side, List<byte[]> keys) {
        Digester digester = pair.digester(side);
        Map<Digest, Digest> rows = new HashMap<>();
        for (int first = 0; first < keys.size(); first += Comparer.LOOK_UP_KEYS) {
            pair.lookUp(
                    side,
                    snapshot.readers().get(0),
                    keys.subList(first, Math.min(keys.size(), first + Comparer.LOOK_UP_KEYS)),
                    (batch, count) -> Rows.split(
                                    batch, count, pair.table(side).stored().size())
                            .forEach(row -> rows.put(digester.identity(row), digester.row(new Cursor(row)))));
        }
        return rows;
    }
}
