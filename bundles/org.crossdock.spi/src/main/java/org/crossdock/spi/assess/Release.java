package org.crossdock.spi.assess;

import java.util.Optional;
import java.util.function.BiFunction;
import org.crossdock.spi.Problem;

/** A server's product and version, without the patch level. */
public record Release(String product, int major, int minor) {
    public boolean isBefore(Release other) {
        return product.equals(other.product) && (major < other.major || major == other.major && minor < other.minor);
    }

    /** A warning for a server of this release, unless it lies within those that are tested. It is made of a cause and a remedy. */
    public Optional<Problem> unlessWithin(Release oldest, Release newest, BiFunction<String, String, Problem> warning) {
        return isBefore(oldest) || newest.isBefore(this)
                ? Optional.of(warning.apply(
                        "It is " + this + ", and Crossdock is tested with " + oldest
                                + (oldest.equals(newest) ? "" : " to " + newest)
                                + ". Its catalog or its log may have forms that stop the task.",
                        "Try the task on a copy of the server first."))
                : Optional.empty();
    }

    @Override
    public String toString() {
        return product + " " + major + (minor == 0 ? "" : "." + minor);
    }
}
