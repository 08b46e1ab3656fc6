package org.crossdock.ui.kit;

import java.util.List;
import org.crossdock.spi.Problem;
import org.eclipse.swt.SWT;
import org.eclipse.swt.custom.StyledText;
import org.eclipse.swt.layout.GridData;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Label;

/** Problems with their remedies, shown in place until they are mended. It takes no room while there are none. */
public final class Banner {
    private static final int MOST_HEIGHT = 110;

    private final Composite box;
    private final StyledText text;
    private String shown = "";

    public Banner(Composite parent) {
        box = Widgets.styled(Widgets.wide(Widgets.grid(new Composite(parent, SWT.NONE), 2, 8)), "alert");
        Label icon = Widgets.styled(new Label(box, SWT.NONE), "alert");
        icon.setImage(Icon.ERROR.image());
        icon.setLayoutData(new GridData(SWT.BEGINNING, SWT.BEGINNING, false, false));
        text = Widgets.named(Widgets.selectable(box, SWT.V_SCROLL, "alert"), "Errors");
        parent.addListener(SWT.Resize, event -> fit());
        Widgets.show(box, false);
    }

    public void show(List<Problem> problems) {
        String message = Failures.text(problems.stream().limit(100).toList());
        if (!message.equals(shown)) {
            shown = message;
            text.setText(message);
            Widgets.show(box, !problems.isEmpty());
            fit();
        }
    }

    public void clear() {
        show(List.of());
    }

    private void fit() {
        if (!shown.isEmpty()) {
            int width = Math.max(box.getParent().getSize().x - 100, 200);
            ((GridData) text.getLayoutData()).heightHint =
                    Math.min(text.computeSize(width, SWT.DEFAULT).y, MOST_HEIGHT);
            Widgets.reflow(text);
        }
    }
}
