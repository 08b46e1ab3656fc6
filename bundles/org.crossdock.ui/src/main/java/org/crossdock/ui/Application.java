package org.crossdock.ui;

import java.io.IOException;
import java.util.List;
import org.eclipse.core.runtime.Platform;
import org.eclipse.equinox.app.IApplication;
import org.eclipse.equinox.app.IApplicationContext;
import org.eclipse.osgi.service.datalocation.Location;
import org.eclipse.swt.widgets.Display;
import org.eclipse.ui.PlatformUI;

/** Starts the workbench. {@code --open TASK} opens a task, and {@code --run} runs it. */
public final class Application implements IApplication {
    private static final Integer EXIT_REFUSED = 2;

    @Override
    public Object start(IApplicationContext context) throws IOException {
        Display.setAppName("Crossdock");
        Location workspace = Platform.getInstanceLocation();
        if (workspace.getURL() == null || !workspace.lock()) {
            System.err.println("Another Crossdock workbench is using " + Platform.getLocation()
                    + ". Use that window, or set CROSSDOCK_HOME to another folder.");
            System.setProperty(IApplicationContext.EXIT_DATA_PROPERTY, "");
            return EXIT_REFUSED;
        }
        Display display = PlatformUI.createDisplay();
        try {

            int ending = PlatformUI.createAndRunWorkbench(display, new Advisor(List.of(Platform.getApplicationArgs())));
            return ending == PlatformUI.RETURN_RESTART ? EXIT_RESTART : EXIT_OK;
        } finally {
            display.dispose();
            workspace.release();
        }
    }

    @Override
    public void stop() {
        if (PlatformUI.isWorkbenchRunning()) {
            PlatformUI.getWorkbench().getDisplay().syncExec(PlatformUI.getWorkbench()::close);
        }
    }
}
