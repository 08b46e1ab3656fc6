package org.crossdock.ui.kit;

import org.eclipse.jface.dialogs.TitleAreaDialog;
import org.eclipse.jface.layout.GridDataFactory;
import org.eclipse.jface.resource.JFaceResources;
import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Control;

/** A resizable dialog under a title, a message and an icon. */
public abstract class LargeDialog extends TitleAreaDialog {
    private final String title;
    private final Icon icon;

    protected LargeDialog(String title, Icon icon) {
        super(Dialogs.parent());
        this.title = title;
        this.icon = icon;
        setHelpAvailable(false);
    }

    /** Fills the dialog's one column. */
    protected abstract void fill(Composite body);

    @Override
    protected final boolean isResizable() {
        return true;
    }

    @Override
    protected final Control createDialogArea(Composite parent) {
        Composite area = (Composite) super.createDialogArea(parent);
        getShell().setText(title);
        setTitle(title);
        setTitleImage(JFaceResources.managerFor(area).create(icon.banner()));
        Composite body = Widgets.grid(new Composite(area, SWT.NONE), 1, Widgets.MARGIN);
        GridDataFactory.fillDefaults()
                .grab(true, true)
                .hint(convertWidthInCharsToPixels(100), SWT.DEFAULT)
                .applyTo(body);
        fill(body);
        return area;
    }
}
