package org.crossdock.ui.tasks;

import java.util.List;
import java.util.Optional;
import org.crossdock.ui.kit.Failures;
import org.crossdock.ui.kit.Grid;
import org.crossdock.ui.kit.Tone;
import org.crossdock.ui.kit.Widgets;
import org.crossdock.ui.tasks.model.Verdict;
import org.eclipse.swt.SWT;
import org.eclipse.swt.custom.SashForm;
import org.eclipse.swt.custom.StyledText;
import org.eclipse.swt.widgets.Button;
import org.eclipse.swt.widgets.Composite;

/** Blockers and warnings, and for the selected one the statements that fix it. */
final class FindingsPanel {
    private final Grid<Verdict> grid;
    private final StyledText detail;
    private final StyledText fix;
    private final Button copy;

    FindingsPanel(Composite parent) {
        SashForm split = Widgets.split(parent, SWT.VERTICAL);
        grid = new Grid<>(Widgets.side(split), "Findings", SWT.BORDER);
        grid.column("Object", 20, verdict -> verdict.problem().subject())
                .icon(Verdict::icon)
                .grow(1);
        grid.column("Consequence", 30, verdict -> verdict.problem().cause())
                .wrapped(verdict -> Tone.TEXT)
                .grow(5);
        Composite below = Widgets.side(split);
        detail = Widgets.named(Widgets.selectable(below, SWT.NONE, "muted"), "Finding");
        Composite row = Widgets.panel(below, 2);
        fix = Widgets.code(row, "Fix");
        copy = Widgets.button(row, "Copy &Fix", () -> Widgets.copy(fix.getText()));
        split.setWeights(4, 3);
        grid.onSelect(this::showSelected);
    }

    void show(List<Verdict> verdicts, String whenNone) {
        grid.setRows(verdicts);
        grid.whenEmpty(whenNone);
        grid.control().select(0);
        showSelected();
    }

    private void showSelected() {
        Optional<Verdict> selected = grid.selected();
        detail.setText(selected.map(Verdict::text).orElse(""));
        fix.setText(selected.map(verdict -> Failures.script(verdict.problem())).orElse(""));
        copy.setEnabled(!fix.getText().isEmpty());
        Widgets.show(fix.getParent(), copy.getEnabled());
        Widgets.reflow(detail);
    }
}
