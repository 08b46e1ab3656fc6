package org.crossdock.task;

import java.nio.file.Path;
import org.crossdock.spi.Secret;

/** Where a task finds a password. */
public sealed interface Password {
    record None() implements Password {}

    record Environment(String variable) implements Password {}

    record File(Path path) implements Password {}

    record Literal(Secret secret) implements Password {}
}
