package org.crossdock.engine.run;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.crossdock.engine.Forecast;
import org.crossdock.engine.Rehearsal;
import org.crossdock.engine.assess.Assessment;
import org.crossdock.engine.assess.Extrapolation;
import org.crossdock.engine.connect.Servers;
import org.crossdock.engine.copy.Sampler;
import org.crossdock.engine.plan.Plan;
import org.crossdock.engine.plan.Planner;
import org.crossdock.engine.plan.SourcePlan;
import org.crossdock.engine.track.Failures;
import org.crossdock.engine.track.Halt;
import org.crossdock.engine.track.Pace;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.assess.LogGauge;
import org.crossdock.spi.assess.ScratchSpace;
import org.crossdock.spi.source.Subscription;
import org.crossdock.spi.target.StateStore;
import org.crossdock.spi.target.Target;
import org.crossdock.task.Task;

/** A rehearsal. It holds the task's lock, so that no run or reset removes its tables under it. */
final class Rehearsing implements Rehearsal {
    private static final Duration GLANCE = Duration.ofMillis(50);

    /** The source's writes are counted for at least this long, if the limit allows. */
    private static final Duration LEAST_WATCH = Duration.ofSeconds(5);

    private static final Duration KEEP_ALIVE = Duration.ofSeconds(5);

    private final Task task;
    private final Duration limit;
    private final Supplier<Servers> opening;
    private final Halt stopped = new Halt();
    private volatile String activity = "Checking the task";

    Rehearsing(Task task, Duration limit, Supplier<Servers> opening) {
        this.task = task;
        this.limit = limit;
        this.opening = opening;
    }

    @Override
    public String activity() {
        return activity;
    }

    @Override
    public void stop() {
        stopped.request();
    }

    @Override
    public Optional<Forecast> execute() {
        Instant began = Instant.now();
        try (Servers servers = opening.get()) {
            servers.logInAhead(task);
            Target target = servers.target(task);
            StateStore store = Servers.lock(target, task);
            Plan plan = Planner.plan(task, target, server -> servers.source(task, server), store.read());
            CrossdockException.throwIfAny(plan.problems());
            ScratchSpace space = target.scratch(task.name());
            CrossdockException.throwIfAny(space.check());
            Duration planning = Duration.between(began, Instant.now());
            space.remove();
            try {
                return rehearse(
                        plan.sources().stream()
                                .filter(source -> !source.tables().isEmpty())
                                .toList(),
                        target,
                        planning);
            } finally {
                activity = "Removing the scratch tables";
                space.remove();
            }
        }
    }

    private Optional<Forecast> rehearse(List<SourcePlan> sources, Target target, Duration planning) {
        Halt halt = new Halt();
        Pace pace = new Pace(task.copy().limits());
        AtomicInteger names = new AtomicInteger();
        List<Sampler> samplers = sources.stream()
                .map(source -> new Sampler(task.forSource(source.id()), source, target, pace, halt, names))
                .toList();
        List<Extrapolation> results = samplers.stream().map(Extrapolation::new).toList();
        Instant connecting = Instant.now();
        samplers.forEach(Sampler::connect);
        Instant began = Instant.now();
        List<Supplier<LogGauge.Traffic>> watches = sources.stream()
                .filter(source -> task.mode().streams())
                .map(source -> source.source()
                        .gauge()
                        .watch(new Subscription(
                                source.state().subscription(),
                                source.wholeTables(),
                                target.designer().engine(),
                                Map.of())))
                .toList();
        activity = "Copying samples into scratch tables";
        CompletableFuture<Void> all = CompletableFuture.allOf(results.stream()
                .map(result ->
                        halt.start("rehearsal", () -> result.sample(task.copy().limits(), began.plus(limit))))
                .toArray(CompletableFuture<?>[]::new));
        try {
            waitFor(() -> all.isDone() || halt.isRequested(), began.plus(limit), target);
        } finally {
            halt.request();
            samplers.forEach(Sampler::close);
            all.join();
        }
        halt.failure().ifPresent(failure -> CrossdockException.throwIfAny(Failures.problems(failure)));
        activity = "Counting the source's writes";
        waitFor(watches::isEmpty, began.plus(Collections.min(List.of(limit, LEAST_WATCH))), target);
        if (stopped.isRequested()) {
            return Optional.empty();
        }
        if (results.isEmpty() || !results.stream().allMatch(Extrapolation::hasSampled)) {
            throw new Problem(
                            Problem.Code.BUSY,
                            "Task " + task.name(),
                            "Not even the smallest sample was copied in " + limit.toSeconds() + " s.",
                            "Give the rehearsal more time.")
                    .exception();
        }
        List<Forecast.Stream> streams = IntStream.range(0, watches.size())
                .mapToObj(i -> stream(sources.get(i), results.get(i), watches.get(i), began))
                .toList();
        return Optional.of(forecast(sources, results, planning.plus(Duration.between(connecting, began)), streams));
    }

    /** The lock's session must not fall silent meanwhile. */
    private void waitFor(BooleanSupplier condition, Instant deadline, Target target) {
        Instant spoken = Instant.now();
        while (!condition.getAsBoolean()
                && !stopped.isRequested()
                && Instant.now().isBefore(deadline)) {
            stopped.await(GLANCE);
            if (Instant.now().isAfter(spoken.plus(KEEP_ALIVE))) {
                target.state(task.name()).now();
                spoken = Instant.now();
            }
        }
    }

    private static Forecast.Stream stream(
            SourcePlan source, Extrapolation result, Supplier<LogGauge.Traffic> watch, Instant began) {
        double seconds = Duration.between(began, Instant.now()).toNanos() / 1e9;
        LogGauge.Traffic traffic = watch.get();
        return new Forecast.Stream(
                source.id(),
                traffic.changes() / seconds,
                result.last().applyRate(),
                traffic.bytes() / seconds,
                source.source().gauge().retention());
    }

    /** Sources are copied side by side, so the slowest counts. */
    private Forecast forecast(
            List<SourcePlan> sources, List<Extrapolation> results, Duration start, List<Forecast.Stream> streams) {
        Extrapolation slowest = Collections.max(
                results, Comparator.comparing(result -> result.loadTime().plus(result.indexTime())));
        boolean copies = Assessment.copiesRows(task);
        Duration indexes = copies ? slowest.indexTime() : Duration.ZERO;
        boolean finishes = sources.stream()
                .anyMatch(source -> !source.objects().after().isEmpty()
                        || source.ownTargets().stream()
                                .anyMatch(table -> !table.foreignKeys().isEmpty()));
        return new Forecast(
                start.plus(copies ? slowest.loadTime() : Duration.ZERO).plus(indexes),
                indexes,
                results.stream().mapToLong(result -> result.last().rows()).sum(),
                slowest.sampledShare(),
                streams,
                Stream.concat(
                                Stream.of(
                                                "Foreign keys, views and other objects are added after the copy, and were not rehearsed.")
                                        .filter(caveat -> finishes),
                                results.stream().flatMap(result -> result.last().caveats().stream()))
                        .toList());
    }
}
