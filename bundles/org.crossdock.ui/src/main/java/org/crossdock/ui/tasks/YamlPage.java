package org.crossdock.ui.tasks;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.stream.Collectors;
import org.crossdock.spi.Problem;
import org.crossdock.task.file.TaskText;
import org.crossdock.ui.kit.Drawing;
import org.crossdock.ui.kit.Fonts;
import org.crossdock.ui.kit.Parts;
import org.crossdock.ui.kit.Tone;
import org.crossdock.ui.kit.Widgets;
import org.crossdock.ui.tasks.model.Parsed;
import org.crossdock.ui.tasks.model.YamlTokens;
import org.eclipse.jface.text.DefaultLineTracker;
import org.eclipse.jface.text.TabsToSpacesConverter;
import org.eclipse.jface.text.source.CompositeRuler;
import org.eclipse.jface.text.source.ISourceViewer;
import org.eclipse.jface.text.source.LineNumberRulerColumn;
import org.eclipse.jface.text.source.SourceViewer;
import org.eclipse.swt.SWT;
import org.eclipse.swt.custom.StyleRange;
import org.eclipse.swt.custom.StyledText;
import org.eclipse.swt.graphics.GC;
import org.eclipse.swt.graphics.Point;
import org.eclipse.swt.graphics.Rectangle;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.ui.IWorkbenchCommandConstants;
import org.jspecify.annotations.Nullable;

/** The file as text, coloured, with each error told at its line. */
final class YamlPage extends TaskPage {
    private Map<Integer, Problem> errors = Map.of();
    private @Nullable SourceViewer viewer;

    YamlPage(TaskEditor editor) {
        super(editor, "YAML");
    }

    @Override
    void create(Composite parent) {
        CompositeRuler ruler = new CompositeRuler();
        LineNumberRulerColumn numbers = new LineNumberRulerColumn();
        numbers.setForeground(Tone.MUTED.color());
        numbers.setBackground(Tone.PAPER.color());
        numbers.setFont(Fonts.code());
        ruler.addDecorator(0, numbers);
        SourceViewer source = new SourceViewer(parent, ruler, SWT.V_SCROLL | SWT.H_SCROLL);
        viewer = source;
        source.configure(new YamlAssistance());
        TabsToSpacesConverter spaces = new TabsToSpacesConverter();
        spaces.setLineTracker(new DefaultLineTracker());
        spaces.setNumberOfSpacesPerTab(2);
        source.setTabsToSpacesConverter(spaces);
        source.setDocument(document().document());
        Widgets.fill(source.getControl());
        StyledText text = Widgets.named(source.getTextWidget(), "YAML");
        text.setFont(Fonts.code());
        text.setLeftMargin(10);
        text.setAlwaysShowScrollBars(false);
        text.addLineStyleListener(event -> event.styles = styles(event.lineText, event.lineOffset));
        text.addLineBackgroundListener(event -> event.lineBackground =
                errors.containsKey(text.getLineAtOffset(event.lineOffset)) ? Tone.ALERT.color() : null);
        text.addPaintListener(event -> paintErrors(event.gc, text));
        Widgets.hint(parent, "Ctrl+Space completes keys and values.");
        Parts.handle(
                getEditor().getSite(),
                IWorkbenchCommandConstants.EDIT_CONTENT_ASSIST,
                text::isFocusControl,
                () -> source.doOperation(ISourceViewer.CONTENTASSIST_PROPOSALS));
    }

    @Override
    void refresh(Parsed parsed) {
        errors = parsed.problems().stream()
                .collect(Collectors.toMap(
                        problem -> TaskText.lineOf(problem) - 1, problem -> problem, (first, later) -> first));
        requireNonNull(viewer).getTextWidget().redraw();
    }

    @Override
    public void setFocus() {
        requireNonNull(viewer).getTextWidget().setFocus();
    }

    /** @param line counted from 1 */
    void select(int line) {
        StyledText text = requireNonNull(viewer).getTextWidget();
        int index = Math.min(line, text.getLineCount()) - 1;
        text.setSelection(
                text.getOffsetAtLine(index),
                text.getOffsetAtLine(index) + text.getLine(index).length());
        text.setFocus();
    }

    private static StyleRange[] styles(String line, int offset) {
        return YamlTokens.of(line).stream()
                .map(token -> {
                    Tone tone = switch (token.kind()) {
                        case COMMENT -> Tone.MUTED;
                        case KEY -> Tone.ACCENT;
                        case STRING -> Tone.GOOD;
                        case REFERENCE, LITERAL -> Tone.WARNING;
                    };
                    return new StyleRange(offset + token.start(), token.length(), tone.color(), null);
                })
                .toArray(StyleRange[]::new);
    }

    private void paintErrors(GC gc, StyledText text) {
        errors.forEach((index, problem) -> {
            if (index >= text.getTopIndex()
                    && index < Math.min(text.getLineCount(), text.getLineIndex(text.getClientArea().height) + 1)) {
                Point end = text.getLocationAtOffset(
                        text.getOffsetAtLine(index) + text.getLine(index).length());
                Rectangle rest =
                        new Rectangle(end.x + 30, end.y, text.getClientArea().width - end.x - 36, text.getLineHeight());
                Drawing.text(gc, problem.cause() + " " + problem.remedy(), rest, Fonts.small(), Tone.DANGER);
            }
        });
    }
}
