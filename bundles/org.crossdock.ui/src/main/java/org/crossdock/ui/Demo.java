package org.crossdock.ui;

import java.util.List;
import org.crossdock.spi.Problem;
import org.crossdock.ui.kit.Background;

/** The demo, which the launch script offers where it can start throwaway servers. */
final class Demo {
    private static final String SCRIPT = "crossdock.demo";

    private Demo() {}

    static boolean isAvailable() {
        return System.getProperty(SCRIPT) != null;
    }

    static void start() {
        Background.run(
                "Running the demo, which opens its own window",
                () -> {
                    Process demo = new ProcessBuilder(System.getProperty(SCRIPT), "demo")
                            .redirectErrorStream(true)
                            .start();
                    List<String> output = demo.inputReader().lines().toList();
                    if (demo.waitFor() != 0) {
                        String last = String.join("\n", output.subList(Math.max(output.size() - 5, 0), output.size()));
                        throw new Problem(
                                        Problem.Code.INTERNAL,
                                        "The demo",
                                        last,
                                        "Run crossdock demo in a terminal to see all that it says.")
                                .exception();
                    }
                    return output;
                },
                output -> {});
    }
}
