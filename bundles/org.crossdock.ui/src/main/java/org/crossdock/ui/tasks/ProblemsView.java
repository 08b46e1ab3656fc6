package org.crossdock.ui.tasks;

import java.util.List;
import java.util.Optional;
import org.crossdock.task.file.TaskText;
import org.crossdock.ui.kit.Grid;
import org.crossdock.ui.kit.Icon;
import org.crossdock.ui.kit.Pane;
import org.crossdock.ui.kit.Services;
import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Control;

/** The errors of the tasks that are open. */
public final class ProblemsView extends Pane {
    public static final String ID = "org.crossdock.ui.problems";

    @Override
    protected Control create(Composite parent) {
        TaskList tasks = Services.get(TaskList.class);
        Grid<TaskList.Finding> grid = new Grid<>(parent, "Problems", SWT.MULTI);
        grid.column(
                        "Where",
                        24,
                        finding -> finding.taskFile().getFileName() + ", line " + TaskText.lineOf(finding.problem()))
                .icon(finding -> Optional.of(Icon.ERROR));
        grid.column("Problem", 30, finding -> finding.problem().cause()).grow(1);
        grid.column("Remedy", 30, finding -> finding.problem().remedy()).grow(1);
        grid.whenEmpty("The open tasks have no errors.");
        grid.onOpen(finding -> TaskEditor.open(finding.taskFile()).showLine(TaskText.lineOf(finding.problem())));
        tasks.changed().follow(parent, () -> {
            List<TaskList.Finding> findings = tasks.findings();
            grid.setRows(findings);
            setPartName(findings.isEmpty() ? "Problems" : "Problems (" + findings.size() + ")");
        });
        return grid.control();
    }
}
