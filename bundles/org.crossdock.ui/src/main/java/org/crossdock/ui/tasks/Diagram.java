package org.crossdock.ui.tasks;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.crossdock.task.file.KeyPath;
import org.crossdock.ui.kit.Drawing;
import org.crossdock.ui.kit.Fonts;
import org.crossdock.ui.kit.Icon;
import org.crossdock.ui.kit.Tone;
import org.crossdock.ui.kit.Widgets;
import org.crossdock.ui.tasks.model.Flow;
import org.eclipse.swt.SWT;
import org.eclipse.swt.graphics.GC;
import org.eclipse.swt.graphics.Rectangle;
import org.eclipse.swt.layout.GridData;
import org.eclipse.swt.widgets.Canvas;
import org.eclipse.swt.widgets.Composite;

/** Draws a flow. A box opens on a click, or with the arrow keys and Enter. */
final class Diagram {
    private static final int TOP = 34;
    private static final int PADDING = 16;
    private static final int MOST_WIDTH = 230;
    private static final int LEAST_GAP = 44;

    private final Canvas canvas;
    private final Map<Flow.Box, Rectangle> places = new LinkedHashMap<>();
    private Flow flow = Flow.EMPTY;
    private int lit = -1;

    Diagram(Composite parent, Consumer<KeyPath> open) {
        canvas = Widgets.fill(Drawing.canvas(parent, "Diagram", this::paint));
        ((GridData) canvas.getLayoutData()).minimumHeight = 220;
        Runnable openLit = () ->
                boxes().stream().skip(Math.max(lit, 0)).limit(lit < 0 ? 0 : 1).forEach(box -> open.accept(box.place()));
        canvas.addListener(SWT.MouseMove, event -> light(indexAt(event.x, event.y)));
        canvas.addListener(SWT.MouseExit, event -> light(-1));
        canvas.addListener(SWT.FocusOut, event -> light(-1));
        canvas.addListener(SWT.MouseUp, event -> {
            light(indexAt(event.x, event.y));
            openLit.run();
        });
        canvas.addListener(
                SWT.Traverse,
                event -> event.doit = event.detail == SWT.TRAVERSE_TAB_NEXT
                        || event.detail == SWT.TRAVERSE_TAB_PREVIOUS
                        || event.detail == SWT.TRAVERSE_MNEMONIC);
        canvas.addListener(SWT.KeyDown, event -> {
            if (event.keyCode == SWT.ARROW_RIGHT || event.keyCode == SWT.ARROW_DOWN) {
                light(Math.min(lit + 1, places.size() - 1));
            } else if (event.keyCode == SWT.ARROW_LEFT || event.keyCode == SWT.ARROW_UP) {
                light(Math.max(lit - 1, 0));
            } else if (event.character == SWT.CR || event.character == SWT.SPACE) {
                openLit.run();
            }
        });
    }

    void show(Flow next) {
        flow = next;
        canvas.redraw();
    }

    private List<Flow.Box> boxes() {
        return List.copyOf(places.keySet());
    }

    private int indexAt(int x, int y) {
        List<Rectangle> areas = List.copyOf(places.values());
        return IntStream.range(0, areas.size())
                .filter(index -> areas.get(index).contains(x, y))
                .findFirst()
                .orElse(-1);
    }

    private void light(int index) {
        if (index != lit && index < places.size()) {
            lit = index;
            canvas.setCursor(index < 0 ? null : canvas.getDisplay().getSystemCursor(SWT.CURSOR_HAND));
            Drawing.describe(
                    canvas,
                    index < 0
                            ? ""
                            : boxes().get(index).title() + "\n"
                                    + boxes().get(index).detail());
            canvas.redraw();
        }
    }

    private void paint(GC gc, Rectangle area) {
        Drawing.box(gc, area, Tone.CARD, 8);
        places.clear();
        int count = flow.stages().size();
        if (count == 0) {
            Drawing.text(
                    gc,
                    "The diagram appears once the task has no errors.",
                    new Rectangle(PADDING, 0, area.width, area.height),
                    Fonts.plain(),
                    Tone.MUTED);
            return;
        }
        int room = area.width - 2 * PADDING;
        int width = Math.min(MOST_WIDTH, (room - LEAST_GAP * (count - 1)) / count);
        int height = 2 * Drawing.lineHeight(canvas) + 18;
        for (int column = 0; column < count; column++) {
            Flow.Stage stage = flow.stages().get(column);
            int x = PADDING + (room - width) * column / (count - 1);
            Drawing.text(
                    gc,
                    stage.title().toUpperCase(Locale.ROOT),
                    new Rectangle(x + 2, 6, width, TOP - 6),
                    Fonts.small(),
                    Tone.MUTED);
            int pitch = Math.min(
                    height + 24,
                    (area.height - TOP - 6) / Math.max(stage.boxes().size(), 1));
            int y = TOP + (area.height - TOP - 6 - pitch * stage.boxes().size()) / 2;
            for (Flow.Box box : stage.boxes()) {
                int fitted = Math.min(height, pitch - 4);
                places.put(box, new Rectangle(x, y + (pitch - fitted) / 2, width, fitted));
                y += pitch;
            }
        }
        flow.lines()
                .forEach(line ->
                        paintLine(gc, requireNonNull(places.get(line.from())), requireNonNull(places.get(line.to()))));
        List<Flow.Box> boxes = boxes();
        places.forEach((box, place) -> paintBox(gc, box, place, boxes.indexOf(box) == lit));
    }

    private static void paintLine(GC gc, Rectangle from, Rectangle to) {
        int startX = from.x + from.width;
        int startY = from.y + from.height / 2;
        int endX = to.x - 8;
        int endY = to.y + to.height / 2;
        float middle = (startX + endX) / 2f;
        org.eclipse.swt.graphics.Path curve = new org.eclipse.swt.graphics.Path(gc.getDevice());
        curve.moveTo(startX, startY);
        curve.cubicTo(middle, startY, middle, endY, endX, endY);
        gc.setForeground(Tone.ACCENT.color());
        gc.setBackground(Tone.ACCENT.color());
        gc.setLineWidth(2);
        gc.drawPath(curve);
        curve.dispose();
        gc.fillPolygon(new int[] {endX, endY - 5, to.x, endY, endX, endY + 5});
    }

    private static void paintBox(GC gc, Flow.Box box, Rectangle place, boolean isLit) {
        Drawing.box(gc, place, isLit ? Tone.ACCENT : box.icon() == Icon.PRODUCTION ? Tone.DANGER : Tone.LINE, 8);
        int edge = isLit ? 2 : 1;
        Drawing.box(
                gc,
                new Rectangle(place.x + edge, place.y + edge, place.width - 2 * edge, place.height - 2 * edge),
                Tone.PAPER,
                7);
        int half = place.height / 2;
        gc.drawImage(box.icon().image(), place.x + 10, place.y + half - 18);
        Drawing.text(
                gc,
                box.title(),
                new Rectangle(place.x + 32, place.y + half - 20, place.width - 38, 20),
                Fonts.bold(),
                Tone.TEXT);
        Drawing.text(
                gc,
                box.detail(),
                new Rectangle(place.x + 10, place.y + half, place.width - 16, 20),
                Fonts.small(),
                Tone.MUTED);
    }
}
