package org.crossdock.spi.source;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** A range of a table that includes its start and not its end. Only its connector can read the bounds. */
public record Chunk(Optional<String> from, Optional<String> to) {
    /** The chunks before, between and after the given bounds. */
    public static List<Chunk> around(List<String> bounds) {
        return IntStream.rangeClosed(0, bounds.size())
                .mapToObj(i -> new Chunk(
                        i == 0 ? Optional.empty() : Optional.of(bounds.get(i - 1)),
                        i == bounds.size() ? Optional.empty() : Optional.of(bounds.get(i))))
                .toList();
    }
}
