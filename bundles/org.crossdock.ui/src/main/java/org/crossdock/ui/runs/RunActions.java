package org.crossdock.ui.runs;

import java.lang.reflect.InvocationTargetException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.crossdock.engine.Order;
import org.crossdock.engine.Run;
import org.crossdock.engine.progress.TableProgress;
import org.crossdock.task.ServerSpec;
import org.crossdock.task.Task;
import org.crossdock.task.file.TaskFile;
import org.crossdock.ui.connections.Connection;
import org.crossdock.ui.connections.Connections;
import org.crossdock.ui.connections.Passwords;
import org.crossdock.ui.kit.Background;
import org.crossdock.ui.kit.Dialogs;
import org.crossdock.ui.kit.Parts;
import org.crossdock.ui.kit.Services;
import org.eclipse.swt.SWT;
import org.eclipse.swt.program.Program;
import org.eclipse.swt.widgets.Shell;
import org.eclipse.ui.PlatformUI;

/** What the user can do to a task's run, with the questions that go before it. */
public final class RunActions {
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    private RunActions() {}

    /** Shows the task's monitor, and lifts its pause wherever it runs, or else starts it here. */
    public static void start(Path file) {
        start(file, Run.Until.STOPPED);
    }

    static void start(Path file, Run.Until until) {
        Runner runner = Services.get(Runs.class).of(file);
        RunState state = runner.state();
        if (state.status().isActive()) {
            if (state.canStart()) {
                order(runner, Order.RESUME);
            }
            RunEditor.open(file);
        } else if (state.ours()
                || Dialogs.confirm(
                        "Run in This Workbench",
                        state.whereabouts()
                                + "\n\nGo on in this workbench instead? The rows then pass through this machine, and the run stops when you quit.",
                        "Run Here")) {
            startHere(file, until);
        }
    }

    /** Saves the task, starts it and shows its monitor. */
    static void startHere(Path file) {
        startHere(file, Run.Until.STOPPED);
    }

    private static void startHere(Path file, Run.Until until) {
        Runner runner = Services.get(Runs.class).of(file);
        if (TaskHolder.save(file)) {
            Background.run("Run " + TaskHolder.nameOf(file), () -> TaskFile.read(file), task -> {
                if (runner.state().resumes() || mayWriteTo(task)) {
                    runner.start(until);
                    RunEditor.open(file);
                }
            });
        }
    }

    /**
     * Shows the monitor of a task that was just opened, if it runs elsewhere. A password is asked for only where the file takes it
     * from something that this machine lacks, as one that was exported does.
     */
    public static void showIfElsewhere(Path file) {
        Runner runner = Services.get(Runs.class).of(file);
        new Background(Parts.window().getShell())
                .fetch(
                        "",
                        () -> {
                            ServerSpec target = TaskFile.read(file).target();
                            boolean asks = Passwords.isForAnotherMachine(target);
                            if (asks) {
                                Services.get(Passwords.class).endpoint(target);
                            }
                            RunState state = runner.sentry().look(false);
                            return state.isElsewhere() || asks && state.needsLogin();
                        },
                        shows -> {
                            if (shows) {
                                RunEditor.open(file);
                            }
                        },
                        cancelledOrToldByTheEditor -> {});
    }

    static void order(Runner runner, Order order) {
        Shell shell = Parts.window().getShell();
        runner.order(
                order,
                problems -> Background.onUi(shell, () -> Dialogs.report("The request was not stored", problems)));
    }

    static void stop(Runner runner) {
        RunState state = runner.state();
        if (state.isLocal()) {
            runner.stop();
        } else if (Dialogs.confirm(
                "Stop a Run Elsewhere",
                state.whereabouts()
                        + "\n\nStop that run? It keeps its progress, but this workbench cannot start it there again. To hold it for a while, pause it.",
                "Stop It")) {
            order(runner, new Order.Stop(state.custody().run()));
        }
    }

    static boolean mayWriteTo(Task task) {
        Connection target = Services.get(Connections.class).describe("target", task.target());
        return !target.production()
                || Dialogs.confirm(
                        "Write to Production",
                        "The task " + task.name() + " creates tables and writes rows in " + target.name() + " ("
                                + task.target().address() + "), which is marked as production.",
                        "Run");
    }

    static void copyAgain(Runner runner, TableProgress table) {
        withTask(runner, "Copy Table Again", task -> {
            boolean beside = task.mode().streams()
                    && (runner.state().status().isActive() || !runner.state().ours());
            String question = (runner.state().progress().stream()
                                            .flatMap(progress -> progress.tables().stream())
                                            .filter(other -> other.target().equals(table.target()))
                                            .count()
                                    > 1
                            ? "Delete this shard's rows of " + table.target()
                                    + " in the target, and copy them again from "
                            : "Delete every row of " + table.target() + " in the target, and copy it again from ")
                    + table.source() + "?\n\n"
                    + (beside
                            ? runner.state().status().isActive()
                                    ? "The other tables go on streaming."
                                    : "The task does so when it next runs."
                            : runner.state().status().isActive()
                                    ? "The task stops for a moment, and then goes on."
                                    : "The task then resumes in this workbench.");
            if (!Dialogs.confirm("Copy Table Again", question, "Empty and Copy")) {
                return;
            }
            if (beside) {
                Background.run(
                        "Copy Table Again",
                        () -> {
                            runner.steering().copyAgain(task, table.source());
                            return true;
                        },
                        asked -> {});
            } else {
                runner.restartAfter(reread -> runner.steering().copyAgain(reread, table.source()));
            }
        });
    }

    static void release(Runner runner) {
        withTask(runner, ReleaseDialog.TITLE, task -> new ReleaseDialog(runner, task).open());
    }

    static void addTable(Runner runner) {
        if (TaskHolder.save(runner.file())) {
            withTask(runner, "Add Table", task -> new AddTableDialog(runner, task).open());
        }
    }

    /** Reads the change from the target, as someone else may have decided on it since. */
    static void decide(Runner runner) {
        String title = "Change of Schema";
        withTask(
                runner,
                title,
                task -> Background.run(
                        title,
                        () -> runner.sentry().look(true),
                        state -> state.progress().stream()
                                .flatMap(stored -> stored.openChanges().stream())
                                .findFirst()
                                .ifPresent(change -> new DecisionDialog(runner, task, change).open())));
    }

    static void saveReport(Runner runner) {
        String title = "Save Report";
        Dialogs.chooseFile(title, SWT.SAVE, TaskHolder.nameOf(runner.file()) + "-report.html")
                .ifPresent(to -> Background.run(
                        title,
                        () -> runner.steering().saveReport(TaskFile.read(runner.file()), to),
                        saved -> Program.launch(saved.toString())));
    }

    private static void withTask(Runner runner, String title, Consumer<Task> then) {
        Background.run(title, () -> TaskFile.read(runner.file()), then);
    }

    static void reset(Runner runner) {
        String title = "Reset " + TaskHolder.nameOf(runner.file());
        withTask(runner, title, task -> {
            String question = "Forget the progress of " + task.name() + " in "
                    + task.target().address()
                    + ", and drop any replication slot and publication that it has on these sources?"
                    + Dialogs.listed(task.sources().stream()
                            .map(source -> source.server().address())
                            .toList())
                    + "\n\nThe copied tables stay, but the task can no longer be resumed.";
            if (Dialogs.confirm("Reset Task", question, "Reset")) {
                Background.run(title, () -> runner.reset(task), state -> {});
            }
        });
    }

    /** Asks where tasks are running, and stops them. */
    public static boolean mayQuit() {
        if (Services.get(Runs.class).isCuttingOver()
                && !Dialogs.confirm(
                        "Quit Crossdock",
                        "A cutover is at work. If you quit now, its source may stay fenced until you abort the cutover or run the task.",
                        "Quit")) {
            return false;
        }
        List<Runner> active = Services.get(Runs.class).active();
        if (active.isEmpty()) {
            return true;
        }
        if (!Dialogs.confirm(
                "Quit Crossdock",
                "These tasks are running:" + names(active)
                        + "\n\nThey stop and keep their progress, and Crossdock offers to resume them when it next starts.",
                "Stop and Quit")) {
            return false;
        }
        active.forEach(Runner::interrupt);
        try {
            PlatformUI.getWorkbench().getProgressService().busyCursorWhile(monitor -> {
                for (Runner runner : active) {
                    runner.await(PATIENCE, monitor);
                }
            });
        } catch (InvocationTargetException | InterruptedException impatient) {
            // A run may be cut off at any moment, so not waiting loses nothing.
            return true;
        }
        return true;
    }

    public static void offerToResume() {
        List<Runner> interrupted = Services.get(Runs.class).interrupted();
        if (!interrupted.isEmpty()) {
            boolean resume = Dialogs.offer(
                    "Resume Tasks",
                    "These tasks were running when Crossdock last closed:" + names(interrupted),
                    "Resume",
                    "Not Now");
            for (Runner runner : interrupted) {
                // Meanwhile it may have been found to have gone on elsewhere.
                if (resume && runner.state().status() == Status.INTERRUPTED) {
                    startHere(runner.file());
                } else {
                    runner.leaveStopped();
                }
            }
        }
    }

    private static String names(List<Runner> runners) {
        return Dialogs.listed(
                runners.stream().map(runner -> TaskHolder.nameOf(runner.file())).toList());
    }
}
