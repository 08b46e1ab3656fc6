package org.crossdock.ui.kit;

import org.eclipse.jface.layout.RowLayoutFactory;
import org.eclipse.swt.SWT;
import org.eclipse.swt.layout.GridLayout;
import org.eclipse.swt.widgets.Button;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Label;

/** The top of an editor: what it shows, and the buttons that act on it. */
public final class Header {
    private final Label title;
    private final Label detail;
    private final Composite actions;

    public Header(Composite parent, Icon icon) {
        Composite row = Widgets.row(parent, 3);
        new Label(row, SWT.NONE).setImage(icon.image(2));
        Composite texts = Widgets.row(row, 1);
        ((GridLayout) texts.getLayout()).verticalSpacing = 0;
        title = Widgets.named(Widgets.wide(Widgets.label(texts, "")), "Title");
        title.setFont(Fonts.title());
        detail = Widgets.named(Widgets.styled(Widgets.wide(Widgets.label(texts, "")), "muted"), "Detail");
        actions = new Composite(row, SWT.NONE);
        RowLayoutFactory.fillDefaults().spacing(6).center(true).wrap(false).applyTo(actions);
    }

    public Button action(String text, Icon icon, Runnable action) {
        Button button = Widgets.button(actions, text, icon, action);
        button.setLayoutData(null);
        return button;
    }

    public void show(String titleText, String detailText) {
        // Both labels take the room they are given, so a new text needs no layout.
        title.setText(Widgets.literal(titleText));
        detail.setText(Widgets.literal(detailText));
    }
}
