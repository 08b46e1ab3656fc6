package org.crossdock.ui.tasks;

import java.util.List;
import java.util.Set;
import org.crossdock.ui.kit.Delay;
import org.crossdock.ui.kit.Dialogs;
import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.Text;

/** A text field whose content goes to the task when the user pauses, presses Enter or leaves it. */
final class BoundText {
    private static final int PAUSE_MILLIS = 700;

    private final Text text;
    private final Delay draft;
    private boolean showing;

    BoundText(Text text, TaskDocument document, Runnable commit) {
        this.text = text;
        draft = new Delay(text, PAUSE_MILLIS, () -> {
            Dialogs.reporting("Edit Task", commit);
            document.touched().fire();
        });
        document.addDraft(text, draft);
        text.addModifyListener(event -> {
            if (!showing) {
                draft.restart();
                document.touched().fire();
            }
        });
        text.addListener(SWT.FocusOut, event -> draft.flush());
        text.addListener(SWT.DefaultSelection, event -> draft.flush());
        // Tab moves on, in a field of several lines too.
        text.addTraverseListener(event ->
                event.doit |= event.detail == SWT.TRAVERSE_TAB_NEXT || event.detail == SWT.TRAVERSE_TAB_PREVIOUS);
    }

    Text control() {
        return text;
    }

    /** Leaves alone what is being typed, and what differs only in order or blank space. */
    void show(String value) {
        boolean same = text.isFocusControl()
                ? Set.copyOf(lines(text.getText())).equals(Set.copyOf(lines(value)))
                : text.getText().equals(value);
        if (!same && !draft.isPending()) {
            showing = true;
            text.setText(value);
            showing = false;
        }
    }

    static List<String> lines(String text) {
        return text.lines().map(String::strip).filter(line -> !line.isEmpty()).toList();
    }
}
