package org.crossdock.ui.tasks.wizard;

import java.nio.file.Path;
import org.crossdock.engine.PlannedReplica;
import org.crossdock.task.file.TaskFile;
import org.crossdock.ui.kit.Widgets;
import org.crossdock.ui.tasks.PlanTabs;
import org.crossdock.ui.tasks.TaskList;
import org.crossdock.ui.tasks.model.NewTask;
import org.eclipse.swt.SWT;
import org.eclipse.swt.custom.StyledText;
import org.eclipse.swt.widgets.Button;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Label;

/** Shows what a run would do, and what would make it refuse. */
final class ReviewStep extends Step {
    private Runnable plan = () -> {};
    private boolean run;

    ReviewStep(NewTask draft) {
        super(draft, "Review", "Nothing has been written yet.");
    }

    boolean runsAtOnce() {
        return run;
    }

    @Override
    void create(Composite parent) {
        Label summary = Widgets.named(Widgets.heading(parent, ""), "Plan summary");
        PlanTabs tabs = new PlanTabs(parent);
        StyledText file = Widgets.code(tabs.addTab("Task file"), "Task file");
        Button runNow = Widgets.button(
                parent,
                "&Run it at once; otherwise it opens in the editor, where rules can be added",
                SWT.CHECK,
                () -> run = !run);
        plan = () -> {
            String text = draft.text();
            Path origin = TaskList.fileFor(draft.name());
            file.setText(text);
            run = false;
            runNow.setSelection(false);
            runNow.setEnabled(false);
            Widgets.setText(summary, "Checking both servers…");
            tabs.check(draft.name(), () -> TaskFile.parse(text, origin), preview -> {
                runNow.setEnabled(preview.problems().isEmpty()
                        && !(preview.tables().isEmpty() && preview.replicas().isEmpty()));
                String way = draft.source().orElseThrow().name() + " → "
                        + draft.target().orElseThrow().name() + ": ";
                Widgets.setText(
                        summary,
                        way
                                + (!preview.replicas().isEmpty()
                                        ? PlannedReplica.verdict(preview.replicas())
                                        : preview.problems().isEmpty()
                                                ? PlanTabs.summary(preview)
                                                : "a run would be refused. You can still save the task."));
            });
        };
    }

    @Override
    void enter() {
        plan.run();
    }
}
