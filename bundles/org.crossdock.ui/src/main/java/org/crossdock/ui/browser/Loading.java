package org.crossdock.ui.browser;

import java.util.List;
import java.util.Optional;
import org.crossdock.spi.Problem;

/** Something that is read from a server in the background: not there yet, there, or failed. */
public record Loading<T>(Optional<T> value, List<Problem> problems) {
    static <T> Loading<T> pending() {
        return new Loading<>(Optional.empty(), List.of());
    }

    static <T> Loading<T> of(T value) {
        return new Loading<>(Optional.of(value), List.of());
    }

    static <T> Loading<T> failed(List<Problem> problems) {
        return new Loading<>(Optional.empty(), problems);
    }
}
