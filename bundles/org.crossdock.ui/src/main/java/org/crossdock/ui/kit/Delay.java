package org.crossdock.ui.kit;

import org.eclipse.swt.widgets.Widget;

/** Runs an action on the UI thread once the user has paused. */
public final class Delay {
    private final Widget owner;
    private final int millis;
    private final Runnable action;
    private final Runnable timer = this::flush;
    private boolean pending;

    public Delay(Widget owner, int millis, Runnable action) {
        this.owner = owner;
        this.millis = millis;
        this.action = action;
    }

    public void restart() {
        pending = true;
        owner.getDisplay().timerExec(millis, timer);
    }

    public boolean isPending() {
        return pending;
    }

    /** Runs a pending action now. */
    public void flush() {
        if (pending && !owner.isDisposed()) {
            pending = false;
            action.run();
        }
    }
}
