package org.crossdock.engine.files;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import org.crossdock.engine.Verification;
import org.crossdock.engine.Verification.Counts;
import org.crossdock.engine.Verification.TableResult;
import org.crossdock.engine.Verification.Verdict;
import org.crossdock.engine.Verifier;
import org.crossdock.engine.connect.Servers;
import org.crossdock.engine.progress.TableProgress.Stage;
import org.crossdock.engine.progress.Unit;
import org.crossdock.engine.state.ReplicaState;
import org.crossdock.engine.state.ReplicaState.Amount;
import org.crossdock.engine.state.Verified;
import org.crossdock.engine.track.Halt;
import org.crossdock.engine.track.Pace;
import org.crossdock.engine.track.TableTracker;
import org.crossdock.engine.track.Tracker;
import org.crossdock.spi.Problem;
import org.crossdock.spi.files.Warehouse;
import org.crossdock.spi.target.StateStore;
import org.crossdock.task.Task;

/** Verifies a task's tables of files. A repair replicates the partitions that differ, as a run would. */
public final class FileVerifier implements Verifier {
    private final Task task;
    private final Scope scope;
    private final Remedy remedy;
    private final Servers servers;
    private final Workers workers;
    private final LongAdder read = new LongAdder();
    private volatile String doing = "Listing the tables";

    public FileVerifier(Task task, Scope scope, Remedy remedy, Servers servers) {
        this.task = task;
        this.scope = scope;
        this.remedy = remedy;
        this.servers = servers;
        workers = new Workers(task.copy().workers(), new Halt());
    }

    @Override
    public Verification execute() {
        if (remedy instanceof Remedy.Script) {
            throw new Problem(
                            Problem.Code.BAD_TASK,
                            "Task " + task.name(),
                            "No statement can repair a file.",
                            "Use verify --repair, or Repair on the Verify screen.")
                    .exception();
        }
        try (servers) {
            return verify(servers.targetWarehouse(task));
        }
    }

    private Verification verify(Warehouse target) {
        Instant began = Instant.now();
        StateStore store = target.state(task.name());
        Map<String, String> stored = store.read();
        Jobs jobs = Jobs.of(task, servers, target, ReplicaState.readAll(stored));
        Optional<Verification> last = Optional.of(scope)
                .filter(Scope.EARLIER_DIFFERENCES::equals)
                .map(any -> Verified.read(stored)
                        .map(Verified::result)
                        .orElseThrow(() -> new Problem(
                                        Problem.Code.STATE_MISMATCH,
                                        "Task " + task.name(),
                                        "It has not been verified.",
                                        "Verify all of it first.")
                                .exception()));
        List<TableResult> tables = jobs.all().stream()
                .map(job -> last.stream()
                        .flatMap(earlier -> earlier.tables().stream())
                        .filter(table -> table.verdict() == Verdict.EQUAL
                                && table.source().equals(job.from())
                                && table.target().equals(job.to()))
                        .findAny()
                        .orElseGet(() -> verify(job, jobs, store)))
                .toList();
        Verification result = new Verification(
                last.map(Verification::at).orElse(began),
                last.map(Verification::took).orElse(Duration.between(began, Instant.now())),
                last.map(any -> began),
                Map.of(),
                tables,
                Unit.FILE);
        if (!stored.isEmpty()) {
            new Verified(result, Map.of()).post(store);
        }
        return result;
    }

    private TableResult verify(Job job, Jobs jobs, StateStore store) {
        doing = "Comparing " + job.from();
        TableComparison comparison = new TableComparison(job, jobs, workers, read);
        TableResult found = comparison.compare();
        if (!(remedy instanceof Remedy.Repair)
                || found.verdict() != Verdict.DIFFERS
                || !found.problems().isEmpty()) {
            return found;
        }
        doing = "Repairing " + job.from();
        Works works = new Works(
                jobs,
                store,
                Servers.lock(store, task).lease(),
                new Tracker(task.name()),
                new Pace(task.copy().limits()),
                workers);
        ReplicaState state = ReplicaState.readAll(store.read()).stream()
                .filter(table -> table.sourceId().equals(job.sourceId())
                        && table.source().equals(job.from()))
                .findAny()
                .orElseGet(() -> new ReplicaState(
                        job.sourceId(),
                        jobs.all().indexOf(job),
                        job.from(),
                        job.to(),
                        Stage.WAITING,
                        Amount.NONE,
                        Amount.NONE,
                        false,
                        Optional.empty()));
        // An open event would keep a damaged file that has its original's size and time.
        TableRun.dropSnapshot(job.source(), state);
        new Housekeeping(job.target()).abandon(state);
        List<Problem> problems = new TableRun(job, works, state.with(Optional.empty()), new TableTracker(state))
                .run(survey -> survey.only(comparison::differs));
        TableResult now = problems.isEmpty() ? new TableComparison(job, jobs, workers, read).compare() : found;
        Counts left = now.counts();
        return new TableResult(
                job.sourceId(),
                job.from(),
                job.to(),
                new Counts(
                        left.rows(),
                        left.missing(),
                        left.extra(),
                        left.different(),
                        0,
                        0,
                        Math.max(0, found.counts().differences() - left.differences())),
                now.schema(),
                now.samples(),
                problems.isEmpty() ? now.problems() : problems);
    }

    @Override
    public Status status() {
        return new Status(String.format(Locale.ROOT, "%s: %,d files read", doing, read.sum()), 0, 0);
    }

    @Override
    public void stop() {
        workers.halt().request();
    }
}
