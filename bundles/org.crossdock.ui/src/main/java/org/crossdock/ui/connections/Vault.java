package org.crossdock.ui.connections;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Problem;
import org.crossdock.spi.Secret;
import org.eclipse.equinox.security.storage.ISecurePreferences;
import org.eclipse.equinox.security.storage.SecurePreferencesFactory;
import org.eclipse.equinox.security.storage.StorageException;

/** Passwords in Equinox secure storage, under the system's keyring or else a master password. */
final class Vault {
    private final ISecurePreferences node;

    Vault(Path file) {
        try {
            node = SecurePreferencesFactory.open(file.toFile().toURI().toURL(), null)
                    .node("crossdock/1/passwords");
        } catch (IOException failure) {
            throw problem(failure, "Move " + file + " away, and enter the passwords again.");
        }
    }

    /** Needs no master password. */
    boolean holds(Account account) {
        return List.of(node.keys()).contains(key(account));
    }

    /** Empty too where the user declines to unlock the storage. */
    Optional<Secret> read(Account account) {
        try {
            return Optional.ofNullable(node.get(key(account), null)).map(Secret::new);
        } catch (StorageException locked) {
            return Optional.empty();
        }
    }

    void write(Account account, Secret secret) {
        try {
            // That there is no password is no secret, and is not worth a master password.
            node.put(key(account), secret.reveal(), !secret.equals(Secret.NONE));
            node.flush();
        } catch (StorageException | IOException failure) {
            throw problem(failure, "Unlock it, or clear the box that saves the password.");
        }
    }

    void erase(Account account) {
        try {
            node.remove(key(account));
            node.flush();
        } catch (IOException failure) {
            throw problem(failure, "Check that the disk has room.");
        }
    }

    private static String key(Account account) {
        return URLEncoder.encode(account.name(), UTF_8);
    }

    private static CrossdockException problem(Exception failure, String remedy) {
        return new Problem(Problem.Code.LOGIN, "Secure storage", "It cannot be used: " + failure.getMessage(), remedy)
                .exception(failure);
    }
}
