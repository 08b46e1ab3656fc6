package org.crossdock.ui.kit;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.UUID;

/** Writes files so that a crash leaves either the old text or the new. */
public final class AtomicFiles {
    private AtomicFiles() {}

    public static void write(Path file, String text) {
        try {
            boolean exists = Files.exists(file);
            Path real = exists ? file.toRealPath() : file.toAbsolutePath();
            Path draft =
                    Files.createDirectories(requireNonNull(real.getParent())).resolve("." + UUID.randomUUID() + ".tmp");
            try {
                if (exists) {
                    // Keeps the permissions, which may be what guards a password.
                    Files.copy(real, draft, StandardCopyOption.COPY_ATTRIBUTES);
                }
                Files.move(Files.writeString(draft, text), real, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (IOException failure) {
            throw Failures.cannotWrite(file, failure);
        }
    }
}
