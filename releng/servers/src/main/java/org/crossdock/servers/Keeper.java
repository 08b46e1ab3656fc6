package org.crossdock.servers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;

/** The shell process that owns a server and its folder, and removes both when it is closed or the JVM dies. */
final class Keeper implements AutoCloseable {
    private final Process shell;

    Keeper(Path folder, String abortSignal, List<String> serverCommand) throws IOException {
        var command = new ProcessBuilder("bash", "-c", script(), "keeper", folder.toString(), abortSignal);
        command.command().addAll(serverCommand);
        shell = command.redirectError(ProcessBuilder.Redirect.DISCARD).start();
    }

    /** Returns the server's process id. */
    long start() {
        return Long.parseLong(order("start"));
    }

    /** Sends the signal and waits until the server has ended. */
    void end(String signal) {
        order(signal);
    }

    @Override
    public void close() {
        try {
            shell.getOutputStream().close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        shell.onExit().join();
    }

    private synchronized String order(String line) {
        try {
            shell.outputWriter().append(line).append('\n').flush();
            return requireNonNull(shell.inputReader().readLine(), "The server's keeper has ended");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String script() throws IOException {
        try (InputStream script = requireNonNull(Keeper.class.getResourceAsStream("keeper.sh"))) {
            return new String(script.readAllBytes(), UTF_8);
        }
    }
}
