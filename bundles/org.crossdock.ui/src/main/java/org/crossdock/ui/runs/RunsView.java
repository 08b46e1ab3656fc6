package org.crossdock.ui.runs;

import java.util.Optional;
import java.util.function.Consumer;
import org.crossdock.engine.progress.Amounts;
import org.crossdock.spi.Problem;
import org.crossdock.ui.kit.Dialogs;
import org.crossdock.ui.kit.Grid;
import org.crossdock.ui.kit.Pane;
import org.crossdock.ui.kit.Services;
import org.crossdock.ui.kit.Units;
import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Control;

/** The history of runs. */
public final class RunsView extends Pane {
    public static final String ID = "org.crossdock.ui.runs";

    @Override
    protected Control create(Composite parent) {
        Runs runs = Services.get(Runs.class);
        Grid<RunRecord> grid = new Grid<>(parent, "Runs", SWT.NONE);
        grid.column("Task", 16, run -> TaskHolder.nameOf(run.taskFile()))
                .icon(run -> Optional.of(run.status().icon()))
                .grow(1);
        grid.column("Result", 22, run -> run.status().text())
                .tinted(run -> run.status().tone());
        grid.column("Started", 22, run -> Units.moment(run.started()));
        grid.column("Took", 9, run -> Units.clock(run.took())).right();
        grid.column("Copied", 19, run -> Amounts.count(run.rows(), run.unit().noun()))
                .right();
        grid.column("Changes", 12, run -> Amounts.unlessZero(run.changes())).right();
        grid.column("Run by", 16, run -> run.isOurs() ? "This workbench" : run.runner());
        grid.column(
                        "Problem",
                        20,
                        run -> run.problems().stream()
                                .findFirst()
                                .map(Problem::toString)
                                .orElse(""))
                .grow(4);
        grid.identifyBy(RunRecord::id);
        grid.whenEmpty("This workbench has not run or watched a task yet.");
        Consumer<RunRecord> open = run -> {
            if (!run.problems().isEmpty()
                    && !run.problems().equals(runs.of(run.taskFile()).state().problems())) {
                Dialogs.report("Run of " + Units.moment(run.started()), run.problems());
            } else {
                RunEditor.open(run.taskFile());
            }
        };
        grid.onOpen(open);
        grid.menuItem("Open", open);
        runs.changed().follow(parent, () -> grid.setRows(runs.history()));
        return grid.control();
    }
}
