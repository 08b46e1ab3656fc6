package org.crossdock.ui.tasks.wizard;

import java.nio.file.Path;
import java.util.List;
import org.crossdock.ui.browser.BrowserView;
import org.crossdock.ui.browser.Node;
import org.crossdock.ui.connections.Connection;
import org.crossdock.ui.kit.AtomicFiles;
import org.crossdock.ui.kit.Dialogs;
import org.crossdock.ui.kit.Icon;
import org.crossdock.ui.kit.Parts;
import org.crossdock.ui.runs.RunActions;
import org.crossdock.ui.tasks.TaskActions;
import org.crossdock.ui.tasks.TaskList;
import org.crossdock.ui.tasks.model.NewTask;
import org.crossdock.ui.tasks.model.TableChoice;
import org.eclipse.jface.wizard.Wizard;
import org.eclipse.jface.wizard.WizardDialog;
import org.eclipse.swt.widgets.Composite;

/** Source, target, tables, mode and review. It ends with the task in its editor, and running if the user wishes. */
public final class MigrationWizard extends Wizard {
    private final NewTask draft = new NewTask();
    private final ReviewStep review = new ReviewStep(draft);

    private MigrationWizard() {
        setWindowTitle("New Migration");
        setDefaultPageImageDescriptor(Icon.CROSSDOCK.banner());
    }

    /** Starts from the tables that are selected in the browser, if it is the active view. */
    public static void open() {
        MigrationWizard wizard = new MigrationWizard();
        if (Parts.page().getActivePart() instanceof BrowserView browser
                && !browser.selection().isEmpty()) {
            List<Node> picked = browser.selection();
            Connection source = picked.get(0).connection();
            wizard.draft.setSource(source);
            wizard.draft.changeTables(filter -> TableChoice.tick(
                    filter,
                    picked.stream()
                            .filter(node -> node.connection().equals(source))
                            .toList(),
                    true));
        }
        WizardDialog dialog = new WizardDialog(Dialogs.parent(), wizard);
        dialog.setHelpAvailable(false);
        dialog.setMinimumPageSize(880, 470);
        dialog.open();
    }

    @Override
    public void addPages() {
        addPage(new SourceStep(draft));
        addPage(new TargetStep(draft));
        addPage(new TablesStep(draft));
        addPage(new ModeStep(draft));
        addPage(review);
    }

    /** Each page is built when it is reached, which keeps the wizard quick to open. */
    @Override
    public void createPageControls(Composite container) {}

    @Override
    public boolean canFinish() {
        return getContainer().getCurrentPage() == review;
    }

    @Override
    public boolean performFinish() {
        Path file = TaskList.fileFor(draft.name());
        boolean run = review.runsAtOnce();
        return Dialogs.reporting("New Migration", () -> {
            AtomicFiles.write(file, draft.text());
            TaskActions.open(file, run ? RunActions::start : opened -> {});
        });
    }
}
