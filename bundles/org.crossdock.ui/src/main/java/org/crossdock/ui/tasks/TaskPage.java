package org.crossdock.ui.tasks;

import org.crossdock.task.file.KeyPath;
import org.crossdock.ui.kit.Widgets;
import org.crossdock.ui.tasks.model.Parsed;
import org.eclipse.swt.layout.GridLayout;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.ui.forms.IManagedForm;
import org.eclipse.ui.forms.editor.FormPage;

/** A page of the task editor. It is built when first shown, and refreshed only while in sight. */
abstract class TaskPage extends FormPage {
    private boolean stale = true;

    TaskPage(TaskEditor editor, String title) {
        super(editor, title, title);
    }

    /** Fills the page's one column. */
    abstract void create(Composite parent);

    abstract void refresh(Parsed parsed);

    /** Shows the part of the task if this page is the place to edit it, and tells whether it is. */
    boolean reveal(KeyPath place) {
        return false;
    }

    final TaskEditor editor() {
        return (TaskEditor) getEditor();
    }

    final TaskDocument document() {
        return editor().document();
    }

    @Override
    protected final void createFormContent(IManagedForm form) {
        Composite body = Widgets.grid(form.getForm().getBody(), 1, Widgets.MARGIN);
        ((GridLayout) body.getLayout()).marginTop = -Widgets.MARGIN / 2;
        create(body);
        document().changed().follow(body, () -> {
            stale = true;
            refreshIfShown();
        });
    }

    @Override
    public final void setActive(boolean active) {
        super.setActive(active);
        if (active) {
            refreshIfShown();
        }
    }

    private void refreshIfShown() {
        if (stale && isActive() && document().isParsed()) {
            stale = false;
            refresh(document().parsed());
        }
    }
}
