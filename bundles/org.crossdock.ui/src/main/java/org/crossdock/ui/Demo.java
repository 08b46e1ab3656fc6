package org.crossdock.ui;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.crossdock.spi.Problem;
import org.crossdock.ui.kit.Background;
import org.crossdock.ui.kit.Dialogs;
import org.crossdock.ui.kit.Widgets;
import org.eclipse.jface.dialogs.MessageDialog;

/** The demo, which the launch script offers where it can start throwaway servers. */
final class Demo {
    private static final String SCRIPT = "crossdock.demo";

    private static final int LAST_LINES = 8;
    private static final AtomicBoolean RUNNING = new AtomicBoolean();

    private Demo() {}

    static boolean isAvailable() {
        return System.getProperty(SCRIPT) != null;
    }

    static void start() {
        if (RUNNING.getAndSet(true)) {
            return;
        }
        Background.run(
                "Running the demo in its own window",
                Demo::run,
                ending -> MessageDialog.openInformation(Dialogs.parent(), "Demo", Widgets.literal(ending)));
    }

    /** Returns its last lines, which compare the source with the target. */
    private static String run() throws IOException, InterruptedException {
        try {
            Process demo = new ProcessBuilder(System.getProperty(SCRIPT), "demo")
                    .redirectErrorStream(true)
                    .start();
            List<String> output = demo.inputReader().lines().toList();
            String ending = String.join("\n", output.subList(Math.max(output.size() - LAST_LINES, 0), output.size()));
            if (demo.waitFor() != 0) {
                throw new Problem(
                                Problem.Code.INTERNAL,
                                "The demo",
                                ending,
                                "Run crossdock demo in a terminal to see all that it says.")
                        .exception();
            }
            return ending;
        } finally {
            RUNNING.set(false);
        }
    }
}
