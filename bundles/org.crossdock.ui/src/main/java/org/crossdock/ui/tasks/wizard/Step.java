package org.crossdock.ui.tasks.wizard;

import java.util.List;
import org.crossdock.ui.kit.Widgets;
import org.crossdock.ui.tasks.model.NewTask;
import org.eclipse.jface.wizard.IWizardPage;
import org.eclipse.jface.wizard.WizardPage;
import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.Composite;

/** A page of the wizard. */
abstract class Step extends WizardPage {
    final NewTask draft;

    Step(NewTask draft, String title, String description) {
        super(title);
        this.draft = draft;
        setTitle(title);
        setDescription(description);
    }

    /** Fills the page's one column. */
    abstract void create(Composite parent);

    /** Takes up what the earlier pages have said. */
    abstract void enter();

    @Override
    public final void createControl(Composite parent) {
        List<IWizardPage> steps = List.of(getWizard().getPages());
        setTitle("Step " + (steps.indexOf(this) + 1) + " of " + steps.size() + ": " + getName());
        Composite body = Widgets.grid(new Composite(parent, SWT.NONE), 1, Widgets.MARGIN / 2);
        // A panel asks for no size of its own, so the wizard keeps its size from page to page.
        create(Widgets.panel(body, 1));
        setControl(body);
    }

    @Override
    public final void setVisible(boolean visible) {
        super.setVisible(visible);
        if (visible) {
            enter();
            getControl().setFocus();
        }
    }
}
