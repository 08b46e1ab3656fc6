package org.crossdock.ui.tasks;

import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import org.crossdock.ui.kit.Dialogs;
import org.crossdock.ui.kit.Grid;
import org.crossdock.ui.kit.Pane;
import org.crossdock.ui.kit.Parts;
import org.crossdock.ui.kit.Services;
import org.crossdock.ui.kit.Tone;
import org.crossdock.ui.runs.RunEditor;
import org.crossdock.ui.runs.Runs;
import org.crossdock.ui.runs.Status;
import org.crossdock.ui.runs.TaskHolder;
import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Control;
import org.eclipse.ui.IWorkbenchCommandConstants;

/** The known tasks, and how each stands. */
public final class TasksView extends Pane {
    public static final String ID = "org.crossdock.ui.tasks";

    private record Line(Path taskFile, Status status, String summary, Tone tone) implements TaskHolder {}

    @Override
    protected Control create(Composite parent) {
        TaskList tasks = Services.get(TaskList.class);
        Runs runs = Services.get(Runs.class);
        Grid<Line> grid = new Grid<>(parent, "Tasks", SWT.NONE);
        grid.column("Task", 14, line -> TaskHolder.nameOf(line.taskFile()))
                .icon(line -> Optional.of(line.status().icon()))
                .grow(1);
        grid.column("State", 23, Line::summary).tinted(Line::tone);
        grid.identifyBy(Line::taskFile);
        grid.whenEmpty("No tasks yet.");
        Runnable refresh = () -> grid.setRows(tasks.all().stream()
                .map(runs::of)
                .map(runner -> new Line(
                        runner.file(),
                        runner.state().status(),
                        runner.state().summary(),
                        runner.state().tone()))
                .toList());
        tasks.changed().follow(parent, refresh);
        runs.changed().follow(parent, refresh);

        Consumer<Line> edit = line -> TaskActions.open(line.taskFile(), file -> {});
        grid.onOpen(line -> {
            if (line.status().isActive()) {
                RunEditor.open(line.taskFile());
            } else {
                edit.accept(line);
            }
        });
        Parts.connect(getSite(), grid.control(), grid.selectionProvider());
        Parts.handle(
                getSite(),
                "org.crossdock.ui.openSelected",
                () -> grid.selected().isPresent(),
                () -> grid.selected().ifPresent(edit));
        Parts.handle(
                getSite(),
                IWorkbenchCommandConstants.EDIT_DELETE,
                () -> grid.selected()
                        .filter(line -> !runs.of(line.taskFile()).state().isLocal())
                        .isPresent(),
                () -> grid.selected().map(Line::taskFile).ifPresent(file -> {
                    if (Dialogs.confirm(
                            "Remove Task",
                            "Remove " + TaskHolder.nameOf(file) + " from this list? Its file stays at " + file
                                    + ".\n\nA task that has streamed from PostgreSQL keeps a replication slot there until it is reset.",
                            "Remove")) {
                        tasks.remove(file);
                        runs.of(file).dismiss();
                    }
                }));
        TableDrop.accept(
                grid.control(),
                point -> grid.rowAt(grid.control().toControl(point)).map(Line::taskFile));
        return grid.control();
    }
}
