package org.crossdock.ui.runs;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.crossdock.engine.progress.Amounts;
import org.crossdock.task.Task;
import org.crossdock.ui.kit.Background;
import org.crossdock.ui.kit.Dialogs;
import org.crossdock.ui.kit.Failures;
import org.crossdock.ui.kit.Grid;
import org.crossdock.ui.kit.Icon;
import org.crossdock.ui.kit.Tone;
import org.crossdock.ui.kit.Widgets;
import org.crossdock.ui.runs.Steering.Candidate;
import org.eclipse.swt.SWT;
import org.eclipse.swt.layout.GridData;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Text;

/** Picks source tables that a task does not have, and adds them to its stream and to its file. */
final class AddTableDialog extends RequestDialog {
    private final Runner runner;
    private final Task task;
    private Optional<List<Candidate>> candidates = Optional.empty();
    private List<Candidate> picked = List.of();

    AddTableDialog(Runner runner, Task task) {
        super("Add Table", Icon.TABLE);
        this.runner = runner;
        this.task = task;
    }

    @Override
    void create(Composite body) {
        setMessage("The tables that you select are copied while the others stream, and are added to the task's file.");
        Text filter = Widgets.filter(body, "Other tables");
        Grid<Candidate> grid = new Grid<>(body, "Other tables", SWT.BORDER | SWT.MULTI);
        ((GridData) grid.control().getLayoutData()).heightHint = convertHeightInCharsToPixels(16);
        grid.column("Table", 22, table -> table.name().toString()).grow(1);
        grid.column("Rows", 8, table -> Amounts.rough((double) table.size().rows()))
                .right();
        grid.column("Size", 9, table -> Amounts.bytes((double) table.size().bytes()))
                .right();
        grid.column("Goes to", 20, table -> table.target().toString()).grow(1);
        grid.column("Remark", 28, Candidate::remark).tinted(table -> Tone.WARNING);
        grid.whenEmpty("Reading…");
        Runnable pick = () -> {
            picked = grid.selection();
            getButton(OK).setEnabled(!picked.isEmpty());
        };
        Runnable refresh = () -> candidates.ifPresent(all -> {
            String words = filter.getText().strip().toLowerCase(Locale.ROOT);
            grid.control().deselectAll();
            grid.setRows(all.stream()
                    .filter(table ->
                            table.name().toString().toLowerCase(Locale.ROOT).contains(words))
                    .toList());
            grid.whenEmpty(all.isEmpty() ? "The task has every table that its sources show." : "No match.");
            pick.run();
        });
        grid.onSelect(pick);
        filter.addModifyListener(event -> refresh.run());
        new Background(body)
                .fetch(
                        "Reading the tables of " + task.name(),
                        () -> runner.steering().candidates(task),
                        found -> {
                            candidates = Optional.of(found);
                            refresh.run();
                        },
                        problems -> grid.whenEmpty(Failures.text(problems)));
    }

    @Override
    protected void createButtonsForButtonBar(Composite parent) {
        createButton(parent, CANCEL, "Cancel", false);
        createButton(parent, OK, "Add", true).setEnabled(false);
    }

    @Override
    protected void okPressed() {
        List<Candidate> tables = picked;
        send(() -> runner.steering().add(tables), this::added);
    }

    /** A run keeps the exclusions that it read when it started. One elsewhere says so itself. */
    private void added(boolean wereExcluded) {
        RunState state = runner.state();
        if (!state.status().isActive()) {
            if (Dialogs.offer(
                    "Add Table",
                    "The task takes the tables in when it next runs. Resume it in this workbench?",
                    "Resume",
                    "Not Now")) {
                RunActions.startHere(runner.file());
            }
        } else if (wereExcluded && state.isLocal()) {
            runner.restartAfter(reread -> {});
        }
    }
}
