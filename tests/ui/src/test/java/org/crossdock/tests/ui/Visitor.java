package org.crossdock.tests.ui;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;

/** Runs a visit inside the product, and leaves its result for the {@link Desk}. */
public final class Visitor implements BundleActivator {
    static final String FAILURE = "failure";
    private static final Properties RESULT = new Properties();

    static String given(String name) {
        return requireNonNull(System.getenv("VISIT_" + name), name);
    }

    static void report(String name, Object value) {
        RESULT.setProperty(name, value.toString());
    }

    @Override
    public void start(BundleContext context) {
        Thread visitor = new Thread(Visitor::visit, "visitor");
        visitor.setDaemon(true);
        visitor.start();
    }

    @Override
    public void stop(BundleContext context) {}

    /** Records success now, for a visit whose last step ends the workbench. */
    static void finish() {
        try (Writer out = Files.newBufferedWriter(Path.of(System.getProperty("visit.result")))) {
            RESULT.store(out, null);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static void visit() {
        try {
            Bot.awaitWorkbench();
            ((Visit) Class.forName(System.getProperty("visit.class"))
                            .getDeclaredConstructor()
                            .newInstance())
                    .run();
            if (!Files.exists(Path.of(System.getProperty("visit.result")))) {
                Bot.noDialog();
                finish();
                Bot.menu("File", "Quit");
            }
            Bot.awaitEnd();
        } catch (Throwable failure) {
            StringWriter trace = new StringWriter();
            failure.printStackTrace(new PrintWriter(trace));
            report(FAILURE, trace);
            finish();
            try {
                Bot.screenshot("failed-"
                        + System.getProperty("visit.class")
                                .replaceAll(".*\\.", "")
                                .replace('$', '-'));
            } finally {
                Runtime.getRuntime().halt(1);
            }
        }
    }
}
