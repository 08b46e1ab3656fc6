package org.crossdock.spi.source;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A piece of a table. Only its connector can read its fields.
 *
 * @param part a partition, or another named share of the table
 * @param from the start of a range, which it includes
 * @param to the end of a range, which it leaves out
 */
public record Chunk(Optional<String> part, Optional<String> from, Optional<String> to) {
    public static final Chunk WHOLE = new Chunk(Optional.empty(), Optional.empty(), Optional.empty());

    /** The chunks before, between and after the given bounds. */
    public static List<Chunk> around(List<String> bounds) {
        return IntStream.rangeClosed(0, bounds.size())
                .mapToObj(i -> new Chunk(
                        Optional.empty(),
                        i == 0 ? Optional.empty() : Optional.of(bounds.get(i - 1)),
                        i == bounds.size() ? Optional.empty() : Optional.of(bounds.get(i))))
                .toList();
    }

    public Chunk in(String name) {
        return new Chunk(Optional.of(name), from, to);
    }
}
