package org.crossdock.ui.tasks;

import static java.util.Objects.requireNonNull;

import org.crossdock.task.file.KeyPath;
import org.crossdock.ui.tasks.model.Parsed;
import org.eclipse.swt.widgets.Composite;
import org.jspecify.annotations.Nullable;

/** Each table's columns beside those that receive them, and the statements that follow. */
final class ColumnsPage extends TaskPage {
    private @Nullable ColumnsForm form;

    ColumnsPage(TaskEditor editor) {
        super(editor, "Columns");
    }

    @Override
    void create(Composite parent) {
        form = new ColumnsForm(parent, document());
    }

    @Override
    void refresh(Parsed parsed) {
        requireNonNull(form).refresh(parsed);
    }

    @Override
    boolean reveal(KeyPath place) {
        return place.equals(KeyPath.of("columns"));
    }
}
