package org.crossdock.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A process of the product, with what it prints kept in files. */
final class Invocation implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Path out;
    private final Path err;
    private final Process process;

    Invocation(Path folder, ProcessBuilder command) throws IOException {
        out = Files.createTempFile(folder, "out", null);
        err = Files.createTempFile(folder, "err", null);
        process =
                command.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
    }

    /** Waits for the end, and asserts the exit code. */
    Invocation exits(int code) throws IOException {
        await().atMost(PATIENCE).pollInterval(Duration.ofMillis(20)).until(() -> !process.isAlive());
        assertThat(process.exitValue())
                .as("the exit code after:%n%s%s", out(), err())
                .isEqualTo(code);
        return this;
    }

    Invocation reports(String progress) {
        await().atMost(PATIENCE).until(() -> err().contains(progress) || !process.isAlive());
        return this;
    }

    /** Sends SIGTERM. */
    Invocation terminate() {
        process.destroy();
        return this;
    }

    List<ProcessHandle> descendants() {
        return process.descendants().toList();
    }

    String out() throws IOException {
        return Files.readString(out);
    }

    String err() throws IOException {
        return Files.readString(err);
    }

    /** Sends SIGKILL, unless it has ended. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
