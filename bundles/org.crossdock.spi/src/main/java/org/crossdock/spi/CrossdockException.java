package org.crossdock.spi;

import static java.util.stream.Collectors.joining;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Carries one or more problems to whoever shows them. */
public final class CrossdockException extends RuntimeException {
    private final List<Problem> problems;

    CrossdockException(List<Problem> problems, @Nullable Throwable origin) {
        super(problems.stream().map(Problem::toString).collect(joining("\n")), origin);
        this.problems = List.copyOf(problems);
    }

    public static void throwIfAny(List<Problem> problems) {
        if (!problems.isEmpty()) {
            throw new CrossdockException(problems, null);
        }
    }

    /** Never empty. */
    public List<Problem> problems() {
        return problems;
    }

    public Problem first() {
        return problems.get(0);
    }

    public boolean is(Problem.Code code) {
        return first().code() == code;
    }

    /** For a caller that carries on after a refusal, but must not take an outage for one. */
    public void throwIfRetriable() {
        if (first().retriable()) {
            throw this;
        }
    }
}
