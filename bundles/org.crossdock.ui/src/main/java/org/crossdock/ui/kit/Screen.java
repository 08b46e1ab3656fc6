package org.crossdock.ui.kit;

import static java.util.Objects.requireNonNull;

import org.eclipse.core.runtime.IProgressMonitor;
import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.ui.IEditorInput;
import org.eclipse.ui.IEditorSite;
import org.eclipse.ui.part.EditorPart;
import org.jspecify.annotations.Nullable;

/** An editor with nothing to save. */
public abstract class Screen extends EditorPart {
    private @Nullable Composite body;

    /** Fills the editor's one column. */
    protected abstract void create(Composite parent);

    @Override
    public final void init(IEditorSite site, IEditorInput input) {
        setSite(site);
        setInput(input);
        setPartName(input.getName());
    }

    @Override
    public final void createPartControl(Composite parent) {
        body = Widgets.grid(new Composite(parent, SWT.NONE), 1, Widgets.MARGIN);
        create(body);
    }

    @Override
    public void setFocus() {
        // Not a button, which a stray key would press.
        requireNonNull(body).forceFocus();
    }

    @Override
    public final boolean isDirty() {
        return false;
    }

    @Override
    public final boolean isSaveAsAllowed() {
        return false;
    }

    @Override
    public final void doSave(IProgressMonitor monitor) {}

    @Override
    public final void doSaveAs() {}
}
