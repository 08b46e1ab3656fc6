package org.crossdock.ui.tasks;

import java.nio.file.Path;
import org.crossdock.engine.PlannedReplica;
import org.crossdock.task.file.TaskFile;
import org.crossdock.ui.kit.Icon;
import org.crossdock.ui.kit.LargeDialog;
import org.crossdock.ui.kit.Parts;
import org.crossdock.ui.kit.Services;
import org.crossdock.ui.runs.TaskHolder;
import org.crossdock.ui.tasks.model.Verdict;
import org.eclipse.swt.layout.GridData;
import org.eclipse.swt.widgets.Composite;

/** Checks a saved task. What it finds stays in the Problems view until the task is checked again or closed. */
final class CheckDialog extends LargeDialog {
    private final Path file;
    private Runnable check = () -> {};

    private CheckDialog(Path file) {
        super("Check", Icon.TASK);
        this.file = file;
    }

    static void open(Path file) {
        if (TaskHolder.save(file)) {
            new CheckDialog(file).open();
            if (!Services.get(TaskList.class).findings().isEmpty()) {
                Parts.raise(ProblemsView.ID);
            }
        }
    }

    @Override
    protected void fill(Composite body) {
        ((GridData) body.getLayoutData()).heightHint = convertHeightInCharsToPixels(28);
        ((GridData) body.getLayoutData()).widthHint = convertWidthInCharsToPixels(135);
        PlanTabs plan = new PlanTabs(body);
        check = () -> {
            setMessage("Checking both servers…");
            plan.check(TaskHolder.nameOf(file), () -> TaskFile.read(file), preview -> {
                setMessage(
                        !preview.replicas().isEmpty()
                                ? PlannedReplica.verdict(preview.replicas())
                                : preview.problems().isEmpty()
                                        ? "Ready to run: " + PlanTabs.summary(preview) + "."
                                        : "A run would be refused.");
                Services.get(TaskList.class).checked(file, Verdict.of(preview.problems(), preview.warnings()));
            });
        };
        check.run();
    }

    @Override
    protected void createButtonsForButtonBar(Composite parent) {
        createButton(parent, OK, "Check &Again", false);
        createButton(parent, CANCEL, "Close", true);
    }

    @Override
    protected void okPressed() {
        check.run();
    }
}
