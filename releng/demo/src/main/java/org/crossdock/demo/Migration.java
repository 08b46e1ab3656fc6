package org.crossdock.demo;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import org.awaitility.Awaitility;
import org.crossdock.servers.Product;
import org.crossdock.servers.Programs;

/** The product's commands on the demo's task, run as a user would run them. */
final class Migration {
    private final Path task;
    private final List<Process> started = new CopyOnWriteArrayList<>();

    Migration(Path task) {
        this.task = task;
    }

    /** Runs the task in a workbench with settings of its own, until the window is closed. */
    boolean inWorkbench() throws IOException {
        ProcessBuilder workbench = Product.command("workbench", task, "--run");
        workbench
                .environment()
                .put("CROSSDOCK_HOME", task.resolveSibling("workbench").toString());
        workbench.environment().remove("CROSSDOCK_DEMO");
        return succeeds(start(workbench));
    }

    /** Runs the task until it has streamed for so many of the shop's transactions, and then stops it. */
    boolean inTerminal(Trading trading, long transactions) throws IOException {
        Process run = start(Product.command("run", task));
        await(Duration.ofSeconds(1), () -> !run.isAlive() || isStreaming());
        long enough = trading.transactions() + transactions;
        await(Duration.ofMillis(100), () -> !run.isAlive() || trading.transactions() >= enough);
        run.destroy();
        return succeeds(run);
    }

    boolean catchUp() throws IOException {
        return succeeds(start(Product.command("run", task, "--until-caught-up")));
    }

    /** Ends whichever command is running, so that the servers can go. */
    void interrupt() {
        started.forEach(Process::destroy);
        started.forEach(process -> process.onExit().join());
    }

    private boolean isStreaming() {
        return Programs.run(Product.command("status", task, "--json")).contains("\"phase\":\"stream\"");
    }

    private Process start(ProcessBuilder command) throws IOException {
        Process process = command.inheritIO().start();
        started.add(process);
        return process;
    }

    private static boolean succeeds(Process process) {
        return process.onExit().join().exitValue() == 0;
    }

    private static void await(Duration interval, Callable<Boolean> condition) {
        Awaitility.await().pollInSameThread().pollInterval(interval).forever().until(condition);
    }
}
