package org.crossdock.ui.runs;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;
import org.crossdock.engine.progress.Amounts;
import org.crossdock.engine.progress.Phase;
import org.crossdock.engine.progress.Progress;
import org.crossdock.engine.progress.Unit;
import org.crossdock.task.Mode;
import org.crossdock.ui.kit.Drawing;
import org.crossdock.ui.kit.Fonts;
import org.crossdock.ui.kit.Tone;
import org.crossdock.ui.kit.Units;
import org.crossdock.ui.kit.Widgets;
import org.eclipse.swt.graphics.GC;
import org.eclipse.swt.graphics.Rectangle;
import org.eclipse.swt.widgets.Canvas;
import org.eclipse.swt.widgets.Composite;

/** The phases from left to right, with those behind ticked and the present one lit. */
final class PhaseStrip {
    private static final int GAP = 6;

    private final Canvas canvas;
    private List<Step> steps = List.of();

    /** @param done from 0 to 1 */
    record Step(String text, Tone tone, double done) {}

    PhaseStrip(Composite parent) {
        canvas = Drawing.canvas(parent, "Phases", this::paint);
        Widgets.high(canvas, Drawing.lineHeight(canvas) + 14);
    }

    static List<Step> steps(RunState state, Mode mode, Unit unit) {
        return Stream.of(Phase.values())
                .filter(phase -> switch (phase) {
                    case NEW -> false;
                    case CHECK -> true;
                    case SCHEMA -> unit == Unit.ROW;
                    case COPY -> mode.copies();
                    case INDEXES -> mode.copies() && unit == Unit.ROW;
                    case STREAM, CUT_OVER -> mode.streams();
                    case DONE -> !mode.streams();
                })
                .map(phase -> step(state, phase))
                .toList();
    }

    private static Step step(RunState state, Phase phase) {
        int order = phase.compareTo(state.phase());
        if (order > 0) {
            return new Step(Units.word(phase), Tone.MUTED, 0);
        }
        if (order < 0 || phase.compareTo(Phase.DONE) >= 0) {
            return new Step("✓ " + Units.word(phase), Tone.GOOD, 1);
        }
        Tone tone = !state.problems().isEmpty()
                ? Tone.DANGER
                : state.isLive() && state.status() != Status.PAUSED ? Tone.ACCENT : Tone.WARNING;
        double copied = state.progress().map(Progress::copiedFraction).orElse(0.0);
        return phase == Phase.COPY
                ? new Step("Copy " + Amounts.percent(copied), tone, copied)
                : new Step(Units.word(phase), tone, 1);
    }

    void show(RunState state, Mode mode, Unit unit) {
        List<Step> next = steps(state, mode, unit);
        if (!next.equals(steps)) {
            steps = next;
            Drawing.describe(canvas, steps.stream().map(Step::text).collect(joining(" > ")));
            canvas.redraw();
        }
    }

    private void paint(GC gc, Rectangle area) {
        for (int index = 0; index < steps.size(); index++) {
            Step step = steps.get(index);
            int left = (area.width + GAP) * index / steps.size();
            int width = (area.width + GAP) / steps.size() - GAP;
            boolean present = step.tone() != Tone.MUTED && step.tone() != Tone.GOOD;
            Drawing.text(
                    gc,
                    step.text(),
                    new Rectangle(left + 2, 0, width, area.height - 10),
                    present ? Fonts.bold() : Fonts.plain(),
                    step.tone());
            Drawing.bar(gc, new Rectangle(left, area.height - 8, width, 6), step.done(), step.tone());
        }
    }
}
