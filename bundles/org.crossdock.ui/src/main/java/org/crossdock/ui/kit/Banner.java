package org.crossdock.ui.kit;

import java.util.List;
import java.util.function.Consumer;
import org.crossdock.spi.Problem;
import org.eclipse.swt.SWT;
import org.eclipse.swt.custom.StyleRange;
import org.eclipse.swt.custom.StyledText;
import org.eclipse.swt.layout.GridData;
import org.eclipse.swt.widgets.Button;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Label;

/** Problems with their remedies, shown in place until they are mended. It takes no room while there are none. */
public final class Banner {
    private static final int MOST_HEIGHT = 110;

    private final Composite box;
    private final StyledText text;
    private final String heading;
    private List<Problem> shown = List.of();
    private int reserved;

    public Banner(Composite parent) {
        this(parent, "Errors", "");
    }

    /** @param heading a bold line above the problems, unless it is empty */
    public Banner(Composite parent, String name, String heading) {
        this.heading = heading;
        box = Widgets.styled(Widgets.wide(Widgets.grid(new Composite(parent, SWT.NONE), 3, 8)), "alert");
        Label icon = Widgets.styled(new Label(box, SWT.NONE), "alert");
        icon.setImage(Icon.ERROR.image());
        icon.setLayoutData(new GridData(SWT.BEGINNING, SWT.BEGINNING, false, false));
        text = Widgets.named(Widgets.selectable(box, SWT.V_SCROLL, "alert"), name);
        parent.addListener(SWT.Resize, event -> fit());
        Widgets.show(box, false);
    }

    public void show(List<Problem> problems) {
        if (!problems.equals(shown)) {
            shown = problems;
            String message = Failures.text(problems);
            text.setText(heading.isEmpty() ? message : heading + "\n" + message);
            text.setStyleRange(new StyleRange(0, heading.length(), null, null, SWT.BOLD));
            Widgets.show(box, !problems.isEmpty());
            fit();
        }
    }

    /** Adds a button beside the problems, and returns what shows or hides it. */
    public Consumer<Boolean> action(String label, Runnable action) {
        Button button = Widgets.button(box, label, action);
        ((GridData) button.getLayoutData()).verticalAlignment = SWT.BEGINNING;
        reserved = button.computeSize(SWT.DEFAULT, SWT.DEFAULT).x;
        return visible -> Widgets.show(button, visible);
    }

    public void clear() {
        show(List.of());
    }

    private void fit() {
        if (!shown.isEmpty()) {
            int width = Math.max(box.getParent().getSize().x - 100 - reserved, 200);
            ((GridData) text.getLayoutData()).heightHint =
                    Math.min(text.computeSize(width, SWT.DEFAULT).y, MOST_HEIGHT);
            Widgets.reflow(text);
        }
    }
}
