package org.crossdock.ui.kit;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import org.eclipse.core.runtime.Platform;
import org.eclipse.ui.PlatformUI;

/** Finds the workbench's models and the engine, which are OSGi services. */
public final class Services {
    private Services() {}

    public static <T> T get(Class<T> type) {
        return requireNonNull(PlatformUI.getWorkbench().getService(type), type.getName());
    }

    /** A place in the folder that holds this user's connections, tasks and history. */
    public static Path workspace(String name) {
        return Platform.getLocation().toPath().resolve(name);
    }
}
