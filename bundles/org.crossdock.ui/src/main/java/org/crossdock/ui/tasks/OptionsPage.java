package org.crossdock.ui.tasks;

import java.util.List;
import org.crossdock.task.file.KeyPath;
import org.crossdock.task.file.TaskText;
import org.crossdock.ui.connections.ConnectionList;
import org.crossdock.ui.kit.Widgets;
import org.crossdock.ui.tasks.model.Outline;
import org.crossdock.ui.tasks.model.Sources;
import org.eclipse.swt.widgets.Composite;

/** The task's name and mode, its servers, and how it copies and streams. */
final class OptionsPage extends EntriesPage {
    OptionsPage(TaskEditor editor) {
        super(editor, "Options");
    }

    @Override
    List<Outline.Entry> entries(TaskText yaml) {
        return Outline.options(yaml);
    }

    @Override
    void addButtons(Composite bar) {
        Widgets.button(
                bar,
                "&Add source…",
                () -> ConnectionList.choose("Add Source")
                        .ifPresent(connection -> append(
                                Sources.LIST,
                                text -> Sources.add(text, document().file(), connection))));
        button(
                bar,
                "&Use connection…",
                entry -> entry.isItem() || entry.path().equals(Sources.TARGET),
                entry -> ConnectionList.choose("Use Connection")
                        .ifPresent(connection -> document().edit(text -> Sources.use(text, entry.path(), connection))));
    }

    @Override
    boolean reveal(KeyPath place) {
        select(place);
        return true;
    }
}
