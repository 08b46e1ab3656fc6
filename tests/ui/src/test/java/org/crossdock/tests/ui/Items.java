package org.crossdock.tests.ui;

import static java.util.stream.Collectors.joining;
import static org.crossdock.tests.ui.Bot.find;
import static org.crossdock.tests.ui.Bot.ui;
import static org.crossdock.tests.ui.Bot.until;

import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.crossdock.ui.kit.Parts;
import org.eclipse.swt.SWT;
import org.eclipse.swt.dnd.DND;
import org.eclipse.swt.dnd.DragSource;
import org.eclipse.swt.dnd.DragSourceEvent;
import org.eclipse.swt.dnd.DropTarget;
import org.eclipse.swt.dnd.DropTargetEvent;
import org.eclipse.swt.widgets.Control;
import org.eclipse.swt.widgets.Event;
import org.eclipse.swt.widgets.Item;
import org.eclipse.swt.widgets.Table;
import org.eclipse.swt.widgets.TableItem;
import org.eclipse.swt.widgets.Tree;
import org.eclipse.swt.widgets.TreeItem;

/** The rows of tables and the items of trees. A row reads as its cells with bars between them. */
final class Items {
    private Items() {}

    static List<String> rows(String name, Predicate<List<String>> passes) {
        Table table = find(Table.class, name);
        return until(
                "the rows of " + name,
                () -> Stream.of(table.getItems()).map(Items::text).toList(),
                passes);
    }

    /** Waits for a row that matches the regular expression from its start. */
    static TableItem row(String name, String pattern) {
        Predicate<String> matches = Pattern.compile("^" + pattern).asPredicate();
        List<String> rows = rows(name, all -> all.stream().anyMatch(matches));
        Table table = find(Table.class, name);
        return ui(() -> table.getItem(
                rows.indexOf(rows.stream().filter(matches).findFirst().orElseThrow())));
    }

    static void select(String name, String pattern) {
        TableItem item = row(name, pattern);
        Bot.act(() -> {
            item.getParent().setSelection(item);
            send(item.getParent(), item, SWT.Selection, SWT.NONE);
        });
    }

    /** A double click. */
    static void open(String name, String pattern) {
        select(name, pattern);
        TableItem item = row(name, pattern);
        Bot.act(() -> send(item.getParent(), item, SWT.DefaultSelection, SWT.NONE));
    }

    /** Opens the tree down to the last of the labels, and returns that item. */
    static TreeItem expand(String name, String... labels) {
        Tree tree = find(Tree.class, name);
        TreeItem item = null;
        for (String label : labels) {
            TreeItem parent = item;
            if (parent != null) {
                unfold(parent);
            }
            item = until(
                    label + " in " + name,
                    () -> Stream.of(parent == null ? tree.getItems() : parent.getItems())
                            .filter(child -> child.getText().startsWith(label))
                            .findFirst()
                            .orElse(null),
                    found -> true);
        }
        return item;
    }

    static void unfold(TreeItem item) {
        Bot.act(() -> {
            if (!item.getExpanded()) {
                send(item.getParent(), item, SWT.Expand, SWT.NONE);
                item.setExpanded(true);
            }
        });
    }

    /** Sends the events of a drag from the source to the nearest drop target around the control. On the UI thread. */
    static void drag(Control source, Control onto) {
        Control target = onto;
        while (target.getData(DND.DROP_TARGET_KEY) == null) {
            target = target.getParent();
        }
        DragSourceEvent start = blank(DragSourceEvent.class);
        Stream.of(((DragSource) source.getData(DND.DRAG_SOURCE_KEY)).getDragListeners())
                .forEach(listener -> listener.dragStart(start));
        DropTarget drop = (DropTarget) target.getData(DND.DROP_TARGET_KEY);
        DropTargetEvent end = blank(DropTargetEvent.class);
        Stream.of(drop.getDropListeners()).forEach(listener -> listener.drop(end));
    }

    /** SWT lets only itself make these events. */
    private static <E> E blank(Class<E> type) {
        try {
            var constructor = Class.forName("org.eclipse.swt.dnd.DNDEvent").getDeclaredConstructor();
            constructor.setAccessible(true);
            Event event = (Event) constructor.newInstance();
            event.widget = Parts.window().getShell();
            return type.getConstructor(event.getClass()).newInstance(event);
        } catch (ReflectiveOperationException failure) {
            throw new AssertionError(failure);
        }
    }

    static Tree select(TreeItem... items) {
        Tree tree = ui(items[0]::getParent);
        Bot.act(() -> {
            tree.setFocus();
            tree.setSelection(items);
            send(tree, items[0], SWT.Selection, SWT.NONE);
        });
        return tree;
    }

    static void tick(TreeItem item, boolean ticked) {
        Bot.act(() -> {
            item.setChecked(ticked);
            send(item.getParent(), item, SWT.Selection, SWT.CHECK);
        });
    }

    private static void send(Control control, Item item, int type, int detail) {
        Event event = new Event();
        event.item = item;
        event.detail = detail;
        control.notifyListeners(type, event);
    }

    private static String text(TableItem item) {
        return IntStream.range(0, item.getParent().getColumnCount())
                .mapToObj(item::getText)
                .collect(joining("|"));
    }
}
