package org.crossdock.ui.runs;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.crossdock.engine.progress.Progress;
import org.crossdock.spi.Problem;

/** One run in the history. */
record RunRecord(
        String id,
        Path taskFile,
        Instant started,
        Duration took,
        Status status,
        long rows,
        long changes,
        List<Problem> problems)
        implements TaskHolder {
    static RunRecord begin(Path file, Instant now) {
        return new RunRecord(UUID.randomUUID().toString(), file, now, Duration.ZERO, Status.STARTING, 0, 0, List.of());
    }

    RunRecord at(RunState state, Instant now) {
        return new RunRecord(
                id,
                taskFile,
                started,
                Duration.between(started, now),
                state.status(),
                state.progress().map(Progress::rowsCopied).orElse(0L),
                state.progress().map(progress -> progress.changes().total()).orElse(0L),
                state.problems());
    }

    RunRecord with(Status next) {
        return new RunRecord(id, taskFile, started, took, next, rows, changes, problems);
    }
}
