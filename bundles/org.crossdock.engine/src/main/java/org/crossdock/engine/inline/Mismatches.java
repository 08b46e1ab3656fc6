package org.crossdock.engine.inline;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.crossdock.engine.Verification;
import org.crossdock.engine.Verification.RowDifference;
import org.crossdock.engine.progress.CheckProgress.OpenMismatch;
import org.crossdock.engine.state.Checked.Open;
import org.crossdock.engine.stream.Key;
import org.crossdock.engine.verify.Recheck;

/** One source's open mismatches. Past a limit, one entry with no key stands for the rest of each table's. */
final class Mismatches {
    private static final int MOST_ROWS = 100;
    private static final int MOST_VALUES = 5;

    private final Map<Place, Open> open = new LinkedHashMap<>();

    private record Place(int table, String key) {
        static Place of(Open open) {
            return new Place(open.table(), open.key());
        }

        static Place of(CheckedTable table, byte[] key) {
            return new Place(table.number(), HexFormat.of().formatHex(key));
        }
    }

    Mismatches(List<Open> stored) {
        stored.forEach(one -> open.put(Place.of(one), one));
    }

    List<Open> all() {
        return List.copyOf(open.values());
    }

    boolean isEmpty() {
        return open.isEmpty();
    }

    OpenMismatch add(CheckedTable table, Key key, RowDifference how, Instant at) {
        Place place = Place.of(table, key.bytes());
        boolean fits = open.size() < MOST_ROWS || open.containsKey(place);
        RowDifference brief = new RowDifference(
                how.kind(),
                how.key(),
                how.copies(),
                how.values().stream()
                        .filter(Verification.Value::differs)
                        .limit(MOST_VALUES)
                        .toList());
        Open one = new Open(
                table.number(),
                table.keyLayout(),
                fits ? place.key() : "",
                new OpenMismatch(table.target(), at, Optional.of(brief).filter(any -> fits)));
        open.put(Place.of(one), one);
        return one.mismatch();
    }

    void close(CheckedTable table, byte[] key) {
        if (!open.isEmpty()) {
            open.remove(Place.of(table, key));
        }
    }

    void keepOnly(List<Open> unsettled) {
        open.values().retainAll(unsettled);
    }

    /** Closes those whose rows are now as the source has them. One that only looks otherwise, being on its way, is closed by its write. */
    void compareWithSource(List<CheckedTable> tables, Recheck recheck) {
        Map<Integer, List<Open>> byTable =
                open.values().stream().filter(one -> !one.key().isEmpty()).collect(Collectors.groupingBy(Open::table));
        for (CheckedTable table : tables) {
            List<byte[]> keys = byTable.getOrDefault(table.number(), List.of()).stream()
                    .filter(one -> one.layout().equals(table.keyLayout()))
                    .map(one -> HexFormat.of().parseHex(one.key()))
                    .toList();
            if (!keys.isEmpty() && recheck.findsByKey(table.source())) {
                Set<Place> differing =
                        requireNonNull(recheck.differing(Map.of(table.source(), keys))
                                        .get(table.source()))
                                .stream()
                                .map(key -> Place.of(table, key))
                                .collect(Collectors.toSet());
                keys.stream()
                        .filter(key -> !differing.contains(Place.of(table, key)))
                        .forEach(key -> close(table, key));
            }
        }
    }
}
