package org.crossdock.ui.kit;

import static java.util.Objects.requireNonNull;

import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Control;
import org.eclipse.ui.part.ViewPart;
import org.jspecify.annotations.Nullable;

/** A view whose first control takes the focus. */
public abstract class Pane extends ViewPart {
    private @Nullable Control focus;

    /** Fills the view's one column, and returns the control that takes the focus. */
    protected abstract Control create(Composite parent);

    @Override
    public final void createPartControl(Composite parent) {
        focus = create(Widgets.grid(new Composite(parent, SWT.NONE), 1, 0));
    }

    @Override
    public final void setFocus() {
        requireNonNull(focus).setFocus();
    }
}
