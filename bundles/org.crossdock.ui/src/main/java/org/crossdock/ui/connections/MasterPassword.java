package org.crossdock.ui.connections;

import javax.crypto.spec.PBEKeySpec;
import org.eclipse.equinox.security.storage.provider.IPreferencesContainer;
import org.eclipse.equinox.security.storage.provider.PasswordProvider;
import org.jspecify.annotations.Nullable;

/** Unlocks the secure storage where the system has no keyring, by asking the user. */
public final class MasterPassword extends PasswordProvider {
    private volatile boolean mistyped;

    @Override
    public @Nullable PBEKeySpec getPassword(IPreferencesContainer container, int passwordType) {
        boolean create = (passwordType & CREATE_NEW_PASSWORD) != 0;
        String reason = create
                ? "This system has no keyring, so saved passwords are encrypted with a master password. Choose one; it is asked for once each time Crossdock starts."
                : (mistyped ? "That was not the master password. " : "")
                        + "Enter the master password to unlock your saved passwords.";
        mistyped = false;
        return PasswordDialog.ask(
                        "Master Password", reason, create ? PasswordDialog.Extra.REPEAT : PasswordDialog.Extra.NONE)
                .map(answer -> new PBEKeySpec(answer.secret().reveal().toCharArray()))
                .orElse(null);
    }

    @Override
    public boolean retryOnError(Exception failure, IPreferencesContainer container) {
        mistyped = true;
        return true;
    }
}
