package org.crossdock.ui.connections;

import java.util.Optional;
import org.crossdock.spi.Secret;
import org.crossdock.ui.kit.Services;
import org.crossdock.ui.kit.Widgets;
import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Text;

/** A password's field, which never shows a saved password. */
final class PasswordField {
    private final Text text;
    private final Optional<Account> before;
    private boolean touched;
    private boolean save;

    PasswordField(Composite parent, String label, Optional<Account> before) {
        this.before = before;
        boolean saved = before.filter(Services.get(Passwords.class)::isSaved).isPresent();
        save = saved || before.isEmpty();
        text = Widgets.field(parent, label, SWT.PASSWORD);
        text.setMessage(saved ? "Saved; type to replace" : "Asked for if left empty");
        text.addModifyListener(event -> touched = true);
    }

    /** Takes two columns. */
    void addSaveBox(Composite parent, String label) {
        Widgets.label(parent, "");
        Widgets.button(parent, label, SWT.CHECK, () -> save = !save).setSelection(save);
    }

    void type(Secret secret) {
        text.setText(secret.reveal());
    }

    TypedPassword read() {
        return new TypedPassword(touched ? Optional.of(new Secret(text.getText())) : Optional.empty(), before, save);
    }
}
