package org.crossdock.ui.runs;

import java.util.stream.IntStream;
import org.crossdock.engine.progress.Unit;
import org.crossdock.ui.kit.Dialogs;
import org.crossdock.ui.kit.Widgets;
import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.Combo;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Listener;

/** Shows the limit on rows that holds for a task, whoever set it, and takes a new one. */
final class ThrottleBox {
    private final Combo combo;
    private String shown = "";
    private Unit counted = Unit.ROW;

    ThrottleBox(Composite parent, Runner runner) {
        Widgets.label(parent, "Thr&ottle");
        combo = Widgets.named(new Combo(parent, SWT.DROP_DOWN), "Throttle");
        combo.setItems(Throttle.choices(counted).toArray(String[]::new));
        combo.setToolTipText(
                "Choose a limit, or type a number and press Enter. It holds for later runs too, on any machine");
        Listener apply = event -> {
            String typed = combo.getText();
            if (!typed.equals(shown)) {
                // Until the limit is stored, the one before holds.
                combo.setText(shown);
                Dialogs.reporting("Throttle", () -> RunActions.order(runner, Throttle.parse(typed)));
            }
        };
        IntStream.of(SWT.Selection, SWT.DefaultSelection, SWT.FocusOut).forEach(type -> combo.addListener(type, apply));
        combo.addListener(SWT.MouseWheel, event -> event.doit = false);
    }

    /** What is being typed stays unless the limit has changed. */
    void show(long perSecond, Unit unit, boolean enabled) {
        combo.setEnabled(enabled);
        if (unit != counted) {
            counted = unit;
            combo.setItems(Throttle.choices(unit).toArray(String[]::new));
            shown = "";
        }
        if (!Throttle.text(perSecond, unit).equals(shown)) {
            shown = Throttle.text(perSecond, unit);
            combo.setText(shown);
        }
    }
}
