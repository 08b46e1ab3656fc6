package org.crossdock.databases.rig;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import org.crossdock.engine.Outcome;
import org.crossdock.engine.Run;
import org.crossdock.engine.progress.Phase;
import org.crossdock.engine.progress.Progress;

/** A run on a thread of its own. */
public final class Running implements AutoCloseable {
    public final Run run;
    private final CompletableFuture<Outcome> outcome;

    Running(Run run) {
        this.run = run;
        outcome = CompletableFuture.supplyAsync(run::execute, work -> new Thread(work, "trial").start());
    }

    /** Fails at once if the run ends first. */
    public Running until(String what, Predicate<Progress> condition) {
        Await.until(what, () -> {
            assertThat(outcome.getNow(null))
                    .as("the run's end, while waiting for %s", what)
                    .isNull();
            return condition.test(run.progress());
        });
        return this;
    }

    public Running untilStreaming() {
        return until(
                "the stream",
                progress -> progress.phase() == Phase.STREAM && progress.lag().isPresent());
    }

    public Outcome outcome() {
        return Database.unchecked(() -> {
            try {
                return outcome.get(Await.PATIENCE.toSeconds(), TimeUnit.SECONDS);
            } catch (TimeoutException e) {
                throw new AssertionError(
                        "The run does not end: " + run.progress().phase() + ", "
                                + run.progress().retrying(),
                        e);
            }
        });
    }

    public void stop() {
        run.stop();
        assertThat(outcome()).isEqualTo(new Outcome.Stopped());
    }

    @Override
    public void close() {
        run.stop();
        outcome();
    }
}
