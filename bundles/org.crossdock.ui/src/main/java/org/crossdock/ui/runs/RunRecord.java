package org.crossdock.ui.runs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.crossdock.engine.progress.Custody;
import org.crossdock.engine.progress.Progress;
import org.crossdock.engine.progress.Unit;
import org.crossdock.spi.Problem;

/**
 * One run in the history.
 *
 * @param run the engine's id of it, once that is known
 * @param runner who ran it; empty for this workbench
 */
record RunRecord(
        String id,
        String run,
        String runner,
        Path taskFile,
        Instant started,
        Duration took,
        Status status,
        long rows,
        Unit unit,
        long changes,
        List<Problem> problems)
        implements TaskHolder {
    static RunRecord begin(Path file, Instant now) {
        return new RunRecord(
                UUID.randomUUID().toString(),
                "",
                "",
                file,
                now,
                Duration.ZERO,
                Status.STARTING,
                0,
                Unit.ROW,
                0,
                List.of());
    }

    /** Its start is on this machine's clock. The id comes from the target and names a file, so it is not taken as it is. */
    static RunRecord elsewhere(Path file, Progress progress, Instant now) {
        Custody custody = progress.custody();
        return new RunRecord(
                UUID.nameUUIDFromBytes(custody.run().getBytes(UTF_8)).toString(),
                custody.run(),
                custody.runner().orElseThrow().toString(),
                file,
                now.minus(custody.silence()).minus(progress.elapsed()),
                Duration.ZERO,
                Status.RUNNING,
                0,
                Unit.ROW,
                0,
                List.of());
    }

    boolean isOurs() {
        return runner.isEmpty();
    }

    RunRecord of(String next) {
        return new RunRecord(id, next, runner, taskFile, started, took, status, rows, unit, changes, problems);
    }

    RunRecord at(RunState state, Instant now) {
        return new RunRecord(
                id,
                run,
                runner,
                taskFile,
                started,
                Duration.between(started, now),
                state.status(),
                state.progress().map(Progress::rowsCopied).orElse(0L),
                state.progress().map(Progress::unit).orElse(unit),
                state.progress().map(progress -> progress.changes().total()).orElse(0L),
                state.problems());
    }

    RunRecord with(Status next) {
        return new RunRecord(id, run, runner, taskFile, started, took, next, rows, unit, changes, problems);
    }
}
