package org.crossdock.ui.tasks;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.crossdock.task.file.Key;
import org.crossdock.task.file.KeyPath;
import org.crossdock.task.file.TaskEdits;
import org.crossdock.task.file.TaskKeys;
import org.crossdock.task.file.TaskText;
import org.crossdock.ui.kit.Dialogs;
import org.crossdock.ui.kit.Drawing;
import org.crossdock.ui.kit.Fonts;
import org.crossdock.ui.kit.Widgets;
import org.crossdock.ui.tasks.model.Outline;
import org.crossdock.ui.tasks.model.Parsed;
import org.eclipse.jface.layout.GridDataFactory;
import org.eclipse.swt.SWT;
import org.eclipse.swt.layout.GridData;
import org.eclipse.swt.layout.GridLayout;
import org.eclipse.swt.widgets.Button;
import org.eclipse.swt.widgets.Combo;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Label;
import org.eclipse.swt.widgets.Text;

/** Fields for keys of the task file, each with its help, made from the keys' own description. */
final class KeyForm {
    private static final int TICKS_A_ROW = 4;

    private final TaskDocument document;
    private final List<Consumer<TaskText>> fields = new ArrayList<>();
    private final Composite grid;

    KeyForm(Composite parent, TaskDocument document, KeyPath base, List<Key> keys) {
        this.document = document;
        grid = Widgets.row(parent, 2);
        ((GridLayout) grid.getLayout()).verticalSpacing = 3;
        keys.stream().filter(key -> key.allowed().size() != 1).forEach(key -> add(base.key(key.name()), key));
    }

    void refresh(Parsed parsed) {
        Stream.of(grid.getChildren())
                .forEach(control -> control.setEnabled(parsed.yaml().isPresent()));
        parsed.yaml().ifPresent(yaml -> fields.forEach(field -> field.accept(yaml)));
    }

    private void add(KeyPath path, Key key) {
        String title = Outline.title(key.name());
        if (key.kind() instanceof Key.Section section) {
            Widgets.label(grid, title).setFont(Fonts.bold());
            Widgets.hint(grid, key.help());
            section.keys().forEach(inner -> add(path.key(inner.name()), inner));
        } else if (!key.allowed().isEmpty()) {
            choice(title, path, key);
        } else if (key.kind() instanceof Key.Items list && list.item() instanceof Key.Choice choice) {
            ticks(title, path, key, choice.values());
        } else if (key.children().isEmpty()) {
            text(title, path, key);
        }
    }

    private void choice(String title, KeyPath path, Key key) {
        List<String> choices = key.required() || key.fallback().isPresent()
                ? key.allowed()
                : Stream.concat(Stream.of(""), key.allowed().stream()).toList();
        Combo combo = Widgets.named(Widgets.choice(grid, title, choices), path.toString());
        help(key);
        combo.addListener(
                SWT.Selection,
                event -> Dialogs.reporting(
                        title,
                        () -> document.edit(text -> combo.getText().isEmpty()
                                ? TaskEdits.remove(text, path)
                                : TaskEdits.set(text, path, combo.getText()))));
        fields.add(yaml -> {
            combo.deselectAll();
            combo.select(choices.indexOf(yaml.value(path).or(key::fallback).orElse("")));
        });
    }

    private void ticks(String title, KeyPath path, Key key, List<String> words) {
        GridDataFactory.swtDefaults().align(SWT.BEGINNING, SWT.BEGINNING).applyTo(Widgets.label(grid, title));
        Composite boxes = Widgets.row(grid, TICKS_A_ROW);
        ((GridLayout) boxes.getLayout()).verticalSpacing = 0;
        List<Button> ticks = new ArrayList<>();
        Runnable commit = () -> document.edit(text -> TaskEdits.setMembers(
                text,
                path,
                ticks.stream().filter(Button::getSelection).map(Button::getText).toList()));
        words.forEach(
                word -> ticks.add(Widgets.named(Widgets.button(boxes, word, SWT.CHECK, commit), path + " " + word)));
        help(key);
        fields.add(yaml -> ticks.forEach(tick ->
                tick.setSelection(Outline.texts(yaml, path).stream().anyMatch(tick.getText()::equalsIgnoreCase))));
    }

    private void text(String title, KeyPath path, Key key) {
        boolean list = key.kind() instanceof Key.Items;
        Text text =
                Widgets.named(Widgets.field(grid, title, list ? SWT.MULTI | SWT.V_SCROLL : SWT.NONE), path.toString());
        if (list) {
            Widgets.high(text, 2 * Drawing.lineHeight(text) + 4);
        }
        ((GridData) text.getLayoutData()).verticalIndent = 2;
        Label help = help(key);
        String usual = list ? key.help().replaceFirst(", such as \\[.*", ".") + " One a line." : key.help();
        Widgets.setText(help, usual);
        BoundText field = new BoundText(text, document, () -> {
            String value = text.getText().strip();
            Optional<String> objection = Outline.objection(key, value);
            Widgets.setText(help, objection.map(reason -> "⚠ " + reason).orElse(usual));
            if (list) {
                document.edit(before -> TaskEdits.setMembers(before, path, BoundText.lines(value)));
            } else if (objection.isEmpty()) {
                // A key that must always be there keeps its place and its comment while it is retyped.
                document.edit(before -> value.isEmpty() && !(key.required() && !isInOptionalSection(path))
                        ? TaskEdits.remove(before, path)
                        : TaskEdits.set(before, path, value));
            }
        });
        fields.add(yaml -> {
            String value = String.join("\n", Outline.texts(yaml, path));
            boolean hidden = key.kind() == Key.Text.PASSWORD
                    && Outline.objection(key, value).isPresent();
            text.setMessage(
                    hidden
                            ? "The file holds a password as text"
                            : key.kind() == Key.Text.PASSWORD
                                    ? "The connection's saved password, or asked for"
                                    : key.fallback().orElse(""));
            field.show(hidden ? "" : value);
        });
    }

    private static boolean isInOptionalSection(KeyPath path) {
        return TaskKeys.find(path.parent())
                .filter(parent -> parent.kind() instanceof Key.Section && !parent.required())
                .isPresent();
    }

    private Label help(Key key) {
        GridDataFactory.swtDefaults()
                .hint(SWT.DEFAULT, Drawing.lineHeight(grid) + 6)
                .applyTo(Widgets.label(grid, ""));
        Label help = Widgets.hint(grid, key.help());
        help.setFont(Fonts.small());
        ((GridData) help.getLayoutData()).verticalAlignment = SWT.BEGINNING;
        return help;
    }
}
