package org.crossdock.ui.runs;

import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.crossdock.ui.kit.Parts;
import org.eclipse.core.runtime.NullProgressMonitor;
import org.eclipse.jface.viewers.ISelectionProvider;
import org.eclipse.ui.IWorkbenchPage;

/** An editor or a selected line that stands for a task, so that Run, Stop and Export apply to it. */
public interface TaskHolder {
    Path taskFile();

    /** The task that is selected in the active view, or else that of the active editor. */
    static Optional<Path> current() {
        IWorkbenchPage page = Parts.page();
        if (page == null) {
            return Optional.empty();
        }
        return Stream.of(page.getActivePart(), page.getActiveEditor())
                .filter(Objects::nonNull)
                .flatMap(part -> {
                    ISelectionProvider selection = part.getSite().getSelectionProvider();
                    return part instanceof TaskHolder holder
                            ? Stream.of(holder)
                            : Parts.selected(selection == null ? null : selection.getSelection(), TaskHolder.class)
                                    .stream();
                })
                .map(TaskHolder::taskFile)
                .findFirst();
    }

    /** Saves the task's editor, and tells whether the file now holds what the user sees. */
    static boolean save(Path file) {
        return Stream.of(Parts.page().getEditorReferences())
                .map(reference -> reference.getEditor(false))
                .filter(editor ->
                        editor instanceof TaskHolder holder && holder.taskFile().equals(file))
                .allMatch(editor -> {
                    editor.doSave(new NullProgressMonitor());
                    return !editor.isDirty();
                });
    }

    /** The file's name without its extension. */
    static String nameOf(Path file) {
        return String.valueOf(file.getFileName()).replaceFirst("\\.[^.]*$", "");
    }
}
