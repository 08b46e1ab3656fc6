package org.crossdock.ui.kit;

import java.util.Objects;
import java.util.function.BiConsumer;
import org.eclipse.jface.layout.PixelConverter;
import org.eclipse.swt.SWT;
import org.eclipse.swt.accessibility.AccessibleListener;
import org.eclipse.swt.graphics.Font;
import org.eclipse.swt.graphics.GC;
import org.eclipse.swt.graphics.Point;
import org.eclipse.swt.graphics.Rectangle;
import org.eclipse.swt.widgets.Canvas;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Control;

/** A canvas that is painted whole, without flicker. */
public final class Drawing {
    private static final String WORDS = "words";
    private static final int TEXT_FLAGS = SWT.DRAW_TRANSPARENT;

    private Drawing() {}

    public static Canvas canvas(Composite parent, String name, BiConsumer<GC, Rectangle> painter) {
        Canvas canvas = Widgets.named(new Canvas(parent, SWT.DOUBLE_BUFFERED), name);
        canvas.addPaintListener(event -> {
            event.gc.setAntialias(SWT.ON);
            painter.accept(event.gc, canvas.getClientArea());
        });
        // Set only when needed, as a new tool tip costs GTK a round trip to the display.
        canvas.addListener(
                SWT.MouseHover,
                event -> canvas.setToolTipText(Widgets.literal(Objects.toString(canvas.getData(WORDS), ""))));
        canvas.getAccessible()
                .addAccessibleListener(AccessibleListener.getDescriptionAdapter(
                        event -> event.result = (String) canvas.getData(WORDS)));
        return canvas;
    }

    /** Says in words what the canvas shows, to screen readers and under the pointer. */
    public static void describe(Canvas canvas, String words) {
        canvas.setData(WORDS, words);
    }

    public static void box(GC gc, Rectangle area, Tone fill, int radius) {
        gc.setBackground(fill.color());
        gc.fillRoundRectangle(area.x, area.y, area.width, area.height, 2 * radius, 2 * radius);
    }

    /** Draws one line from the left of the area, in the middle of its height, cut short where it would not fit. */
    public static void text(GC gc, String text, Rectangle area) {
        String shown = text;
        Point extent = gc.textExtent(shown, TEXT_FLAGS);
        while (extent.x > area.width && shown.length() > 1) {
            int length =
                    Math.min(shown.length() - 2, (int) ((long) shown.length() * Math.max(area.width, 0) / extent.x));
            shown = text.substring(0, length > 0 && Character.isLowSurrogate(text.charAt(length)) ? length - 1 : length)
                    + "…";
            extent = gc.textExtent(shown, TEXT_FLAGS);
        }
        gc.drawText(shown, area.x, area.y + (area.height - extent.y) / 2, TEXT_FLAGS);
    }

    /** Draws on one line, or else on two that part between words. */
    public static void twoLines(GC gc, String text, Rectangle area) {
        int cut = -1;
        for (int next = text.indexOf(' ');
                next > 0 && width(gc, text.substring(0, next)) <= area.width;
                next = text.indexOf(' ', next + 1)) {
            cut = next;
        }
        if (cut < 0 || width(gc, text) <= area.width) {
            text(gc, text, area);
            return;
        }
        int line = gc.getFontMetrics().getHeight();
        int middle = area.y + area.height / 2;
        text(gc, text.substring(0, cut), new Rectangle(area.x, middle - line, area.width, line));
        text(gc, text.substring(cut + 1), new Rectangle(area.x, middle, area.width, line));
    }

    public static void text(GC gc, String text, Rectangle area, Font font, Tone tone) {
        gc.setFont(font);
        gc.setForeground(tone.color());
        text(gc, text, area);
    }

    public static void bar(GC gc, Rectangle area, double fraction, Tone tone) {
        box(gc, area, Tone.LINE, area.height / 2);
        if (fraction > 0) {
            box(
                    gc,
                    new Rectangle(area.x, area.y, Math.max((int) (area.width * fraction), area.height), area.height),
                    tone,
                    area.height / 2);
        }
    }

    public static int lineHeight(Control control) {
        return new PixelConverter(control).convertHeightInCharsToPixels(1);
    }

    public static int width(GC gc, String text) {
        return gc.textExtent(text, TEXT_FLAGS).x;
    }
}
