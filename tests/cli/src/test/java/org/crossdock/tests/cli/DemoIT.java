package org.crossdock.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.crossdock.demo.Demo;
import org.crossdock.servers.Product;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoIT {
    @TempDir
    Path folder;

    @Test
    void mySqlEndsEqualToPostgres() throws Exception {
        try (Invocation demo = demo("--source", "mysql", "--headless")) {
            assertThat(demo.exits(0).out())
                    .containsPattern("page_views .* equal")
                    .endsWith("Source and target are equal.\n");
            assertThat(demo.err()).contains("Streaming");
            assertThat(taskOf(demo)).doesNotExist();
        }
    }

    @Test
    void anInterruptedDemoLeavesNothing() throws Exception {
        try (Invocation demo = demo("--headless")) {
            List<ProcessHandle> started = demo.reports("Streaming").descendants();
            Path task = taskOf(demo);
            assertThat(task).exists();

            demo.terminate();

            await().atMost(Invocation.PATIENCE)
                    .until(() -> Files.notExists(task)
                            && started.stream()
                                    .allMatch(
                                            process -> process.info().command().isEmpty()));
        }
    }

    private static Path taskOf(Invocation demo) throws IOException {
        return Path.of(demo.out().replaceFirst("(?s).*\ntask +([^\n]+).*", "$1"));
    }

    /** As ./crossdock starts it, but for the build, which is going on. */
    private Invocation demo(String... arguments) throws IOException {
        var command = new ProcessBuilder(
                ProcessHandle.current().info().command().orElseThrow(),
                "-Dcrossdock.root=" + Product.repository(),
                "-cp",
                System.getProperty("java.class.path"),
                Demo.class.getName(),
                "--orders=2000");
        command.command().addAll(List.of(arguments));
        return new Invocation(folder, command);
    }
}
