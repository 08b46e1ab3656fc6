package org.crossdock.connector.jdbc;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;

/** Tells which of a table's indexes or constraints in one list is which in another. */
public final class Pairs {
    private Pairs() {}

    /** Takes out of both lists the pairs that match. Each test in turn pairs off those that the tests before it left single. */
    public static <T> Map<T, T> take(List<T> left, List<T> right, List<BiPredicate<T, T>> tests) {
        Map<T, T> pairs = new LinkedHashMap<>();
        for (BiPredicate<T, T> test : tests) {
            for (T one : List.copyOf(left)) {
                right.stream()
                        .filter(other -> test.test(one, other))
                        .findFirst()
                        .ifPresent(other -> {
                            pairs.put(one, other);
                            left.remove(one);
                            right.remove(other);
                        });
            }
        }
        return pairs;
    }
}
