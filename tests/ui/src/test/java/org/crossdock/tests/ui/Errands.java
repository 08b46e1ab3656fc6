package org.crossdock.tests.ui;

import static org.crossdock.tests.ui.Visitor.given;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.crossdock.servers.ThrowawayServer;

/** Lets a visit, which runs in the workbench's process, have the test run SQL on a server. */
final class Errands implements AutoCloseable {
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();

    Errands(Desk desk, Path file, ThrowawayServer server, String database) {
        this(desk, "errand", file, server, database);
    }

    Errands(Desk desk, String kind, Path file, ThrowawayServer server, String database) {
        desk.with(kind, file);
        thread.scheduleWithFixedDelay(
                () -> {
                    try {
                        if (Files.exists(file)) {
                            server.execute(database, Files.readAllLines(file).toArray(String[]::new));
                            Files.delete(file);
                        }
                    } catch (IOException | SQLException failure) {
                        failure.printStackTrace();
                        throw new IllegalStateException(failure);
                    }
                },
                0,
                50,
                TimeUnit.MILLISECONDS);
    }

    /** For a visit. Returns once the statements have run. */
    static void onSource(String... statements) {
        run("errand", statements);
    }

    static void onTarget(String... statements) {
        run("targetErrand", statements);
    }

    private static void run(String kind, String... statements) {
        Path file = Path.of(given(kind));
        try {
            Files.move(Files.write(file.resolveSibling("draft"), List.of(statements)), file);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        Bot.poll(List.of(statements).toString(), Duration.ofMinutes(1), () -> !Files.exists(file));
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }
}
