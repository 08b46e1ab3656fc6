package org.crossdock.ui.kit;

import java.util.List;
import java.util.function.Consumer;
import org.eclipse.jface.layout.GridDataFactory;
import org.eclipse.jface.layout.GridLayoutFactory;
import org.eclipse.swt.SWT;
import org.eclipse.swt.accessibility.AccessibleListener;
import org.eclipse.swt.custom.CTabFolder;
import org.eclipse.swt.custom.CTabItem;
import org.eclipse.swt.custom.SashForm;
import org.eclipse.swt.custom.ScrolledComposite;
import org.eclipse.swt.custom.StyledText;
import org.eclipse.swt.dnd.Clipboard;
import org.eclipse.swt.dnd.TextTransfer;
import org.eclipse.swt.dnd.Transfer;
import org.eclipse.swt.graphics.Rectangle;
import org.eclipse.swt.layout.GridData;
import org.eclipse.swt.layout.GridLayout;
import org.eclipse.swt.widgets.Button;
import org.eclipse.swt.widgets.Combo;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Control;
import org.eclipse.swt.widgets.Display;
import org.eclipse.swt.widgets.Label;
import org.eclipse.swt.widgets.Spinner;
import org.eclipse.swt.widgets.Text;

/** Makes the ordinary widgets, spaced and styled alike on every screen. Parents have a grid layout. */
public final class Widgets {
    public static final int MARGIN = 14;

    private Widgets() {}

    /** A grid that takes all the room there is. */
    public static Composite panel(Composite parent, int columns) {
        return fill(grid(new Composite(parent, SWT.NONE), columns, 0));
    }

    /** A grid as wide as its parent, and as high as its children. */
    public static Composite row(Composite parent, int columns) {
        return wide(grid(new Composite(parent, SWT.NONE), columns, 0));
    }

    public static Composite grid(Composite composite, int columns, int margin) {
        GridLayoutFactory.fillDefaults()
                .numColumns(columns)
                .margins(margin, margin)
                .spacing(10, 8)
                .applyTo(composite);
        return composite;
    }

    /** A column that scrolls when its content is higher than its room. */
    public static Composite scrolling(Composite parent) {
        ScrolledComposite scroller = fill(new ScrolledComposite(parent, SWT.V_SCROLL));
        Composite content = grid(new Composite(scroller, SWT.NONE), 1, 0);
        scroller.setContent(content);
        scroller.setExpandHorizontal(true);
        scroller.setExpandVertical(true);
        scroller.setShowFocusedControl(true);
        scroller.addListener(SWT.Resize, event -> reflow(content));
        return content;
    }

    /** Lays out again after a control has changed its size. */
    public static void reflow(Control changed) {
        changed.requestLayout();
        for (Control inner = changed; inner != null; inner = inner.getParent()) {
            if (inner.getParent() instanceof ScrolledComposite scroller) {
                scroller.setMinHeight(inner.computeSize(scroller.getClientArea().width, SWT.DEFAULT).y);
            }
        }
    }

    public static <C extends Control> C fill(C control) {
        GridDataFactory.fillDefaults().grab(true, true).hint(40, 40).applyTo(control);
        return control;
    }

    public static <C extends Control> C wide(C control) {
        GridDataFactory.fillDefaults()
                .align(SWT.FILL, SWT.CENTER)
                .grab(true, false)
                .hint(40, SWT.DEFAULT)
                .applyTo(control);
        return control;
    }

    public static <C extends Control> C high(C control, int height) {
        GridDataFactory.fillDefaults().grab(true, false).hint(40, height).applyTo(control);
        return control;
    }

    public static void show(Control control, boolean visible) {
        GridData data = (GridData) control.getLayoutData();
        if (data.exclude == visible) {
            data.exclude = !visible;
            control.setVisible(visible);
            reflow(control);
        }
    }

    /** Gives the control a class of the style sheets. */
    public static <C extends Control> C styled(C control, String cssClass) {
        control.setData("org.eclipse.e4.ui.css.CssClassName", cssClass);
        control.reskin(SWT.ALL);
        return control;
    }

    /** Names a control that has no text of its own, for screen readers and for tests. */
    public static <C extends Control> C named(C control, String name) {
        control.setData("name", name);
        control.getAccessible().addAccessibleListener(AccessibleListener.getNameAdapter(event -> event.result = name));
        return control;
    }

    /** An ampersand in the text marks the key that leads to the next control. */
    public static Label label(Composite parent, String text) {
        Label label = new Label(parent, SWT.NONE);
        label.setText(text);
        return label;
    }

    public static Label heading(Composite parent, String text) {
        Label heading = wide(label(parent, text));
        heading.setFont(Fonts.bold());
        return heading;
    }

    /** Quiet text that wraps. */
    public static Label hint(Composite parent, String text) {
        Label hint = styled(wide(new Label(parent, SWT.WRAP)), "muted");
        hint.setText(literal(text));
        return hint;
    }

    /** Lays a line over an empty table or tree, and returns what sets it. An empty text hides it. */
    public static Consumer<String> placeholder(Control list) {
        Label label = hint(list.getParent(), "");
        ((GridData) label.getLayoutData()).exclude = true;
        label.setVisible(false);
        label.moveAbove(list);
        Runnable place = () -> {
            Rectangle area = list.getBounds();
            int top = 2 * Drawing.lineHeight(list) + 8;
            int width = Math.max(area.width - 20, 1);
            label.setBounds(
                    area.x + 10,
                    area.y + top,
                    width,
                    Math.min(label.computeSize(width, SWT.DEFAULT).y, area.height - top - 2));
        };
        list.addListener(SWT.Resize, event -> place.run());
        list.addListener(SWT.Move, event -> place.run());
        return text -> {
            if (!literal(text).equals(label.getText())) {
                label.setText(literal(text));
                label.setVisible(!text.isEmpty());
                place.run();
            }
        };
    }

    /** Shows the text as it is. An unchanged text costs no layout. */
    public static void setText(Label label, String text) {
        if (!label.getText().equals(literal(text))) {
            label.setText(literal(text));
            reflow(label);
        }
    }

    /** Keeps an ampersand from being taken for a mnemonic. */
    public static String literal(String text) {
        return text.replace("&", "&&");
    }

    /** A label and its text field, in two columns. */
    public static Text field(Composite parent, String label, int style) {
        label(parent, label);
        return named(wide(new Text(parent, SWT.BORDER | style)), label.replace("&", ""));
    }

    /** A label and its whole number, in two columns. */
    public static Spinner number(Composite parent, String label, int least, int most, long value) {
        label(parent, label);
        Spinner spinner = named(new Spinner(parent, SWT.BORDER), label.replace("&", ""));
        spinner.setValues((int) value, least, most, 0, 1, 10);
        return spinner;
    }

    /** The field that narrows the named list of tables. */
    public static Text filter(Composite parent, String list) {
        Text filter = named(wide(new Text(parent, SWT.SEARCH | SWT.ICON_SEARCH | SWT.ICON_CANCEL)), "Filter " + list);
        filter.setMessage("Filter tables");
        return filter;
    }

    /** A label and its list of choices, in two columns. */
    public static Combo choice(Composite parent, String label, List<String> choices) {
        label(parent, label);
        Combo combo = named(wide(new Combo(parent, SWT.READ_ONLY)), label.replace("&", ""));
        combo.setItems(choices.toArray(String[]::new));
        // Scrolling a page must not change the value that passes under the pointer.
        combo.addListener(SWT.MouseWheel, event -> event.doit = false);
        return combo;
    }

    public static Button button(Composite parent, String text, Runnable action) {
        return button(parent, text, SWT.PUSH, action);
    }

    public static Button button(Composite parent, String text, Icon icon, Runnable action) {
        Button button = button(parent, text, action);
        button.setImage(icon.image());
        return button;
    }

    public static Button button(Composite parent, String text, int style, Runnable action) {
        Button button = new Button(parent, style);
        button.setText(text);
        button.setLayoutData(new GridData(SWT.FILL, SWT.CENTER, false, false));
        button.addListener(SWT.Selection, event -> Dialogs.reporting(text.replaceAll("[&…]", ""), action));
        return button;
    }

    /** Text that looks like a label, but can be copied. */
    public static StyledText selectable(Composite parent, int style, String cssClass) {
        StyledText text = styled(wide(new StyledText(parent, SWT.READ_ONLY | SWT.WRAP | style)), cssClass);
        text.setAlwaysShowScrollBars(false);
        text.setCaret(null);
        return text;
    }

    /** Read-only text in a fixed-width face, such as SQL. */
    public static StyledText code(Composite parent, String name) {
        return styled(fixedWidth(parent, name, SWT.READ_ONLY), "card");
    }

    public static StyledText editableCode(Composite parent, String name) {
        StyledText text = fixedWidth(parent, name, SWT.BORDER);
        text.addTraverseListener(event ->
                event.doit |= event.detail == SWT.TRAVERSE_TAB_NEXT || event.detail == SWT.TRAVERSE_TAB_PREVIOUS);
        return text;
    }

    private static StyledText fixedWidth(Composite parent, String name, int style) {
        StyledText text = named(fill(new StyledText(parent, style | SWT.WRAP | SWT.V_SCROLL)), name);
        text.setWrapIndent(2 * MARGIN);
        text.setFont(Fonts.code());
        text.setMargins(10, 8, 10, 8);
        text.setAlwaysShowScrollBars(false);
        return text;
    }

    public static CTabFolder tabs(Composite parent) {
        return roomy(fill(new CTabFolder(parent, SWT.TOP | SWT.FLAT)));
    }

    public static CTabFolder roomy(CTabFolder tabs) {
        tabs.setTabHeight(Drawing.lineHeight(tabs) + 12);
        return tabs;
    }

    public static Composite tab(CTabFolder tabs, String title) {
        CTabItem item = new CTabItem(tabs, SWT.NONE);
        Composite content = grid(new Composite(tabs, SWT.NONE), 1, 0);
        ((GridLayout) content.getLayout()).marginTop = 8;
        item.setText(title);
        item.setControl(content);
        tabs.setSelection(0);
        return content;
    }

    public static SashForm split(Composite parent, int orientation) {
        SashForm split = fill(new SashForm(parent, orientation));
        split.setSashWidth(MARGIN);
        return split;
    }

    /** One side of a split. */
    public static Composite side(SashForm split) {
        return grid(new Composite(split, SWT.NONE), 1, 0);
    }

    public static void copy(String text) {
        if (!text.isEmpty()) {
            Clipboard clipboard = new Clipboard(Display.getCurrent());
            clipboard.setContents(new Object[] {text}, new Transfer[] {TextTransfer.getInstance()});
            clipboard.dispose();
        }
    }
}
