package org.crossdock.demo;

import org.crossdock.servers.Programs;
import org.crossdock.servers.SetupException;

/** Whether a window can be opened. */
final class Desktop {
    private static final boolean LINUX = System.getProperty("os.name").equals("Linux");

    private Desktop() {}

    /** The build makes the workbench for Linux on x86-64; elsewhere the demo stays in the terminal. */
    static boolean hasDisplay() {
        return LINUX
                && System.getProperty("os.arch").equals("amd64")
                && !(System.getenv().getOrDefault("DISPLAY", "")
                                + System.getenv().getOrDefault("WAYLAND_DISPLAY", ""))
                        .isEmpty();
    }

    static void requireToolkit() {
        boolean missing = Programs.find("ldconfig")
                .filter(ldconfig -> !Programs.run(ldconfig.toString(), "-p").contains("libgtk-3.so"))
                .isPresent();
        if (missing) {
            throw new SetupException("The window needs GTK 3: install it (Debian's libgtk-3-0), or add --headless.");
        }
    }
}
