package org.crossdock.ui.connections;

import java.util.Optional;
import org.crossdock.spi.Secret;

/**
 * What a password field says at one moment. Its methods may unlock the secure storage, so they run off the UI thread.
 *
 * @param typed empty where the user left the field alone
 * @param before the account whose password the field stood for when the dialog opened
 */
record TypedPassword(Optional<Secret> typed, Optional<Account> before, boolean save) {
    Secret forTest(Passwords passwords, Account account) {
        return value(passwords).orElseGet(() -> passwords.obtain(account));
    }

    void store(Passwords passwords, Account account) {
        Optional<Secret> secret = save ? value(passwords) : typed;
        if (!save) {
            passwords.forget(account);
        }
        secret.ifPresent(value -> passwords.keep(account, value, save));
    }

    private Optional<Secret> value(Passwords passwords) {

        return typed.or(() -> before.flatMap(passwords::known));
    }
}
