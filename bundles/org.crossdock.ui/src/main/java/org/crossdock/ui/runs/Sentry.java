package org.crossdock.ui.runs;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.crossdock.engine.Order;
import org.crossdock.engine.Watcher;
import org.crossdock.spi.Problem;
import org.crossdock.task.ServerSpec;
import org.crossdock.task.Task;
import org.crossdock.task.file.TaskFile;
import org.crossdock.ui.kit.Failures;

/**
 * Looks at a task through its target each second while this workbench does not run it, for as long as a monitor is open or another
 * process holds the task. It has one thread, so that orders keep their order, and that thread never keeps the workbench from closing.
 */
final class Sentry {
    private static final Duration INTERVAL = Duration.ofSeconds(1);
    private static final Duration AFTER_FAILURE = Duration.ofSeconds(3);

    private final Runner runner;
    private final Runs.Context context;
    private final AtomicInteger monitors = new AtomicInteger();
    private final ScheduledThreadPoolExecutor thread = new ScheduledThreadPoolExecutor(1, work -> {
        Thread daemon = new Thread(work, "crossdock-sentry");
        daemon.setDaemon(true);
        return daemon;
    });
    private Optional<Post> post = Optional.empty();
    private Optional<Future<?>> next = Optional.empty();

    private record Post(String text, ServerSpec target, Watcher watcher) {}

    Sentry(Runner runner, Runs.Context context) {
        this.runner = runner;
        this.context = context;
        thread.setKeepAliveTime(1, TimeUnit.MINUTES);
        thread.allowCoreThreadTimeOut(true);
        thread.setRejectedExecutionHandler(new ThreadPoolExecutor.DiscardPolicy());
    }

    /** Keeps looking until the result is run. */
    Runnable attend() {
        monitors.incrementAndGet();
        refresh(false);
        return monitors::decrementAndGet;
    }

    /** @param mayAsk whether the user may be asked for the target's password */
    void refresh(boolean mayAsk) {
        thread.execute(() -> poll(mayAsk));
    }

    /** The same, but it blocks. */
    RunState look(boolean mayAsk) {
        CompletableFuture.runAsync(() -> poll(mayAsk), thread).join();
        return runner.state();
    }

    void send(Order order, Consumer<List<Problem>> failed) {
        thread.execute(() -> {
            try {
                watcher(true).orElseThrow().order(order);
            } catch (RuntimeException failure) {
                failed.accept(failure(failure));
            }
            poll(false);
        });
    }

    /** After a run of this workbench, which may have found the right password. */
    void resume() {
        if (monitors.get() > 0) {
            refresh(false);
        }
    }

    /** For good. */
    void retire() {
        thread.shutdownNow();
    }

    /** For a task that leaves the list. */
    void dismiss() {
        thread.execute(() -> {
            if (monitors.get() == 0) {
                rest();
                runner.forgetSeen();
            }
        });
    }

    private void poll(boolean mayAsk) {
        List<Problem> problems = List.of();
        try {
            if (runner.state().isLocal()) {
                rest();
            } else {
                watcher(mayAsk)
                        .ifPresentOrElse(
                                watcher -> runner.seen(watcher.look(), watcher.warnings()),
                                () -> runner.unseen(List.of()));
            }
        } catch (RuntimeException failure) {
            if (thread.isShutdown()) {
                return;
            }
            problems = failure(failure);
            runner.unseen(problems);
        }
        // To go on with a refused password could lock the account.
        boolean hopeless = problems.stream()
                .anyMatch(problem -> problem.code() == Problem.Code.LOGIN || problem.code() == Problem.Code.INTERNAL);
        if (hopeless || monitors.get() == 0 && !runner.state().isElsewhere()) {
            rest();
        } else {
            next.ifPresent(due -> due.cancel(false));
            next = Optional.of(thread.schedule(
                    () -> poll(false),
                    (problems.isEmpty() ? INTERVAL : AFTER_FAILURE).toMillis(),
                    TimeUnit.MILLISECONDS));
        }
    }

    /** For the task as its file now has it. Empty where the user would have to be asked. */
    private Optional<Watcher> watcher(boolean mayAsk) {
        String text = TaskFile.text(runner.file());
        if (post.filter(held -> held.text().equals(text)).isEmpty()) {
            Task task = TaskFile.parse(text, runner.file());
            rest();
            if (mayAsk || context.passwords().atHand(task.target())) {
                post = Optional.of(
                        new Post(text, task.target(), context.engine().watch(task, context.passwords())));
            }
        }
        return post.map(Post::watcher);
    }

    private List<Problem> failure(RuntimeException failure) {
        List<Problem> problems = Failures.problems(failure);
        post.ifPresent(held -> context.passwords().doubt(List.of(held.target()), problems));
        if (!problems.get(0).retriable()) {
            rest();
        }
        return problems;
    }

    private void rest() {
        next.ifPresent(due -> due.cancel(false));
        post.ifPresent(held -> held.watcher().close());
        post = Optional.empty();
    }
}
