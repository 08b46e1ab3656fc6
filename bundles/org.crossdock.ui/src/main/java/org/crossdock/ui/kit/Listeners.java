package org.crossdock.ui.kit;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.Widget;

/** Those who want to know that a model has changed. */
public final class Listeners {
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();

    /** Calls the listener on whichever thread makes the change. */
    public void add(Runnable listener) {
        listeners.add(listener);
    }

    /** Calls the listener now, and on the UI thread after changes for as long as the widget lives. A burst gives one call. */
    public void follow(Widget owner, Runnable listener) {
        AtomicBoolean queued = new AtomicBoolean();
        Runnable relay = () -> {
            if (!queued.getAndSet(true)) {
                Background.onUi(owner, () -> {
                    queued.set(false);
                    listener.run();
                });
            }
        };
        listeners.add(relay);
        owner.addListener(SWT.Dispose, event -> listeners.remove(relay));
        listener.run();
    }

    public void fire() {
        listeners.forEach(Runnable::run);
    }
}
