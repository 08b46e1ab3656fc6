package org.crossdock.ui.kit;

import org.eclipse.core.commands.AbstractHandler;
import org.eclipse.core.commands.ExecutionEvent;
import org.jspecify.annotations.Nullable;

/** What a menu item does. A problem is shown in a dialog. */
public abstract class Handler extends AbstractHandler {
    protected abstract void run();

    @Override
    public final @Nullable Object execute(ExecutionEvent event) {
        Dialogs.reporting("Crossdock", this::run);
        return null;
    }
}
