package org.crossdock.ui.connections;

import java.util.Optional;
import org.crossdock.spi.Secret;
import org.crossdock.ui.kit.Dialogs;
import org.crossdock.ui.kit.Widgets;
import org.eclipse.jface.dialogs.Dialog;
import org.eclipse.swt.SWT;
import org.eclipse.swt.layout.GridData;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Control;
import org.eclipse.swt.widgets.Text;
import org.eclipse.ui.PlatformUI;

/** Asks for a password. */
final class PasswordDialog extends Dialog {
    /** What the dialog has besides the password. */
    enum Extra {
        NONE,
        REPEAT,
        SAVE
    }

    record Answer(Secret secret, boolean save) {}

    private final String title;
    private final String reason;
    private final Extra extra;
    private String typed = "";
    private String repeated = "";
    private boolean save;

    private PasswordDialog(String title, String reason, Extra extra) {
        super(Dialogs.parent());
        this.title = title;
        this.reason = reason;
        this.extra = extra;
    }

    /** For any thread. Empty where the user cancels. */
    static Optional<Answer> ask(String title, String reason, Extra extra) {
        return PlatformUI.getWorkbench().getDisplay().syncCall(() -> {
            PasswordDialog dialog = new PasswordDialog(title, reason, extra);
            return dialog.open() == OK
                    ? Optional.of(new Answer(new Secret(dialog.typed), dialog.save))
                    : Optional.empty();
        });
    }

    @Override
    protected Control createDialogArea(Composite parent) {
        getShell().setText(title);
        Composite area = Widgets.grid((Composite) super.createDialogArea(parent), 1, Widgets.MARGIN);
        ((GridData) Widgets.hint(area, reason).getLayoutData()).widthHint = convertWidthInCharsToPixels(62);
        Composite fields = Widgets.row(area, 2);
        Text password = Widgets.field(fields, "&Password", SWT.PASSWORD);
        password.addModifyListener(event -> {
            typed = password.getText();
            validate();
        });
        if (extra == Extra.REPEAT) {
            Text again = Widgets.field(fields, "&Repeat", SWT.PASSWORD);
            again.addModifyListener(event -> {
                repeated = again.getText();
                validate();
            });
        } else if (extra == Extra.SAVE) {
            Widgets.button(area, "&Save in secure storage", SWT.CHECK, () -> save = !save);
        }
        return area;
    }

    @Override
    protected void createButtonsForButtonBar(Composite parent) {
        super.createButtonsForButtonBar(parent);
        validate();
    }

    private void validate() {
        getButton(OK)
                .setEnabled(extra == Extra.SAVE || !typed.isEmpty() && (extra == Extra.NONE || typed.equals(repeated)));
    }
}
