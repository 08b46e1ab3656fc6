package org.crossdock.cli;

import java.io.IOException;

/** Has the classes that this run loaded put in a class-data archive, from which later commands start faster. */
final class StartupArchive {
    private StartupArchive() {}

    /** The launch script names itself in the property while it has no archive, and does the work. */
    static void saveInBackground() {
        String script = System.getProperty("crossdock.archiver");
        if (script == null) {
            return;
        }
        try {
            new ProcessBuilder(script, "--save-startup-archive")
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start();
        } catch (IOException e) {
            // Without the archive a command only starts slower.
        }
    }
}
