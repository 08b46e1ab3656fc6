package org.crossdock.ui.verify;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.crossdock.engine.Engine;
import org.crossdock.engine.Verification;
import org.crossdock.engine.Verifier;
import org.crossdock.engine.progress.Unit;
import org.crossdock.spi.Problem;
import org.crossdock.task.Task;
import org.crossdock.task.file.TaskFile;
import org.crossdock.ui.connections.Connection;
import org.crossdock.ui.connections.Connections;
import org.crossdock.ui.connections.Passwords;
import org.crossdock.ui.kit.Background;
import org.crossdock.ui.kit.Dialogs;
import org.crossdock.ui.kit.Services;
import org.crossdock.ui.kit.Units;
import org.crossdock.ui.runs.TaskHolder;
import org.eclipse.swt.SWT;

/** One screen's verification of a task: the last result, and the work under way. For the UI thread. */
final class Checking {
    private final Engine engine = Services.get(Engine.class);
    private final Passwords passwords = Services.get(Passwords.class);
    private final Path file;
    private final Background background;
    private final Runnable changed;
    private Optional<Verification> result = Optional.empty();
    private Optional<Verifier> running = Optional.empty();
    private List<Problem> problems = List.of();
    private String note = "";

    Checking(Path file, Background background, Runnable changed) {
        this.file = file;
        this.background = background;
        this.changed = changed;
    }

    Optional<Verification> result() {
        return result;
    }

    List<Problem> problems() {
        return problems;
    }

    Unit unit() {
        return result.map(Verification::unit).orElse(Unit.ROW);
    }

    boolean isRunning() {
        return running.isPresent();
    }

    boolean mayRecheck() {
        return !isRunning()
                && result.filter(last -> last.verdict() != Verification.Verdict.EQUAL)
                        .isPresent();
    }

    boolean mayRepair() {
        return !isRunning()
                && result.filter(last -> last.unit() == Unit.FILE
                                ? last.verdict() == Verification.Verdict.DIFFERS
                                : last.counts().differences() > 0)
                        .isPresent();
    }

    String headline() {
        return TaskHolder.nameOf(file) + " · "
                + (isRunning()
                        ? "Verifying"
                        : result.map(last -> Words.verdict(last.verdict())).orElse("Not verified"));
    }

    String detail() {
        return running.map(verifier -> verifier.status().toString())
                .or(() -> result.map(last -> note + Words.time(last)))
                .orElse("Compares every row of the source with the target, also while the task streams");
    }

    /** Reads the stored result, whichever machine left it. */
    void load(boolean mayAsk) {
        if (!isRunning()) {
            background.fetch(
                    "",
                    () -> {
                        Task task = TaskFile.read(file);
                        return mayAsk || passwords.atHand(task.target())
                                ? passwords.using(
                                        List.of(task.target()),
                                        credentials -> engine.lastVerification(task, credentials))
                                : Optional.<Verification>empty();
                    },
                    stored -> end(stored, List.of()),
                    failure -> end(result, failure));
        }
    }

    void verify(Verifier.Scope scope) {
        withTask(task -> start(task, scope, Verifier.Remedy.NONE));
    }

    void repair() {
        withTask(task -> {
            Connection target = Services.get(Connections.class).describe("target", task.target());
            String question = (task.movesFiles()
                            ? "Replicate the partitions that differ again to "
                            : "Insert, overwrite and delete rows in ")
                    + task.target().address() + (target.production() ? ", which is marked as production," : "")
                    + " until these tables equal the source?"
                    + Dialogs.listed(result.stream()
                            .flatMap(last -> last.tables().stream())
                            .filter(table -> table.counts().differences() > 0
                                    || !table.problems().isEmpty()
                                    || task.movesFiles() && !table.schema().isEmpty())
                            .map(table -> Words.repair(table, unit()))
                            .toList())
                    + (task.movesFiles() ? "" : "\n\nA stream that runs stands still meanwhile.");
            if (Dialogs.confirm("Repair", question, "Repair")) {
                start(task, Verifier.Scope.EARLIER_DIFFERENCES, Verifier.Remedy.REPAIR);
            }
        });
    }

    void saveScript() {
        Dialogs.chooseFile("Save Repair SQL", SWT.SAVE, TaskHolder.nameOf(file) + "-repair.sql")
                .ifPresent(script -> withTask(
                        task -> start(task, Verifier.Scope.EARLIER_DIFFERENCES, new Verifier.Remedy.Script(script))));
    }

    void stop() {
        running.ifPresent(Verifier::stop);
    }

    private void withTask(Consumer<Task> then) {
        if (!isRunning() && TaskHolder.save(file)) {
            background.fetch("", () -> TaskFile.read(file), then, failure -> end(result, failure));
        }
    }

    private void start(Task task, Verifier.Scope scope, Verifier.Remedy remedy) {
        Verifier verifier = engine.verifier(task, passwords, scope, remedy);
        running = Optional.of(verifier);
        problems = List.of();
        note = "";
        background.fetch(
                "Verifying " + task.name(),
                () -> {
                    try {
                        return Optional.of(passwords.using(task, credentials -> verifier.execute()));
                    } catch (CancellationException stopped) {
                        return Optional.<Verification>empty();
                    }
                },
                found -> {
                    note = found.isEmpty()
                            ? "Stopped, so this is the earlier result · "
                            : remedy instanceof Verifier.Remedy.Script script
                                    ? Files.exists(script.file())
                                            ? "Saved " + Units.path(script.file()) + " · "
                                            : "There is no repair to save · "
                                    : "";
                    end(found.or(() -> result), List.of());
                },
                failure -> end(Optional.empty(), failure));
        changed.run();
    }

    private void end(Optional<Verification> shown, List<Problem> failure) {
        running = Optional.empty();
        result = shown;
        problems = failure;
        changed.run();
    }
}
