package org.crossdock.engine.verify;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.function.Supplier;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;

/** A repair as SQL. The file appears only when it is complete, and only if it holds a statement. */
final class ScriptFile implements AutoCloseable {
    private static final String HEADING = """
            -- Makes rows of the target what the source's were when Crossdock compared them. Each table is one transaction.
            -- Run it only if those rows have not changed since, and have the client stop at the first error.
            """;

    private final Path file;
    private final Path draft;
    private final Writer out;
    private boolean empty = true;

    ScriptFile(Path file) {
        this.file = file;
        try {
            draft = Files.createTempFile(file.toAbsolutePath().getParent(), ".crossdock", ".sql");
            out = Files.newBufferedWriter(draft).append(HEADING);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    synchronized void add(String statement) {
        try {
            out.append(statement).append(";\n");
            empty = false;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Does work that adds statements, and then puts the file in its place. */
    <T> T during(Supplier<T> work) {
        try {
            T result = work.get();
            out.close();
            if (empty) {
                // An earlier repair must not pass for this one.
                Files.deleteIfExists(file);
            } else {
                Files.move(draft, file, StandardCopyOption.REPLACE_EXISTING);
            }
            return result;
        } catch (IOException | UncheckedIOException e) {
            throw failure(e);
        }
    }

    private CrossdockException failure(Exception cause) {
        return new Problem(
                        Problem.Code.BAD_TASK,
                        file.toString(),
                        "The file cannot be written (" + cause + ").",
                        "Check that its folder exists and may be written to, and that the disk has room.")
                .exception(cause);
    }

    @Override
    public void close() {
        try (out) {
            Files.deleteIfExists(draft);
        } catch (IOException e) {
            throw failure(e);
        }
    }
}
