package org.crossdock.ui.kit;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.eclipse.jface.layout.PixelConverter;
import org.eclipse.jface.viewers.ISelection;
import org.eclipse.jface.viewers.ISelectionProvider;
import org.eclipse.jface.viewers.SelectionChangedEvent;
import org.eclipse.jface.viewers.StructuredSelection;
import org.eclipse.jface.viewers.Viewer;
import org.eclipse.swt.SWT;
import org.eclipse.swt.graphics.GC;
import org.eclipse.swt.graphics.Point;
import org.eclipse.swt.graphics.Rectangle;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Control;
import org.eclipse.swt.widgets.Event;
import org.eclipse.swt.widgets.Menu;
import org.eclipse.swt.widgets.MenuItem;
import org.eclipse.swt.widgets.Table;
import org.eclipse.swt.widgets.TableColumn;
import org.eclipse.swt.widgets.TableItem;
import org.jspecify.annotations.Nullable;

/** A table of any length: only the rows in sight are rendered. */
public final class Grid<T> {
    private static final int PADDING = 6;
    private static final int ICON_ROOM = 22;

    /** Draws a cell in place of its text. The foreground is set for text. */
    @FunctionalInterface
    public interface Painter<T> {
        void paint(GC gc, Rectangle cell, T row, boolean selected);
    }

    private final Table table;
    private final Consumer<String> placeholder;
    private final List<Field> fields = new ArrayList<>();
    private List<T> rows = List.of();
    private @Nullable Function<T, ?> identity;
    private String emptyMessage = "";

    public Grid(Composite parent, String name, int style) {
        table = Widgets.named(Widgets.fill(new Table(parent, SWT.VIRTUAL | SWT.FULL_SELECTION | style)), name);
        table.setHeaderVisible(true);
        table.addListener(SWT.SetData, event -> ((TableItem) event.item).setText(texts(event.index)));
        table.addListener(SWT.Resize, event -> fitColumns());
        // Icons and colours are painted, since GTK rebuilds its cell renderers when a virtual row is given one.
        table.addListener(SWT.EraseItem, event -> {
            if (event.index < fields.size() && fields.get(event.index).painter != null) {
                event.detail &= ~SWT.FOREGROUND;
            }
        });
        table.addListener(SWT.PaintItem, this::paint);
        table.addListener(
                SWT.MouseHover,
                event -> table.setToolTipText(Widgets.literal(clippedTextAt(new Point(event.x, event.y)))));
        table.addListener(SWT.KeyDown, event -> {
            if (event.stateMask == SWT.MOD1 && event.keyCode == 'c') {
                copy();
            }
        });
        placeholder = Widgets.placeholder(table);
    }

    /** One column. */
    public final class Field {
        private final TableColumn column = new TableColumn(table, SWT.NONE);
        private final Function<T, String> text;
        private final int width;
        private int share;
        private boolean shown = true;
        private @Nullable Painter<T> painter;

        private Field(int width, Function<T, String> text) {
            this.width = width;
            this.text = text;
        }

        /** Gives the column so many shares of the spare width. A text that is still too long ends in an ellipsis. */
        public Field grow(int shares) {
            share = shares;
            return painter != null
                    ? this
                    : painted((gc, cell, row, selected) -> Drawing.text(gc, text.apply(row), cell));
        }

        public void show(boolean visible) {
            if (visible != shown) {
                shown = visible;
                column.setWidth(visible ? width : 0);
                fitColumns();
            }
        }

        public Field right() {
            column.setAlignment(SWT.RIGHT);
            return this;
        }

        public Field painted(Painter<T> cellPainter) {
            painter = cellPainter;
            return this;
        }

        public Field tinted(Function<T, Tone> tone) {
            return tinted(tone, (gc, cell, row, selected) -> Drawing.text(gc, text.apply(row), cell));
        }

        /** For sentences. Every row of the table gets room for two lines. */
        public Field wrapped(Function<T, Tone> tone) {
            int height = 2 * Drawing.lineHeight(table) + PADDING;
            table.addListener(SWT.MeasureItem, event -> event.height = Math.max(event.height, height));
            return tinted(tone, (gc, cell, row, selected) -> Drawing.twoLines(gc, text.apply(row), cell));
        }

        private Field tinted(Function<T, Tone> tone, Painter<T> words) {
            return painted((gc, cell, row, selected) -> {
                if (!selected) {
                    gc.setForeground(tone.apply(row).color());
                }
                words.paint(gc, cell, row, selected);
            });
        }

        public Field icon(Function<T, Optional<Icon>> icon) {
            return painted((gc, cell, row, selected) -> {
                icon.apply(row)
                        .ifPresent(shown -> gc.drawImage(shown.image(), cell.x, cell.y + (cell.height - 16) / 2));
                Drawing.text(
                        gc,
                        text.apply(row),
                        new Rectangle(cell.x + ICON_ROOM, cell.y, cell.width - ICON_ROOM, cell.height));
            });
        }

        public TableColumn widget() {
            return column;
        }
    }

    /** Adds a column at least so many characters wide. */
    public Field column(String title, int characters, Function<T, String> text) {
        Field field = new Field(new PixelConverter(table).convertWidthInCharsToPixels(characters) + 2 * PADDING, text);
        field.column.setText(title);
        field.column.setWidth(field.width);
        fields.add(field);
        return field;
    }

    public Table control() {
        return table;
    }

    /** Has the selection stay with its row as others come and go. A command must not pass to a row that the user did not choose. */
    public void identifyBy(Function<T, ?> key) {
        identity = key;
    }

    /** Unless rows are identified, the selection stays at its place. */
    public void setRows(List<T> replacements) {
        if (!rows.equals(replacements)) {
            List<T> before = rows;
            List<T> chosen = selection();
            rows = replacements;
            if (rows.size() < before.size()) {
                // All at once, as GTK asks for the data of rows that it removes one by one.
                int[] selection = table.getSelectionIndices();
                table.removeAll();
                table.setItemCount(rows.size());
                table.select(selection);
            } else {
                table.setItemCount(rows.size());
                table.clear(IntStream.range(0, before.size())
                        .filter(index -> !before.get(index).equals(rows.get(index)))
                        .toArray());
            }
            whenEmpty(emptyMessage);
            if (identity != null && !chosen.isEmpty()) {
                reselect(chosen, identity);
            }
        }
    }

    private void reselect(List<T> chosen, Function<T, ?> key) {
        Set<?> keys = chosen.stream().map(key).collect(Collectors.toSet());
        int[] places = IntStream.range(0, rows.size())
                .filter(index -> keys.contains(key.apply(rows.get(index))))
                .toArray();
        if (!Arrays.equals(places, table.getSelectionIndices())) {
            table.deselectAll();
            table.select(places);
        }
    }

    public void selectFirstIfNone() {
        if (selected().isEmpty()) {
            table.select(0);
        }
    }

    public void whenEmpty(String message) {
        emptyMessage = message;
        placeholder.accept(rows.isEmpty() ? message : "");
    }

    public Optional<T> selected() {
        int index = table.getSelectionIndex();
        return index >= 0 && index < rows.size() ? Optional.of(rows.get(index)) : Optional.empty();
    }

    public List<T> selection() {
        return Arrays.stream(table.getSelectionIndices()).mapToObj(rows::get).toList();
    }

    /** @param point within the control */
    public Optional<T> rowAt(Point point) {
        return Optional.ofNullable(table.getItem(point))
                .map(table::indexOf)
                .filter(index -> index < rows.size())
                .map(rows::get);
    }

    /** The selected row, for the workbench's commands. */
    public ISelectionProvider selectionProvider() {
        return new Viewer() {
            {
                onSelect(() -> fireSelectionChanged(new SelectionChangedEvent(this, getSelection())));
            }

            @Override
            public ISelection getSelection() {
                return table.isDisposed()
                        ? StructuredSelection.EMPTY
                        : new StructuredSelection(selected().stream().toList());
            }

            @Override
            public void setSelection(ISelection selection, boolean reveal) {}

            @Override
            public Control getControl() {
                return table;
            }

            @Override
            public Object getInput() {
                return rows;
            }

            @Override
            public void setInput(Object input) {}

            @Override
            public void refresh() {}
        };
    }

    public void onSelect(Runnable action) {
        table.addListener(SWT.Selection, event -> action.run());
    }

    /** For a double click or Enter. */
    public void onOpen(Consumer<T> action) {
        table.addListener(SWT.DefaultSelection, event -> selected().ifPresent(action));
    }

    /** Adds an item to the context menu, which acts on the selected row. */
    public void menuItem(String text, Consumer<T> action) {
        menuItem(text, () -> true, action);
    }

    public void menuItem(String text, BooleanSupplier possible, Consumer<T> action) {
        if (table.getMenu() == null) {
            table.setMenu(new Menu(table));
        }
        MenuItem item = new MenuItem(table.getMenu(), SWT.PUSH);
        item.setText(text);
        item.addListener(SWT.Selection, event -> selected().ifPresent(action));
        table.getMenu()
                .addListener(SWT.Show, event -> item.setEnabled(selected().isPresent() && possible.getAsBoolean()));
    }

    /** Puts the selected rows on the clipboard, with tabs between their cells. */
    private void copy() {
        Widgets.copy(Arrays.stream(table.getSelectionIndices())
                .mapToObj(index -> String.join("\t", texts(index)))
                .collect(joining("\n")));
    }

    private String[] texts(int index) {
        return fields.stream()
                .map(field -> index >= 0 && index < rows.size() ? field.text.apply(rows.get(index)) : "")
                .toArray(String[]::new);
    }

    private String clippedTextAt(Point point) {
        TableItem item = table.getItem(point);
        if (item == null) {
            return "";
        }
        GC gc = new GC(table);
        String text = IntStream.range(0, fields.size())
                .filter(index -> item.getBounds(index).contains(point)
                        && Drawing.width(gc, item.getText(index)) > item.getBounds(index).width - ICON_ROOM)
                .mapToObj(item::getText)
                .collect(joining());
        gc.dispose();
        return text;
    }

    private void paint(Event event) {
        Field field = event.index < fields.size() ? fields.get(event.index) : null;
        if (field != null && field.painter != null) {
            int index = table.indexOf((TableItem) event.item);
            if (index >= 0 && index < rows.size()) {
                Rectangle cell =
                        new Rectangle(event.x + 2, event.y, field.column.getWidth() - 2 * PADDING, event.height);
                field.painter.paint(event.gc, cell, rows.get(index), table.isSelected(index));
            }
        }
    }

    private void fitColumns() {
        int shares = fields.stream().mapToInt(field -> field.share).sum();
        int spare = table.getClientArea().width
                - 4
                - fields.stream()
                        .mapToInt(field -> field.shown ? field.width : 0)
                        .sum();
        fields.stream()
                .filter(field -> field.share > 0)
                .forEach(field -> field.column.setWidth(field.width + Math.max(spare, 0) * field.share / shares));
    }
}
