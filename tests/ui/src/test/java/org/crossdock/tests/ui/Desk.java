package org.crossdock.tests.ui;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.io.Reader;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.assertj.core.api.Assertions;
import org.crossdock.servers.Product;

/**
 * One user's workbench. Each visit starts the built product by its own script, with these classes added as a bundle,
 * and the same folder of settings.
 */
final class Desk {
    private static final int PATIENCE_MINUTES = 15;

    private final Path folder;
    private final Properties config = new Properties();
    private final Map<String, String> facts = new HashMap<>();

    Desk(Path folder) throws Exception {
        this.folder = folder;
        Path original = Product.folder().resolve("configuration");
        String bundles = "org.eclipse.equinox.simpleconfigurator/bundles.info";
        Path list = folder.resolve("configuration").resolve(bundles);
        Files.createDirectories(list.getParent());
        Files.writeString(
                list,
                Files.readString(original.resolve(bundles)) + "\norg.crossdock.tests.ui,1.0.0,"
                        + home(Desk.class).toUri() + ",4,true\n");
        try (Reader reader = Files.newBufferedReader(original.resolve("config.ini"))) {
            config.load(reader);
        }
        config.setProperty("visit.assertj", home(Assertions.class).toString());
        config.setProperty("visit.result", result().toString());
        config.setProperty(
                "visit.screenshots",
                Files.createDirectories(home(Desk.class).resolveSibling("screenshots"))
                        .toString());
        // The tests must never touch the keyring of whoever runs them.
        Files.writeString(
                Files.createDirectories(folder.resolve("configuration/.settings"))
                        .resolve("org.eclipse.equinox.security.prefs"),
                "org.eclipse.equinox.security.preferences.disabledProviders=org.eclipse.equinox.security.linuxkeystoreintegrationjna\n");
        if ("dark".equals(System.getenv("CROSSDOCK_TEST_THEME"))) {
            Files.writeString(
                    Files.createDirectories(
                                    workspace().resolve(".metadata/.plugins/org.eclipse.core.runtime/.settings"))
                            .resolve("org.eclipse.e4.ui.css.swt.theme.prefs"),
                    "themeid=org.crossdock.dark\n");
        }
    }

    Path workspace() {
        return folder.resolve("workspace");
    }

    /** Tells the visits something, which they read with {@link Visitor#given}. */
    Desk with(String name, Object value) {
        facts.put("VISIT_" + name, value.toString());
        return this;
    }

    /** Fails as the visit does, or where the workbench logs an error. Returns what the visit reported. */
    Properties visit(Class<? extends Visit> visit, Object... arguments) throws Exception {
        config.setProperty("visit.class", visit.getName());
        try (OutputStream out = Files.newOutputStream(folder.resolve("configuration/config.ini"))) {
            config.store(out, null);
        }
        Files.deleteIfExists(result());
        Path output = folder.resolve("output");
        ProcessBuilder command = Product.command(Stream.concat(Stream.of("workbench"), Stream.of(arguments))
                        .toArray())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        command.environment().putAll(facts);
        command.environment().put("VISIT_launched", String.valueOf(System.currentTimeMillis()));
        command.environment().put("CROSSDOCK_HOME", workspace().toString());
        command.environment()
                .put(
                        "CROSSDOCK_OPTS",
                        "-Dosgi.configuration.area="
                                + folder.resolve("configuration").toUri());
        Process process = command.start();
        try {
            assertThat(process.waitFor(PATIENCE_MINUTES, TimeUnit.MINUTES))
                    .as("the workbench has ended")
                    .isTrue();
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
        Path log = workspace().resolve(".metadata/.log");
        String logged = Files.exists(log) ? Files.readString(log) : "";
        String said = "\nThe workbench said:\n" + Files.readString(output) + logged;
        assertThat(result()).as(said).exists();
        Properties result = new Properties();
        try (Reader reader = Files.newBufferedReader(result())) {
            result.load(reader);
        }
        if (result.containsKey(Visitor.FAILURE)) {
            throw new AssertionError(result.getProperty(Visitor.FAILURE) + said);
        }
        assertThat(logged).as("errors in the workbench's log").doesNotContainPattern("(?m)^!ENTRY \\S+ 4 ");
        assertThat(process.exitValue()).as(said).isZero();
        return result;
    }

    /** Whether any file of the workbench holds the text. */
    boolean hasOnDisk(String text) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                if (Files.readString(file, ISO_8859_1).contains(text)) {
                    return true;
                }
            }
        }
        return false;
    }

    private Path result() {
        return folder.resolve("result");
    }

    private static Path home(Class<?> type) throws URISyntaxException {
        return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    }
}
