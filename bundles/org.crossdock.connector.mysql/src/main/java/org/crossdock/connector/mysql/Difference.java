package org.crossdock.connector.mysql;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import org.crossdock.connector.jdbc.Pairs;

/**
 * What becomes of a table's indexes, checks or foreign keys when its design changes.
 *
 * @param dropped as the catalog has them
 * @param staying as the catalog has them, whether they were designed or not
 * @param added as they are designed
 * @param designs for each that the catalog has of the earlier design, its design there
 * @param successors for each of the earlier design that is in the later one too, its design there
 */
record Difference<T>(List<T> dropped, List<T> staying, List<T> added, Map<T, T> designs, Map<T, T> successors) {
    /**
     * @param alike whether a design, given first, and something in the catalog are the same but for their names
     * @param lasts whether something of the earlier design goes on as something of the later one
     */
    static <T> Difference<T> of(
            List<T> found,
            List<T> before,
            List<T> after,
            Function<T, String> name,
            BiPredicate<T, T> alike,
            BiPredicate<T, T> lasts) {
        BiPredicate<T, T> namesakes = (one, other) -> name.apply(one).equalsIgnoreCase(name.apply(other));
        Map<T, T> designs = Pairs.take(
                new ArrayList<>(found), new ArrayList<>(before), List.of(namesakes.and(alike), alike, namesakes));
        Map<T, T> successors =
                Pairs.take(new ArrayList<>(before), new ArrayList<>(after), List.of(namesakes.and(lasts), lasts));
        Predicate<T> goes = part -> designs.containsKey(part) && !successors.containsKey(designs.get(part));
        return new Difference<>(
                found.stream().filter(goes).toList(),
                found.stream().filter(goes.negate()).toList(),
                after.stream().filter(part -> !successors.containsValue(part)).toList(),
                designs,
                successors);
    }
}
