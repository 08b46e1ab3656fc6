package org.crossdock.ui.tasks;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.crossdock.task.file.KeyPath;
import org.crossdock.task.file.TaskEdits;
import org.crossdock.task.file.TaskText;
import org.crossdock.ui.kit.Banner;
import org.crossdock.ui.kit.Grid;
import org.crossdock.ui.kit.Widgets;
import org.crossdock.ui.tasks.model.Outline;
import org.crossdock.ui.tasks.model.Parsed;
import org.eclipse.swt.SWT;
import org.eclipse.swt.custom.SashForm;
import org.eclipse.swt.layout.GridLayout;
import org.eclipse.swt.widgets.Button;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Control;
import org.jspecify.annotations.Nullable;

/** A list of parts of the task, beside the form of the selected one. */
abstract class EntriesPage extends TaskPage {
    private final List<Runnable> enablers = new ArrayList<>();
    private List<Outline.Entry> entries = List.of();
    private Optional<KeyPath> wanted = Optional.empty();
    private Optional<KeyPath> inForm = Optional.empty();
    private @Nullable Grid<Outline.Entry> list;
    private @Nullable Composite detail;
    private @Nullable KeyForm form;
    private BiConsumer<Parsed, Optional<Outline.Entry>> preview = (parsed, entry) -> {};

    EntriesPage(TaskEditor editor, String title) {
        super(editor, title);
    }

    abstract List<Outline.Entry> entries(TaskText yaml);

    abstract void addButtons(Composite bar);

    /** What stands in place of a form while the page has no entries. */
    String introduction() {
        return "The file is not YAML. Correct it on the YAML page first.";
    }

    /** Whether the preview stands under the list too. */
    boolean previewSpans() {
        return false;
    }

    /** Adds what stands under the form, and returns what keeps that up to date with the selected entry. */
    BiConsumer<Parsed, Optional<Outline.Entry>> addPreview(SashForm column, Banner banner) {
        return (parsed, entry) -> {};
    }

    @Override
    final void create(Composite parent) {
        Banner banner = new Banner(parent);
        SashForm page = Widgets.split(parent, SWT.VERTICAL);
        SashForm split = Widgets.split(Widgets.side(page), SWT.HORIZONTAL);
        Composite left = Widgets.side(split);
        Grid<Outline.Entry> grid = new Grid<>(left, getTitle(), SWT.BORDER);
        list = grid;
        grid.column(getTitle(), 20, Outline.Entry::title);
        grid.column("Settings", 10, Outline.Entry::summary).grow(1);
        grid.whenEmpty("None yet.");
        grid.onSelect(() -> {
            document().flushDrafts();
            wanted = grid.selected().map(Outline.Entry::path);
            showForm();
        });
        Composite bar = Widgets.row(left, 3);
        ((GridLayout) bar.getLayout()).makeColumnsEqualWidth = true;
        addButtons(bar);
        button(
                bar,
                "Remo&ve",
                Outline.Entry::isItem,
                entry -> document().edit(text -> TaskEdits.remove(text, entry.path())));
        SashForm column = Widgets.split(Widgets.side(split), SWT.VERTICAL);
        detail = Widgets.scrolling(Widgets.side(column));
        preview = addPreview(previewSpans() ? page : column, banner);
        split.setWeights(42, 58);
    }

    /** A button that acts on the selected entry. */
    final void button(Composite bar, String text, Predicate<Outline.Entry> applies, Consumer<Outline.Entry> action) {
        Button button = Widgets.button(bar, text, () -> {
            document().flushDrafts();
            selected().ifPresent(action);
        });
        enablers.add(() -> button.setEnabled(selected().filter(applies).isPresent()));
    }

    final boolean has(KeyPath path) {
        return entries.stream().anyMatch(entry -> entry.path().equals(path));
    }

    /** Selects the entry now, or once the text that holds it has been parsed. */
    final void select(KeyPath path) {
        wanted = Optional.of(path);
        if (list != null && document().isParsed()) {
            refresh(document().parsed());
        }
    }

    /** Adds an item to a list, and selects it. */
    final void append(KeyPath listPath, UnaryOperator<String> edit) {
        document().flushDrafts();
        int index = TaskText.of(document().document().get(), document().file())
                .items(listPath)
                .size();
        document().edit(edit);
        select(listPath.item(index));
    }

    @Override
    final void refresh(Parsed parsed) {
        Grid<Outline.Entry> grid = requireNonNull(list);
        entries = parsed.yaml().map(this::entries).orElse(entries);
        grid.setRows(entries);
        List<KeyPath> paths = entries.stream().map(Outline.Entry::path).toList();
        grid.control()
                .setSelection(
                        wanted.map(paths::indexOf).filter(index -> index >= 0).orElse(0));
        showForm();
    }

    private Optional<Outline.Entry> selected() {
        return requireNonNull(list).selected();
    }

    private void showForm() {
        Composite panel = requireNonNull(detail);
        Optional<Outline.Entry> entry = selected();
        if (!entry.map(Outline.Entry::path).equals(inForm) || panel.getChildren().length == 0) {
            inForm = entry.map(Outline.Entry::path);
            Stream.of(panel.getChildren()).forEach(Control::dispose);
            Widgets.heading(panel, entry.map(Outline.Entry::title).orElse(getTitle()));
            Widgets.hint(panel, entry.map(Outline.Entry::help).orElse(introduction()));
            form = entry.map(shown -> new KeyForm(panel, document(), shown.path(), shown.keys()))
                    .orElse(null);
            Widgets.reflow(panel);
            panel.layout();
        }
        if (form != null) {
            form.refresh(document().parsed());
        }
        enablers.forEach(Runnable::run);
        preview.accept(document().parsed(), entry);
    }
}
