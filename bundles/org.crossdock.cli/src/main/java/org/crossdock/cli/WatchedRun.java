package org.crossdock.cli;

import java.util.List;
import org.crossdock.engine.ClusterRun;
import org.crossdock.engine.Outcome;
import org.crossdock.engine.Run;
import org.crossdock.engine.progress.Amounts;
import org.crossdock.engine.progress.Glances;
import org.crossdock.engine.progress.Phase;
import org.crossdock.engine.progress.Progress;
import org.crossdock.spi.Problem;

/** Executes a run while its progress is shown, and stops it cleanly on SIGTERM or Ctrl-C. */
final class WatchedRun {
    private static final long REDRAW_MILLIS = 200;

    private final Run run;
    private final boolean endless;
    private final Output output;
    private boolean warned;

    /** @param endless whether a stop is the run's normal end, as it is for a stream that nothing else ends */
    WatchedRun(Run run, boolean endless, Output output) {
        this.run = run;
        this.endless = endless;
        this.output = output;
    }

    int execute() {
        return Interruptible.run(run::stop, () -> report(watch()));
    }

    private Outcome watch() {
        var display = new ProgressDisplay(output.log(), Integer.getInteger("crossdock.columns", 0));
        Outcome outcome = Glances.during(run::execute, REDRAW_MILLIS, () -> {
            Progress progress = run.progress();
            warnOnce(display);
            if (run.standsBy()) {
                display.finish(progress);
            } else {
                display.show(progress);
            }
        });
        warnOnce(display);
        display.finish(run.progress());
        return outcome;
    }

    private void warnOnce(ProgressDisplay display) {
        if (!warned && !run.warnings().isEmpty()) {
            warned = true;
            display.warn(run.warnings());
        }
    }

    private int report(Outcome outcome) {
        if (outcome instanceof Outcome.Refused refused) {
            print("refused", "Nothing was written.", refused.problems());
            return Exit.REFUSED;
        }
        Progress progress = run.progress();
        String summary = " after " + Amounts.duration(progress.elapsed())
                + (progress.tables().isEmpty() ? "" : ": " + ProgressText.totals(progress)) + ".";
        if (outcome instanceof Outcome.Failed failed) {
            print("failed", failure(failed.problems().get(0).code(), summary), failed.problems());
            return Exit.FAILED;
        }
        if (run instanceof ClusterRun submitted && submitted.isDetached()) {
            print(
                    "detached",
                    "Job " + submitted.job().orElseThrow().id()
                            + " runs the task. Follow it with status --watch, and end it with stop.",
                    List.of());
            return Exit.DONE;
        }
        StartupArchive.saveInBackground();
        if (outcome instanceof Outcome.Stopped) {
            print("stopped", "Stopped" + summary + " Run the task again to go on.", List.of());
            return endless ? Exit.DONE : Exit.FAILED;
        }
        String end = progress.phase() == Phase.CUT_OVER
                ? "Cut over"
                : progress.streams().isEmpty() ? "Finished" : "Caught up";
        print("finished", end + summary, List.of());
        return progress.mismatches().isEmpty() || progress.phase() == Phase.CUT_OVER ? Exit.DONE : Exit.DIFFERS;
    }

    private static String failure(Problem.Code code, String summary) {
        return switch (code) {
            case SCHEMA_CHANGE -> "Stopped at a change of schema" + summary + " Decide on it, and run the task again.";
            case LEASE_LOST ->
                "Lost the task" + summary + " This run is over; with --standby a new one waits for its turn.";
            default -> "Failed" + summary + " What was committed stays; run the task again to go on.";
        };
    }

    private void print(String outcome, String summary, List<Problem> problems) {
        Progress progress = run.progress();
        List<Problem> unfollowed = progress.unfollowed().stream()
                .filter(reason -> !problems.contains(reason))
                .toList();
        Log log = output.log();
        log.problems(Log.Level.ERROR, "unfollowed", ProgressText.unfollowed(unfollowed), unfollowed);
        log.problems(
                progress.mismatches().isEmpty() ? Log.Level.INFO : Log.Level.ERROR,
                "check",
                ProgressText.check(progress),
                progress.mismatches());
        output.problems(problems);
        if (log.format() != Log.Format.BARE) {
            log.put(
                    problems.isEmpty() ? Log.Level.INFO : Log.Level.ERROR,
                    "end",
                    List.of(summary),
                    json -> Results.figures(json.put("outcome", outcome), progress));
        }
        output.result(List.of(summary), json -> {
            json.put("outcome", outcome).put("elapsedMillis", progress.elapsed().toMillis());
            if (run instanceof ClusterRun submitted) {
                submitted.job().ifPresent(job -> json.put("job", job.id()));
            }
            Results.progress(json, progress);
            Results.problems(json, "problems", problems);
            Results.problems(json, "warnings", run.warnings());
        });
    }
}
